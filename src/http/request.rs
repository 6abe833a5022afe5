//! A request as the agent wrote it, and what each hop of its redirects may be given.

use std::borrow::Cow;

use super::Failure;
use super::delivery::Coding;
use super::headers::{self, Headers, has_prefix, is_among};
use super::response::Head;
use super::signing::{self, Signature, Signing};
use crate::address::Address;
use crate::secrets::{Forbidden, Keyring};

/// As in browsers.
const MAX_REDIRECTS: u8 = 20;

const BODY_HEADERS: [&str; 4] = ["content-encoding", "content-language", "content-location", "content-type"];

/// Holds masks, and no real value.
pub struct Request {
    method: String,
    headers: Headers,
    signing: Option<Signing>,
    names_origin: bool,
    /// Where the agent sent it, and so whom its cookies and passwords are for.
    first: Address,
    next: Address,
    redirects: u8,
    has_lost_body: bool,
    /// Those of the redirects so far.
    set_cookies: Headers,
}

/// One request as it goes on the wire, but for its body. Holds real values.
pub struct Hop {
    pub method: String,
    pub address: Address,
    pub headers: Headers,
    pub coding: Coding,
    pub secrets_used: Vec<String>,
    /// The names of the headers that were given a secret.
    pub secret_headers: Vec<String>,
}

impl Request {
    /// Standard mode stands in for a page's `fetch`, so servers may expect an `origin`.
    pub fn standard(method: &str, url: &str, headers: Vec<(String, String)>) -> Result<Self, Failure> {
        let headers = headers.into_iter().map(|(name, value)| (headers::undisguised(&name).to_owned(), value));
        Ok(Self { names_origin: true, ..Self::raw(method, url, headers.collect())? })
    }

    pub fn raw(method: &str, url: &str, headers: Vec<(String, String)>) -> Result<Self, Failure> {
        let address = Address::parse(url).filter(Address::is_web);
        let address = address.ok_or_else(|| Failure::invalid("the URL is not a whole http: or https: URL"))?;
        let mut headers = Headers::for_request(headers)?;
        let signing = Signing::parse(headers.get(signing::HEADER).unwrap_or_default())?;
        headers.remove_all(&[signing::HEADER]);
        Ok(Self {
            method: sendable_method(method)?,
            headers,
            signing,
            names_origin: false,
            first: address.clone(),
            next: address,
            redirects: 0,
            has_lost_body: false,
            set_cookies: Headers::default(),
        })
    }

    /// Unmasks the headers for the next address. A secret that does not belong there fails the first hop, which the
    /// agent chose. Later hops are the server's choice, and go without that header.
    pub fn hop(&self, keyring: &Keyring) -> Result<Hop, Failure> {
        let to = &self.next;
        let is_same_party = is_same_party(&self.first, to);
        let mut hop = Hop::new(&self.method, to.clone(), Headers::default());
        for (name, value) in self.headers.iter().filter(|(name, _)| is_same_party || !is_credential(name)) {
            let mut used = Vec::new();
            let unmasked = keyring.unmask_header(name, value, to, &mut used);
            hop.add(name, self.unless_redirected(unmasked)?, used)?;
        }

        let login = [Some(to), is_same_party.then_some(&self.first)].into_iter().flatten().find(|url| has_login(url));
        if let Some(login) = login {
            let mut used = Vec::new();
            let unmasked = keyring.unmask_credentials(&login.user, &login.password, to, &mut used);
            let unmasked = self.unless_redirected(unmasked)?;
            hop.add("Authorization", unmasked.filter(|_| hop.headers.get("authorization").is_none()), used)?;
        }
        if self.names_origin && hop.headers.get("origin").is_none() {
            hop.headers.set("Origin", &to.origin);
        }
        Ok(hop)
    }

