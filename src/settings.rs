//! What the user chose, in the form in which it is stored.

use serde::{Deserialize, Serialize};

use crate::address::Address;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub version: u32,
    /// A loopback origin, in place of the leader that the build names.
    pub leader: Option<String>,
    pub discovery: bool,
    /// Hosts that the agent may not reach, each with its subdomains.
    pub blocked: Vec<String>,
    pub launcher: bool,
    /// Hosts without the launcher, each with its subdomains.
    pub launcher_off: Vec<String>,
    pub toolbar: Toolbar,
    pub paused: bool,
    pub moved_to_seven: bool,
}

/// What a click on the toolbar icon opens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Toolbar {
    Panel,
    Leader,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: 1,
            leader: None,
            discovery: true,
            blocked: Vec::new(),
            launcher: true,
            launcher_off: Vec::new(),
            toolbar: Toolbar::Panel,
            paused: false,
            moved_to_seven: false,
        }
    }
}

impl Settings {
    pub fn blocks(&self, host: &str) -> bool {
        self.blocked.iter().any(|site| is_within(host, site))
    }

    pub fn shows_launcher(&self, host: &str) -> bool {
        self.launcher && !self.launcher_off.iter().any(|site| is_within(host, site))
    }
}

/// Whether `host` is `site` or one of its subdomains. A trailing dot names the same host.
pub fn is_within(host: &str, site: &str) -> bool {
    host.trim_end_matches('.').strip_suffix(site).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// The site that a person means by a host name, a `*.` pattern or a whole URL.
pub fn site_from_typed(text: &str) -> Option<String> {
    let text = text.trim();
    let rest = text.split_once("://").map_or(text, |(_, rest)| rest).trim_start_matches(['*', '.']);
    let host = Address::parse(&format!("https://{rest}"))?.host;
    // Without its dots, a host can read as another: `0x7..` is a name, and `0x7` an IP address.
    let site = Address::parse(&format!("https://{}", host.trim_matches('.')))?.host;
    let is_plain = site.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.[]:".contains(&byte));
    is_plain.then(|| without_www(&site).into())
}

/// Someone who names `www.bank.test` means `login.bank.test` as well.
pub fn without_www(host: &str) -> &str {
    host.strip_prefix("www.").filter(|rest| rest.contains('.') && !rest.starts_with('.')).map_or(host, without_www)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blocked_site_covers_its_subdomains_and_no_lookalike() {
        let settings = Settings { blocked: vec!["bank.test".into()], ..Settings::default() };
        assert!(["bank.test", "www.bank.test", "bank.test."].iter().all(|host| settings.blocks(host)));
        assert!(!["mybank.test", "bank.test.evil.test", "test"].iter().any(|host| settings.blocks(host)));
    }

    #[test]
    fn a_site_is_understood_however_it_is_typed() {
        for typed in ["bank.test", " BANK.test ", "https://www.bank.test:8443/a?b", "*.bank.test", "a@.bank.test./"] {
            assert_eq!(site_from_typed(typed).as_deref(), Some("bank.test"), "{typed}");
        }
        assert_eq!(site_from_typed("bücher.test").as_deref(), Some("xn--bcher-kva.test"));
        for typed in ["", "*", "two words", "a.test,b.test"] {
            assert_eq!(site_from_typed(typed), None, "{typed}");
        }
    }

    #[test]
    fn settings_stored_in_format_1_open_whole() {
        let stored = serde_json::json!({
            "version": 1, "leader": "http://localhost:8787", "discovery": false, "blocked": ["bank.test"],
            "launcher": false, "launcherOff": ["docs.test"], "toolbar": "leader", "paused": true, "movedToSeven": true,
        });
        let settings: Settings = serde_json::from_value(stored.clone()).unwrap();
        assert_eq!(serde_json::to_value(settings).unwrap(), stored);
    }
}
