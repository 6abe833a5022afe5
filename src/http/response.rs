//! A response's head, and how each kind of client is shown it.

use percent_encoding::{CONTROLS, percent_encode};

use super::Failure;
use super::headers::{Headers, byte_string, has_prefix, is_among};
use crate::secrets::Keyring;

/// The codings that Chrome undoes. If a response names any other, it undoes none.
const KNOWN_CODINGS: [&str; 5] = ["gzip", "x-gzip", "deflate", "br", "zstd"];
const TEXT_TYPE_PARTS: [&str; 7] = ["json", "xml", "javascript", "ecmascript", "html", "css", "svg"];

/// Its texts are byte strings: the app hands them to `Headers`, which takes nothing else.
#[derive(Clone, Default)]
pub struct Head {
    pub status: u16,
    pub reason: String,
    pub headers: Headers,
}

impl Head {
    pub fn is_redirect(&self) -> bool {
        matches!(self.status, 301 | 302 | 303 | 307 | 308)
    }

    /// Where a redirect points, with any bytes beyond ASCII percent-encoded.
    pub fn location(&self) -> Option<String> {
        let location = self.headers.all("location").find(|value| self.is_redirect() && !value.is_empty())?;
        Some(percent_encode(&bytes_of(location), CONTROLS).to_string())
    }

    /// Chrome discards the body of a redirect.
    pub fn has_body(&self, method: &str) -> bool {
        !self.is_bodiless(method) && !self.is_redirect()
    }

    /// The size of the body as Chrome hands it over, if the head tells.
    pub fn body_size(&self) -> Option<u32> {
        let is_plain = ["content-encoding", "transfer-encoding"].iter().all(|name| self.headers.get(name).is_none());
        self.headers.get("content-length").filter(|_| is_plain)?.parse().ok()
    }

    /// What every client gets: scrubbed, and without the connection's own headers.
    pub fn for_client(&self, keyring: &Keyring) -> Result<Self, Failure> {
        if !(200..600).contains(&self.status) {
            return Err(Failure::Network(format!("the server answered with the invalid status {}", self.status)));
        }
        let headers = self.headers.iter().map(|(name, value)| (scrub(name, keyring), scrub(value, keyring)));
        let mut headers = Headers(headers.collect());
        headers.remove_hop_by_hop();
        Ok(Self { status: self.status, reason: scrub(&self.reason, keyring), headers })
    }

    /// Makes the headers describe the body as Chrome hands it over.
    pub fn decoded(mut self, method: &str) -> Result<Self, Failure> {
        let codings: Vec<&str> = self.headers.items("content-encoding").collect();
        let are_all_among = |known| !codings.is_empty() && codings.iter().all(|coding| is_among(coding, known));
        let stale: &[&str] = if self.is_bodiless(method) {
            &[]
        } else if are_all_among(&KNOWN_CODINGS) {
            if self.status == 206 {
                return Err(Failure::Network("Chrome decompressed a partial response, so its range is wrong".into()));
            }
            &["content-encoding", "content-length"]
        } else if are_all_among(&["identity"]) {
            &["content-encoding"]
        } else {
            &[]
        };
        self.headers.remove_all(stale);
        Ok(self)
    }

    /// A raw client frames the body by `content-length`, which a scrubbed text or a discarded body may not match.
    pub fn for_raw_mode(mut self, method: &str) -> Self {
        if !self.is_bodiless(method) && (self.is_redirect() || self.is_text()) {
            self.headers.remove_all(&["content-length"]);
        }
        self
    }

    /// As `fetch` shows them: in lower case, with repeats joined and no `set-cookie`. A server cannot speak for us
    /// with `x-proxy-` headers.
    pub fn joined_headers(&self) -> Headers {
        let mut joined = Headers::default();
        let is_shown = |name| !is_among(name, &["set-cookie"]) && !has_prefix(name, "x-proxy-");
        for (name, value) in self.headers.iter().filter(|(name, _)| is_shown(name)) {
            joined.append(&name.to_ascii_lowercase(), value);
        }
        joined
    }

    fn is_bodiless(&self, method: &str) -> bool {
        method == "HEAD" || matches!(self.status, 204 | 205 | 304)
    }

