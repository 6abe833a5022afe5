//! Which pages, cookies and stored data are the agent's to reach.

use std::rc::Rc;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::Cause;
use crate::address::Address;
use crate::leader::{Page, Site};
use crate::settings::{Settings, is_within};

pub const BLOCKED: &str = "the user blocked this site";

pub struct Guard {
    pub site: Site,
    pub settings: Rc<Settings>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Open,
    /// By the user.
    Blocked,
    /// The SLICC app, an extension, a local file or Chrome's own page.
    Protected,
}

impl Access {
    pub fn check(self) -> Result<(), Cause> {
        match self {
            Self::Open => Ok(()),
            Self::Blocked => Err(Cause::Refused(BLOCKED)),
            Self::Protected => {
                Err(Cause::Refused("SLICC itself, extensions, local files and Chrome's pages are off limits"))
            }
        }
    }
}

impl Guard {
    /// For a document. A tab or frame without a URL has loaded nothing yet.
    pub fn page(&self, url: &str) -> Access {
        let Some(address) = Address::parse(url) else {
            return if url.is_empty() || url == ":" { Access::Open } else { Access::Protected };
        };
        match address.scheme.as_str() {
            "http" | "https" if self.settings.blocks(&address.host) => Access::Blocked,
            "http" | "https" if self.site.page(&address) == Page::Ordinary => Access::Open,
            "about" if matches!(address.path.as_str(), "blank" | "srcdoc") => Access::Open,
            // `chrome-error` is the document that stands in for a page that failed to load.
            "data" | "chrome-error" => Access::Open,
            "blob" | "filesystem" => self.origin(&address.path),
            _ => Access::Protected,
        }
    }

    /// Where a tab is sent for `url`. The app's help offers paths of its own files, but it passes them on as they are.
    pub fn destination(&self, url: String) -> Result<String, Cause> {
        let is_path = url.starts_with('/') && !url.starts_with("//");
        let url = if is_path { format!("{}/preview{url}", self.site.origin) } else { url };
        // Chrome would take a relative URL for one of our own pages.
        Address::parse(&url).ok_or("That is no absolute URL. Begin it with https://")?;
        self.page(&url).check().map(|()| url)
    }

    /// For a script context. The app's origin is open here, as `/preview/` pages share it.
    pub fn origin(&self, origin: &str) -> Access {
        match Address::parse(origin) {
            Some(address) if !address.is_web() => Access::Protected,
            Some(address) if self.settings.blocks(&address.host) => Access::Blocked,
            _ => Access::Open,
        }
    }

    /// For an origin's storage, named from outside its pages.
    pub fn storage(&self, origin: &str) -> Access {
        // A partitioned storage key is `origin/^0top-level-site`.
        match Address::parse(origin) {
            Some(address) if address.origin != self.site.origin => self.origin(origin),
            _ => Access::Protected,
        }
    }

    /// A leading dot makes a cookie reach subdomains, and so a guarded site beneath it.
    pub fn cookie(&self, domain: &str) -> Access {
        let host = domain.trim_matches('.').to_ascii_lowercase();
        let reaches = |site: &str| site == host || (domain.starts_with('.') && is_within(site, &host));
        // Cookies ignore ports, so those of a loopback leader are every local server's.
        let leader = Address::parse(&self.site.origin).filter(|leader| !leader.is_loopback());
        if self.settings.blocks(&host) || self.settings.blocked.iter().any(|site| reaches(site)) {
            Access::Blocked
        } else if leader.is_some_and(|leader| reaches(&leader.host)) {
            Access::Protected
        } else {
            Access::Open
        }
    }

    /// What a list of tabs or of history shows in place of the URL and the title, if not those.
    pub fn veil(&self, mut url: &str) -> Option<String> {
        while let Some(viewed) = url.strip_prefix("view-source:") {
            url = viewed;
        }
        let address = Address::parse(url)?;
        let origin = if address.scheme == "blob" { Address::parse(&address.path)? } else { address };
        let is_blocked = origin.is_web() && self.settings.blocks(&origin.host);
        // The app's URLs can hold a join token, which the leader knows and the agent need not.
        (is_blocked || self.site.page(&origin) != Page::Ordinary).then(|| format!("{}/", origin.origin))
    }

