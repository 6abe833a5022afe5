//! URLs as plain data.
//!
//! In the extension the browser parses them, so a check sees a URL exactly as Chrome will.
//! Native tests use the `url` crate, which follows the same standard.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Address {
    pub href: String,
    /// Without the colon.
    pub scheme: String,
    /// Without the port. An IPv6 address keeps its brackets.
    pub host: String,
    /// Empty for the scheme's default.
    pub port: String,
    pub path: String,
    /// Without the question mark.
    pub query: String,
    pub user: String,
    pub password: String,
    /// `null` if opaque.
    pub origin: String,
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        resolve(text, None)
    }

    pub fn join(&self, reference: &str) -> Option<Self> {
        resolve(reference, Some(&self.href))
    }

    pub fn is_web(&self) -> bool {
        matches!(self.scheme.as_str(), "http" | "https")
    }

    pub fn is_loopback(&self) -> bool {
        let is_loopback_ip = matches!(ipv4(&self.host), Some([127, ..]));
        is_loopback_ip || self.host == "[::1]" || self.host == "localhost" || self.host.ends_with(".localhost")
    }

    /// Whether what is sent there stays hidden from the network.
    pub fn is_confidential(&self) -> bool {
        self.scheme == "https" || (self.scheme == "http" && self.is_loopback())
    }

    /// The first value of a query parameter, still percent-encoded.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }
}

/// The bytes of a host that is an IPv4 address, in the one spelling that URL parsing leaves.
pub fn ipv4(host: &str) -> Option<[u8; 4]> {
    let mut parts = host.split('.').map(|part| part.parse().ok());
    let octets = [parts.next()??, parts.next()??, parts.next()??, parts.next()??];
    (parts.next().is_none() && !host.contains('+')).then_some(octets)
}

#[cfg(target_arch = "wasm32")]
fn resolve(text: &str, base: Option<&str>) -> Option<Address> {
    let url = base.map_or_else(|| web_sys::Url::new(text), |base| web_sys::Url::new_with_base(text, base)).ok()?;
    Some(Address {
        href: url.href(),
        scheme: url.protocol().trim_end_matches(':').into(),
        host: url.hostname(),
        port: url.port(),
        path: url.pathname(),
        query: url.search().get(1..).unwrap_or_default().into(),
        user: url.username(),
        password: url.password(),
        origin: url.origin(),
    })
}

#[cfg(not(target_arch = "wasm32"))]
fn resolve(text: &str, base: Option<&str>) -> Option<Address> {
    let base = base.map(url::Url::parse).transpose().ok()?;
    let url = url::Url::options().base_url(base.as_ref()).parse(text).ok()?;
    Some(Address {
        href: url.to_string(),
        scheme: url.scheme().into(),
        host: url.host_str().unwrap_or_default().into(),
        port: url.port().map(|port| port.to_string()).unwrap_or_default(),
        path: url.path().into(),
        query: url.query().unwrap_or_default().into(),
        user: url.username().into(),
        password: url.password().unwrap_or_default().into(),
        origin: url.origin().ascii_serialization(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_confidential_on_loopback_alone() {
        let is_confidential = |url| Address::parse(url).unwrap().is_confidential();
        for url in ["https://a.test", "http://localhost:1", "http://a.localhost", "http://127.1", "http://[::1]"] {
            assert!(is_confidential(url), "{url}");
        }
        for url in ["http://a.test", "http://127.0.0.1.a.test", "http://notlocalhost", "ftp://localhost"] {
            assert!(!is_confidential(url), "{url}");
        }
    }

    #[test]
    fn a_parameter_is_found_by_its_whole_name() {
        let address = Address::parse("https://a.test/?extra=1&ext=2&ext=3").unwrap();
        assert_eq!((address.parameter("ext"), address.parameter("x")), (Some("2"), None));
    }
}
