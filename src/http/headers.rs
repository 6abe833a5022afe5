//! Header lists, and which headers belong to the connection rather than to the message.

use super::Failure;

/// More than any server accepts. It keeps the look-ups here, which are linear, cheap.
const MAX_HEADERS: usize = 1000;

const HOP_BY_HOP: [&str; 7] =
    ["connection", "keep-alive", "proxy-connection", "te", "trailer", "transfer-encoding", "upgrade"];

/// Chrome writes these itself. A caller's `host` could also lead a secret to another site on the same server, and its
/// `accept-encoding` could bring a body that Chrome cannot decode and we cannot scrub.
const FRAMING: [&str; 4] = ["host", "content-length", "accept-encoding", "expect"];

/// Names keep their case and order, and are compared without case. Has no `Debug`: values may be real secrets.
#[derive(Clone, Default)]
pub struct Headers(pub Vec<(String, String)>);

impl Headers {
    /// The headers of a request as they can be sent: checked, with repeats joined and the connection's own removed.
    pub fn for_request(written: Vec<(String, String)>) -> Result<Self, Failure> {
        if written.len() > MAX_HEADERS {
            return Err(Failure::Invalid(format!("the request has more than {MAX_HEADERS} headers")));
        }
        let mut headers = Self::default();
        for (name, value) in &written {
            check(name, value)?;
            headers.append(name, value.trim_matches([' ', '\t']));
        }
        headers.remove_hop_by_hop();
        headers.remove_all(&FRAMING);
        Ok(headers)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.iter().filter(move |(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// The items of a comma-separated header, over all of its repeats.
    pub fn items<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.all(name).flat_map(|value| value.split(',')).map(str::trim).filter(|item| !item.is_empty())
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.remove_all(&[name]);
        self.0.push((name.to_owned(), value.to_owned()));
    }

    /// Joins the value to that of an earlier header of this name, if there is one.
    pub fn append(&mut self, name: &str, value: &str) {
        let Some((_, joined)) = self.0.iter_mut().find(|(own, _)| own.eq_ignore_ascii_case(name)) else {
            return self.0.push((name.to_owned(), value.to_owned()));
        };
        joined.push_str(if name.eq_ignore_ascii_case("cookie") { "; " } else { ", " });
        joined.push_str(value);
    }

    pub fn remove_all(&mut self, names: &[&str]) {
        self.0.retain(|(name, _)| !is_among(name, names));
    }

    pub fn remove_hop_by_hop(&mut self) {
        let listed: Vec<String> = self.items("connection").take(MAX_HEADERS).map(str::to_owned).collect();
        let names: Vec<&str> = listed.iter().map(String::as_str).chain(HOP_BY_HOP).collect();
        self.remove_all(&names);
    }
}

/// Refuses what would end a header early, or begin another.
pub fn check(name: &str, value: &str) -> Result<(), Failure> {
    if !is_token(name) {
        return Err(Failure::invalid("a header name is empty or holds a character that HTTP does not allow"));
    }
    if value.contains(['\r', '\n', '\0']) {
        return Err(Failure::Invalid(format!("the value of the header {name} holds a line break or a NUL")));
    }
    Ok(())
}

/// The grammar of methods and header names (RFC 9110, 5.6.2).
pub fn is_token(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte))
}

pub fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|listed| listed.eq_ignore_ascii_case(name))
}

pub fn has_prefix(name: &str, prefix: &str) -> bool {
    name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// In standard mode the app disguises the headers that its own `fetch` would drop.
pub fn undisguised(name: &str) -> &str {
    const DISGUISE: &str = "x-proxy-";
    match name.get(DISGUISE.len()..).filter(|_| has_prefix(name, DISGUISE)) {
        Some(real) if is_among(real, &["cookie", "origin", "referer"]) || has_prefix(real, "proxy-") => real,
        _ => name,
    }
}

/// Bytes as `fetch` takes and gives them in a header: one character for each.
pub fn byte_string(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}