    /// A script for new documents runs before we hear where the tab went, so it has to ask for itself.
    /// `source` is a JavaScript string literal.
    pub fn fence_script(&self, source: &str) -> String {
        let literal = |site| format!("decodeURIComponent('.{}'),", utf8_percent_encode(site, NON_ALPHANUMERIC));
        let blocked: String = self.settings.blocked.iter().map(|site| literal(site)).collect();
        format!(
            "if (/^(https?:|null)/.test(origin) && location.protocol !== 'file:' && ![{blocked}].some((site) => \
             ('.' + location.hostname.replace(/\\.$/, '')).endsWith(site))) (0, eval)({source});"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::Access::{Blocked, Open, Protected};
    use super::*;

    fn guard() -> Guard {
        let site = Site { origin: "https://www.app.test".into(), extension_id: "ours".into() };
        Guard { site, settings: Rc::new(Settings { blocked: vec!["my.bank.test".into()], ..Settings::default() }) }
    }

    #[track_caller]
    fn check(judge: fn(&Guard, &str) -> Access, expected: Access, inputs: &[&str]) {
        inputs.iter().for_each(|input| assert_eq!(judge(&guard(), input), expected, "{input}"));
    }

    #[test]
    fn pages() {
        let preview = "https://www.app.test/preview/a.html";
        check(Guard::page, Open, &["", "about:blank#x", "data:,a", "http://bank.test", "blob:null/1", preview]);
        check(
            Guard::page,
            Blocked,
            &["https://MY.bank.test.:8443/", "http://u@a.my.bank.test", "blob:https://my.bank.test/1"],
        );
        check(Guard::page, Protected, &["https://www.app.test/?slicc=leader", "https://www.app.test/?cherry=1"]);
        check(Guard::page, Protected, &["file:///etc/hosts", " FILE:/a", "view-source:https://a.test", "javascript:1"]);
        check(
            Guard::page,
            Protected,
            &["chrome://settings", "about:settings", "options.html", "blob:chrome-extension://a/1"],
        );
    }

    #[test]
    fn a_path_leads_to_the_apps_preview_and_no_further() {
        let destination = |url: &str| guard().destination(url.into());
        assert_eq!(destination("/shared/a.html").unwrap(), "https://www.app.test/preview/shared/a.html");
        assert_eq!(destination("https://shop.test/a").unwrap(), "https://shop.test/a");
        for url in ["/../?slicc=leader", "/%2e%2e/join/x", "//shop.test", "shop.test", "https://my.bank.test"] {
            assert!(destination(url).is_err(), "{url}");
        }
    }

    #[test]
    fn a_quote_in_a_blocked_host_stays_text_in_the_fence() {
        let settings = Rc::new(Settings { blocked: vec!["o'hara.test".into()], ..Settings::default() });
        assert!(Guard { settings, ..guard() }.fence_script("''").contains("[decodeURIComponent('.o%27hara%2Etest'),]"));
    }

    #[test]
    fn storage() {
        check(Guard::storage, Open, &["https://shop.test", "https://shop.test/"]);
        check(Guard::storage, Blocked, &["https://my.bank.test/^0https://shop.test"]);
        check(Guard::storage, Protected, &["https://www.app.test/", "chrome-extension://ours", "file://", ""]);
    }

    #[test]
    fn cookies_are_judged_by_every_host_that_they_reach() {
        check(Guard::cookie, Open, &["bank.test", "shop.bank.test", "app.test", ".shop.test"]);
        check(Guard::cookie, Blocked, &["my.bank.test", ".bank.test", "A.My.Bank.test"]);
        check(Guard::cookie, Protected, &["www.app.test", ".app.test"]);
    }

    #[test]
    fn a_list_shows_only_the_origin_of_a_guarded_page() {
        for url in ["https://my.bank.test/a?b", "view-source:https://my.bank.test/a", "blob:https://my.bank.test/1"] {
            assert_eq!(guard().veil(url).as_deref(), Some("https://my.bank.test/"));
        }
        assert_eq!(guard().veil("https://www.app.test/join/token").as_deref(), Some("https://www.app.test/"));
        assert_eq!(guard().veil("https://shop.test/a"), None);
    }
}
