//! How each header gets onto the wire: through `fetch`, or through a header rule where `fetch` would drop it.

use super::headers::{Headers, byte_string, has_prefix, is_among};
use super::request::Hop;

/// The Fetch standard's forbidden request headers that we pass on, and `user-agent`, which Chrome also drops.
const DROPPED_BY_FETCH: [&str; 14] = [
    "accept-charset",
    "access-control-request-headers",
    "access-control-request-method",
    "cookie",
    "cookie2",
    "date",
    "dnt",
    "origin",
    "referer",
    "user-agent",
    "via",
    "x-http-method",
    "x-http-method-override",
    "x-method-override",
];

/// What Chrome adds to say that it is a browser. A client that gives its own `user-agent` is not one.
const BROWSER_MARKS: [&str; 8] = [
    "accept-language",
    "sec-ch-ua",
    "sec-ch-ua-mobile",
    "sec-ch-ua-platform",
    "sec-fetch-dest",
    "sec-fetch-mode",
    "sec-fetch-site",
    "sec-fetch-storage-access",
];

/// Whether Chrome undoes a response's `content-encoding`.
#[derive(Clone, Copy, PartialEq)]
pub enum Coding {
    Decoded,
    /// For files, whose stored bytes may themselves be compressed.
    Verbatim,
}

pub struct Delivery {
    /// As byte strings, so that these go out in UTF-8 like the rule's.
    pub by_fetch: Headers,
    pub by_rule: Rule,
    /// Whether the rule holds no credential, so that it may stay for later requests.
    pub is_reusable: bool,
}

#[derive(Clone, PartialEq)]
pub struct Rule {
    /// Request headers to set or, without a value, to remove.
    pub edits: Vec<(String, Option<String>)>,
    pub coding: Coding,
}

impl Delivery {
    pub fn of(hop: &Hop) -> Self {
        let (headers, coding) = (&hop.headers, hop.coding);
        let mut is_reusable = true;
        let mut by_fetch = Headers::default();
        let mut edits = Vec::new();
        for (name, value) in headers.iter() {
            if is_among(name, &DROPPED_BY_FETCH) || has_prefix(name, "proxy-") || has_prefix(name, "sec-") {
                is_reusable &=
                    is_among(name, &["origin", "user-agent"]) && !hop.secret_headers.iter().any(|own| own == name);
                edits.push((name.to_owned(), Some(value.to_owned())));
            } else {
                by_fetch.0.push((name.to_owned(), byte_string(value.as_bytes())));
            }
        }
        // Left alone, `origin` would name the extension.
        let marks = if headers.get("user-agent").is_some() { &BROWSER_MARKS[..] } else { &[] };
        let unwanted = ["origin"].iter().chain(marks).filter(|name| headers.get(name).is_none());
        edits.extend(unwanted.map(|name| ((*name).to_owned(), None)));
        if coding == Coding::Verbatim {
            // Empty means "compress nothing". With `identity`, Chrome would fail a file that is stored compressed.
            edits.push(("accept-encoding".to_owned(), Some(String::new())));
        }
        Self { by_fetch, by_rule: Rule { edits, coding }, is_reusable }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::http::request::Request;
    use crate::http::testing::{lines, pairs};
    use crate::secrets::testing::{fixture, mask_of};

    fn deliver(headers: &str) -> Delivery {
        let headers = headers.replace("MASK", &mask_of(&fixture(), "API_TOKEN"));
        Delivery::of(
            &Request::raw("GET", "https://api.example.test", pairs(&headers)).unwrap().hop(&fixture()).unwrap(),
        )
    }

    fn edit<'a>(delivery: &'a Delivery, name: &str) -> Option<Option<&'a str>> {
        delivery.by_rule.edits.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_deref())
    }

    #[test]
    fn what_fetch_would_drop_goes_by_a_rule_that_is_not_kept() {
        for name in ["Cookie", "referer", "Proxy-Authorization", "Sec-Token", "Date"] {
            let delivery = deliver(&format!("{name}: é|X-Other: é"));
            assert_eq!(edit(&delivery, name), Some(Some("é")));
            assert_eq!(lines(&delivery.by_fetch), "X-Other: \u{c3}\u{a9}");
            assert!(!delivery.is_reusable, "{name}");
        }
    }

    #[test]
    fn a_rule_is_kept_unless_it_holds_a_secret() {
        assert!(deliver("Origin: https://a.test|User-Agent: git|authorization: MASK").is_reusable);
        assert!(!deliver("User-Agent: MASK").is_reusable);
    }

    #[test]
    fn chrome_adds_only_what_suits_the_client() {
        assert_eq!(deliver("").by_rule.edits, [("origin".into(), None)]);
        let delivery = deliver("user-agent: curl|Accept-Language: de|sec-fetch-mode: navigate");
        assert_eq!(edit(&delivery, "sec-fetch-site"), Some(None));
        assert_eq!(edit(&delivery, "sec-fetch-mode"), Some(Some("navigate")));
        assert_eq!(edit(&delivery, "accept-language"), None);
    }
}
