//! From what the user typed or clicked to a setting.

use crate::address::Address;
use crate::protocol::view::{Change, SiteList};
use crate::settings::{Settings, without_www};

pub fn apply(change: Change, settings: &mut Settings) {
    match change {
        Change::Leader(origin) => settings.leader = origin,
        Change::Discovery(is_on) => settings.discovery = is_on,
        Change::Toolbar(toolbar) => settings.toolbar = toolbar,
        Change::Launcher(is_on) => settings.launcher = is_on,
        Change::AddSite(list, site) => {
            let sites = sites(list, settings);
            if !sites.contains(&site) {
                sites.push(site);
            }
        }
        Change::RemoveSite(list, site) => sites(list, settings).retain(|listed| *listed != site),
    }
}

fn sites(list: SiteList, settings: &mut Settings) -> &mut Vec<String> {
    match list {
        SiteList::Blocked => &mut settings.blocked,
        SiteList::WithoutLauncher => &mut settings.launcher_off,
    }
}

/// What "this site" means on a page.
pub fn site_of_page(url: &str) -> Option<String> {
    let address = Address::parse(url).filter(Address::is_web)?;
    Some(without_www(address.host.trim_end_matches('.')).into())
}

/// The origin of a leader on this computer. The manifest lets no other hosts connect.
pub fn leader_from_typed(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    let url = if text.contains("://") { text.into() } else { format!("http://{text}") };
    let address = Address::parse(&url).filter(Address::is_web).ok_or("Enter an address such as localhost:8787.")?;
    match address.host.as_str() {
        "localhost" | "127.0.0.1" => Ok(address.origin),
        _ => Err("The address must be on localhost or 127.0.0.1. Any other host needs a build made with --leader."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_listed_once_and_only_on_its_own_list() {
        let mut settings = Settings::default();
        for site in ["a.test", "b.test", "a.test"] {
            apply(Change::AddSite(SiteList::Blocked, site.into()), &mut settings);
        }
        apply(Change::RemoveSite(SiteList::WithoutLauncher, "a.test".into()), &mut settings);
        apply(Change::RemoveSite(SiteList::Blocked, "b.test".into()), &mut settings);
        assert_eq!(settings, Settings { blocked: vec!["a.test".into()], ..Settings::default() });
    }

    #[test]
    fn this_site_is_the_host_without_www() {
        for (url, site) in [
            ("https://www.bank.test./a?b", Some("bank.test")),
            ("http://mail.bank.test:81/", Some("mail.bank.test")),
            ("https://www.test/", Some("www.test")),
            ("chrome://settings/", None),
        ] {
            assert_eq!(site_of_page(url).as_deref(), site, "{url}");
        }
    }

    #[test]
    fn a_leader_must_be_on_this_computer() {
        for typed in [" localhost:8787 ", "HTTP://LocalHost:8787/?slicc=leader"] {
            assert_eq!(leader_from_typed(typed).as_deref(), Ok("http://localhost:8787"), "{typed}");
        }
        assert_eq!(leader_from_typed("https://127.0.0.1").as_deref(), Ok("https://127.0.0.1"));
        for typed in ["", "app.test", "localhost.evil.test", "localhost@evil.test", "ftp://localhost", "localhost:x"] {
            assert!(leader_from_typed(typed).is_err(), "{typed}");
        }
    }
}
