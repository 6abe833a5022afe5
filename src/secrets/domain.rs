//! Domain patterns: `*`, `*.example.com` (its subdomains only), or one host.

use crate::address::Address;

/// Whether `pattern` covers `host`, which may itself be a pattern.
pub fn matches(pattern: &str, host: &str) -> bool {
    match pattern.strip_prefix('*') {
        Some("") => true,
        Some(suffix) if suffix.starts_with('.') => {
            host.len() > suffix.len()
                && host.as_bytes()[host.len() - suffix.len()..].eq_ignore_ascii_case(suffix.as_bytes())
        }
        _ => pattern.eq_ignore_ascii_case(host),
    }
}

/// Reads a list as a person types it: in any case, as URLs, with commas, semicolons or spaces between.
pub fn parse_list(typed: &str) -> Result<Vec<String>, String> {
    let mut patterns = Vec::new();
    for word in typed.split(|c: char| c == ',' || c == ';' || c.is_whitespace()).filter(|word| !word.is_empty()) {
        let pattern = parse(word)
            .ok_or_else(|| format!("“{word}” is not a domain. Write it like api.example.com or *.example.com."))?;
        if !patterns.contains(&pattern) {
            patterns.push(pattern);
        }
    }
    if patterns.is_empty() {
        return Err("Name at least one domain, like api.example.com.".into());
    }
    Ok(patterns)
}

fn parse(word: &str) -> Option<String> {
    if word == "*" {
        return Some(word.into());
    }
    let rest = word.split_once("://").filter(|(scheme, _)| !scheme.contains('/')).map_or(word, |(_, rest)| rest);
    let (wildcard, rest) = rest.strip_prefix("*.").map_or(("", rest), |rest| ("*.", rest));
    let address = Address::parse(&format!("https://{rest}"))?;
    let is_label = |label: &str| {
        !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    let is_host = address.host.starts_with('[') || address.host.split('.').all(is_label);
    (is_host && address.user.is_empty()).then(|| format!("{wildcard}{}", address.host))
}

#[cfg(test)]
mod tests {
    use super::super::testing::{cases, text};
    use super::*;

    #[test]
    fn matching_agrees_with_the_vectors() {
        for case in cases("domainMatch") {
            assert_eq!(matches(text(&case, "pattern"), text(&case, "hostname")), case["matches"], "{case}");
        }
    }

    #[test]
    fn typed_domains_are_understood() {
        for (typed, expected) in [
            ("HTTPS://API.Example.com:8443/v1?next=http://x", "api.example.com"),
            ("a.test/?next=http://b.test", "a.test"),
            ("https://*.Example.com/*", "*.example.com"),
            (" a.test, b.test;A.TEST\n* ,", "a.test b.test *"),
            ("bücher.test localhost:3000 [::1]", "xn--bcher-kva.test localhost [::1]"),
        ] {
            assert_eq!(parse_list(typed).unwrap().join(" "), expected);
        }
    }

    #[test]
    fn what_could_never_match_is_refused() {
        for typed in ["", " , ", "api.*.test", "*example.test", ".example.test", "ann@example.test", "\"a.test\"", "*."]
        {
            assert!(parse_list(typed).is_err(), "{typed}");
        }
    }
}