    /// The signature that the agent asked for, if its key belongs on this hop.
    pub fn signature(&self, keyring: &Keyring, hop: &mut Hop, now_ms: f64) -> Result<Option<Signature<'_>>, Failure> {
        let Some(signing) = &self.signing else { return Ok(None) };
        let key = self.unless_redirected(keyring.hmac_key(&signing.secret, &hop.address, &mut hop.secrets_used))?;
        Ok(key.flatten().map(|key| signing.begin(key, now_ms as u64 / 1000)))
    }

    /// Moves on to where a response points. `false` if it points nowhere, and is the final one.
    pub fn follow(&mut self, head: &Head, keyring: &Keyring) -> Result<bool, Failure> {
        let Some(location) = head.location() else { return Ok(false) };
        let failure = |what: &str| Failure::Network(format!("{}: {what}", self.next.host));
        if self.redirects == MAX_REDIRECTS {
            return Err(failure(&format!("more than {MAX_REDIRECTS} redirects")));
        }
        // The client takes them all for the first address's.
        if is_same_party(&self.first, &self.next) {
            head.headers
                .all("set-cookie")
                .for_each(|cookie| self.set_cookies.0.push(("set-cookie".into(), cookie.into())));
        }
        let next = self.resolve(&location, keyring).filter(Address::is_web);
        self.next = next.ok_or_else(|| failure("a redirect to something other than an http: or https: URL"))?;
        self.redirects += 1;
        if matches!((head.status, self.method.as_str()), (301 | 302, "POST"))
            || (head.status == 303 && self.method != "HEAD")
        {
            self.method = "GET".into();
            self.headers.remove_all(&BODY_HEADERS);
            self.has_lost_body = true;
        }
        Ok(true)
    }

    /// A login sets its cookie on a redirect, and the client sees only the final head.
    pub fn add_earlier_cookies(&mut self, head: &mut Head) {
        self.set_cookies.0.append(&mut head.headers.0);
        std::mem::swap(&mut self.set_cookies, &mut head.headers);
    }

    pub fn method(&self) -> &str {
        &self.method
    }

    pub fn address(&self) -> &Address {
        &self.next
    }

    pub fn has_lost_body(&self) -> bool {
        self.has_lost_body
    }

    /// A server may echo a secret into `location`. A host on which it does not belong gets the mask.
    fn resolve(&self, location: &str, keyring: &Keyring) -> Option<Address> {
        let target = self.next.join(location)?;
        match keyring.scrub_text(location) {
            Cow::Owned(masked) if keyring.unmask_header("", &masked, &target, &mut Vec::new()).is_err() => {
                self.next.join(&masked)
            }
            _ => Some(target),
        }
    }

    fn unless_redirected<T>(&self, unmasked: Result<T, Forbidden>) -> Result<Option<T>, Failure> {
        match unmasked {
            Err(forbidden) if self.redirects == 0 => Err(Failure::Forbidden(forbidden)),
            unmasked => Ok(unmasked.ok()),
        }
    }
}

impl Hop {
    pub(super) fn new(method: &str, address: Address, headers: Headers) -> Self {
        let (secrets_used, secret_headers) = Default::default();
        Self { method: method.into(), address, headers, coding: Coding::Decoded, secrets_used, secret_headers }
    }

    /// Without user, password or fragment.
    pub fn url(&self) -> String {
        let Address { href, origin, path, query, .. } = &self.address;
        let has_query = href.split('#').next().is_some_and(|url| url.contains('?'));
        [origin.as_str(), path, if has_query { "?" } else { "" }, query].concat()
    }

    fn add(&mut self, name: &str, value: Option<String>, mut used: Vec<String>) -> Result<(), Failure> {
        let Some(value) = value else { return Ok(()) };
        if !used.is_empty() {
            headers::check(name, &value)?;
            self.secret_headers.push(name.to_owned());
            used.retain(|secret| !self.secrets_used.contains(secret));
            self.secrets_used.append(&mut used);
        }
        self.headers.0.push((name.to_owned(), value));
        Ok(())
    }
}

/// `fetch` puts the common methods in capitals, and sends others as they are.
fn sendable_method(method: &str) -> Result<String, Failure> {
    if !headers::is_token(method) {
        Err(Failure::invalid("the method is missing, or holds a character that HTTP does not allow"))
    } else if is_among(method, &["CONNECT", "TRACE", "TRACK"]) {
        Err(Failure::Invalid(format!("Chrome cannot send {method}")))
    } else if is_among(method, &["DELETE", "GET", "HEAD", "OPTIONS", "POST", "PUT"]) {
        Ok(method.to_ascii_uppercase())
    } else {
        Ok(method.to_owned())
    }
}

/// The same origin, or its upgrade to HTTPS. Another port may be another owner's.
fn is_same_party(first: &Address, next: &Address) -> bool {
    first.host == next.host && first.port == next.port && (first.scheme == next.scheme || next.scheme == "https")
}

fn is_credential(name: &str) -> bool {
    is_among(name, &["authorization", "cookie", "cookie2"]) || has_prefix(name, "proxy-")
}

fn has_login(address: &Address) -> bool {
    !address.user.is_empty() || !address.password.is_empty()
}

#[cfg(test)]
mod tests;
