//! One secret, and what may be shown of it.

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use super::{domain, s3};
use crate::http::hex;
use crate::protocol::secrets::Listing;

/// Has no `Debug` or `Display`, so that it cannot slip into a log or an error. Its serialized form is a stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Secret {
    pub name: String,
    pub(super) value: String,
    pub domains: Vec<String>,
    pub owner: Owner,
    pub lifetime: Lifetime,
    /// Whether the value may be typed into pages, where script could carry it past the scrubber.
    pub in_pages: bool,
}

/// Who supplied a value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Owner {
    /// The options page. The leader has never seen it.
    User,
    /// An OAuth sign-in in the leader. The agent has not seen it.
    Provider,
    /// `secret set`, which the agent can run.
    Leader,
}

impl Owner {
    pub(super) const MOST_GUARDED_FIRST: [Self; 3] = [Self::User, Self::Provider, Self::Leader];
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Lifetime {
    Stored,
    /// Until the browser closes. Never written to disk.
    Session,
}

/// In UTF-16 units. Shorter values turn up in ordinary text, so they are not scrubbed.
const SHORTEST_SCRUBBED: usize = 9;
const SHORT_VALUE_MASK_LENGTH: usize = 16;

/// A mask keeps these, since tools check a token's kind by them. Of two that share a start, the longer is first.
const TOKEN_PREFIXES: &str =
    "github_pat_|sk-ant-|Bearer |xoxb-|xoxp-|xoxa-|xoxs-|ghp_|gho_|ghu_|ghs_|ghr_|AKIA|ABIA|ACCA|ASIA|sk-|pk-";

impl Secret {
    /// What the agent sees in place of the value. `None` if it sees the value itself: an S3 setting, or a short value
    /// that the leader supplied.
    pub(super) fn mask(&self, salt: &str) -> Option<String> {
        let length = match self.length() {
            _ if self.setting().is_some() => return None,
            length @ SHORTEST_SCRUBBED.. => length,
            _ if self.owner == Owner::User => SHORT_VALUE_MASK_LENGTH,
            _ => return None,
        };
        let key = [salt, &self.name].concat();
        let hmac = Hmac::<Sha256>::new_from_slice(key.as_bytes()).expect("HMAC takes a key of any length");
        let digest = hex(&hmac.chain_update(&self.value).finalize().into_bytes());
        let prefix = TOKEN_PREFIXES.split('|').find(|prefix| self.value.starts_with(prefix)).unwrap_or_default();
        Some(prefix.chars().chain(digest.chars().cycle()).take(length).collect())
    }

    /// The two ends of the value, which together are at most half of it.
    pub fn preview(&self) -> String {
        let length = self.value.chars().count();
        if length == 0 {
            return String::new();
        }
        let shown = (length / 4).min(4);
        self.value.chars().take(shown).chain(['…']).chain(self.value.chars().skip(length - shown)).collect()
    }

    pub(super) fn listing(&self) -> Listing {
        Listing {
            name: self.name.clone(),
            domains: self.domains.clone(),
            owner: self.owner,
            lifetime: self.lifetime,
            in_pages: self.in_pages,
            is_scrubbed: self.is_scrubbed(),
            setting: self.setting().map(String::from),
        }
    }

    /// The value, if it is an S3 profile's region, endpoint or path style and so no secret at all.
    pub(super) fn setting(&self) -> Option<&str> {
        s3::is_setting(&self.name).then_some(&self.value)
    }

    pub(super) fn is_scrubbed(&self) -> bool {
        self.length() >= SHORTEST_SCRUBBED && self.setting().is_none()
    }

    pub fn belongs_on(&self, host: &str) -> bool {
        self.domains.iter().any(|pattern| domain::matches(pattern, host))
    }

    fn length(&self) -> usize {
        self.value.encode_utf16().count()
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{cases, secret, text};

    #[test]
    fn masks_agree_with_the_vectors() {
        for case in cases("mask") {
            let mask = secret(text(&case, "name"), text(&case, "value"), "*").mask(text(&case, "sessionId"));
            assert_eq!(mask.as_deref(), Some(text(&case, "masked")));
        }
    }

    #[test]
    fn a_preview_hides_at_least_half() {
        for case in cases("preview") {
            assert_eq!(secret("A", text(&case, "value"), "*").preview(), text(&case, "preview"));
        }
        for (value, preview) in
            [("abc", "…"), ("fakefake9", "fa…e9"), ("fake-value-of-rota", "fake…rota"), ("🔑ab🔒", "🔑…🔒")]
        {
            assert_eq!(secret("A", value, "*").preview(), preview);
        }
    }
}