    fn is_text(&self) -> bool {
        let kind = self.headers.get("content-type").unwrap_or_default().to_ascii_lowercase();
        kind.starts_with("text/") || TEXT_TYPE_PARTS.iter().any(|part| kind.contains(part))
    }
}

fn scrub(text: &str, keyring: &Keyring) -> String {
    byte_string(&scrub_bytes(bytes_of(text), keyring))
}

pub fn scrub_bytes(bytes: Vec<u8>, keyring: &Keyring) -> Vec<u8> {
    if !keyring.holds_value(&bytes) {
        return bytes;
    }
    let mut scrubber = keyring.patient_scrubber();
    [scrubber.push(&bytes).into_owned(), scrubber.finish()].concat()
}

fn bytes_of(byte_string: &str) -> Vec<u8> {
    byte_string.chars().map(|character| character as u8).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::http::testing::{head, lines};
    use crate::secrets::testing::{keyring, mask_of, secret};

    #[track_caller]
    fn check_raw(method: &str, status: u16, sent: &str, shown: &str) {
        let head = head(status, sent).for_client(&Keyring::default()).unwrap().decoded(method).unwrap();
        assert_eq!(lines(&head.for_raw_mode(method).headers), shown);
    }

    #[test]
    fn raw_headers_describe_the_body_that_follows() {
        let packed = "Content-Encoding: br, GZIP|Content-Length: 9";
        check_raw("GET", 200, packed, "");
        check_raw("HEAD", 200, packed, packed);
        check_raw("GET", 304, packed, packed);
        check_raw(
            "GET",
            200,
            "content-encoding: gzip, odd|content-length: 9",
            "content-encoding: gzip, odd|content-length: 9",
        );
        check_raw("GET", 200, "content-encoding: identity|content-length: 9", "content-length: 9");
        check_raw("GET", 200, "content-type: image/SVG+xml|content-length: 9", "content-type: image/SVG+xml");
        check_raw("GET", 302, "location: /|content-length: 9", "location: /");
        check_raw(
            "GET",
            200,
            "Connection: x-hop|X-Hop: 1|Keep-Alive: 5|Set-Cookie: a|Set-Cookie: b",
            "Set-Cookie: a|Set-Cookie: b",
        );
    }

    #[test]
    fn what_the_app_cannot_use_is_an_error() {
        assert!(head(206, "content-encoding: gzip").decoded("GET").is_err());
        assert!(head(206, "content-length: 1").decoded("GET").is_ok());
        assert!(head(999, "").for_client(&Keyring::default()).is_err());
    }

    #[test]
    fn joined_headers_leave_out_what_only_we_may_say() {
        let head = head(200, "Vary: a|X-Proxy-Set-Cookie: []|Set-Cookie: a=1|vary: b");
        assert_eq!(lines(&head.joined_headers()), "vary: a, b");
    }

    #[test]
    fn every_part_of_a_head_is_scrubbed() {
        let keyring = keyring([secret("A", "fake-value", "a.test"), secret("B", "fake-välue-€", "a.test")]);
        let (a, b) = (mask_of(&keyring, "A"), mask_of(&keyring, "B"));
        let mut sent = head(200, &format!("fake-value: \u{ff}{}", byte_string("fake-välue-€".as_bytes())));
        sent.reason = "No fake-value".into();
        let shown = sent.for_client(&keyring).unwrap();
        assert_eq!((lines(&shown.headers), shown.reason), (format!("{a}: \u{ff}{b}"), format!("No {a}")));
    }

    #[test]
    fn a_length_counts_only_for_a_plain_body() {
        assert_eq!(head(200, "Content-Length: 9").body_size(), Some(9));
        for coding in ["content-encoding: gzip", "transfer-encoding: chunked"] {
            assert_eq!(head(200, &format!("content-length: 9|{coding}")).body_size(), None);
        }
    }

    #[test]
    fn a_location_keeps_its_bytes() {
        let location = |status| head(status, &format!("Location: /{}", byte_string("é%20".as_bytes()))).location();
        assert_eq!((location(308), location(201)), (Some("/%C3%A9%20".into()), None));
    }
}
