//! Which addresses a request may reach.

use crate::address::ipv4;

/// Names that resolve only inside a network: RFC 6761, 6762 and 8375, ICANN's `.internal`, and what routers use.
const PRIVATE_SUFFIXES: [&str; 6] = [".localhost", ".local", ".home.arpa", ".internal", ".lan", ".localdomain"];

/// Google's metadata service by name, and AWS's over IPv6. Their IPv4 address is link-local.
const METADATA_HOSTS: [&str; 2] = ["metadata.google.internal", "fd00:ec2::254"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zone {
    Public,
    /// This machine, or its network.
    Private,
    /// Where cloud machines keep their credentials.
    LinkLocal,
}

impl Zone {
    /// Takes a host as URL parsing leaves it, or an IP address as Chrome reports it. Both spell an address in one way.
    pub fn of(host: &str) -> Self {
        let host = host.trim_matches(['[', ']', '.']);
        match ipv4(host) {
            Some([first, second, ..]) => Self::of_v4(first, second),
            None if METADATA_HOSTS.contains(&host) => Self::LinkLocal,
            None if host.contains(':') => Self::of_v6(host),
            None if !host.contains('.') || PRIVATE_SUFFIXES.iter().any(|end| host.ends_with(end)) => Self::Private,
            None => Self::Public,
        }
    }

    fn of_v4(first: u8, second: u8) -> Self {
        match (first, second) {
            (169, 254) => Self::LinkLocal,
            (0 | 10 | 127, _) | (172, 16..=31) | (192, 168) | (100, 64..=127) => Self::Private,
            _ => Self::Public,
        }
    }

    /// The first group decides, which spares the worker a parser.
    fn of_v6(address: &str) -> Self {
        let first_group = |groups: &str| u16::from_str_radix(groups.split(':').next().unwrap_or_default(), 16);
        match (address.strip_prefix("::ffff:"), first_group(address)) {
            (Some(v4), _) => {
                first_group(v4).map_or_else(|_| Self::of(v4), |group| Self::of_v4((group >> 8) as u8, group as u8))
            }
            (_, Ok(0xfe80..=0xfebf)) => Self::LinkLocal,
            (_, Ok(0xfc00..=0xfdff) | Err(_)) => Self::Private,
            _ => Self::Public,
        }
    }

    /// Why this zone may not be reached, if so. `redirected_from` is the zone of the hop before.
    pub fn objection(self, redirected_from: Option<Zone>) -> Option<&'static str> {
        match (redirected_from, self) {
            (_, Self::LinkLocal) => Some("a link-local address"),
            (Some(Self::Public), Self::Private) => Some("a redirect from a public host to a private address"),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::address::Address;

    #[track_caller]
    fn check(hosts: &str, expected: Zone) {
        for host in hosts.split(' ') {
            assert_eq!(Zone::of(&Address::parse(&format!("http://{host}/")).unwrap().host), expected, "{host}");
        }
    }

    #[test]
    fn link_local_is_known_in_every_spelling() {
        check("169.254.169.254 2852039166 0xa9.0xfe.1.1 0251.0376.0.1 169.254.1.1.", Zone::LinkLocal);
        check("[fe80::1] [febf::1] [::ffff:169.254.0.1] [fd00:ec2::254] Metadata.Google.Internal.", Zone::LinkLocal);
        check("[FE80:0::1] [0:0:0:0:0:ffff:a9fe:1] [fd00:0ec2:0:0:0:0:0:0254]", Zone::LinkLocal);
        assert_eq!(Zone::of("::ffff:169.254.0.1"), Zone::LinkLocal);
    }

    #[test]
    fn this_machine_and_its_network_are_private() {
        check("127.1 0.0.0.0 10.1.2.3 172.16.0.1 172.31.9.9 192.168.1.1 100.64.0.1", Zone::Private);
        check(
            "[::1] [::] [fd12::1] [::ffff:10.0.0.1] localhost localhost. a.localhost nas printer.local",
            Zone::Private,
        );
    }

    #[test]
    fn the_rest_is_public() {
        check("example.test 172.32.0.1 169.253.0.1 100.128.0.1 [2001:db8::1] 10.0.0.1.example.test", Zone::Public);
        check("localhost.example.test a.notlocal [::ffff:192.0.2.1] [fe8::1] [fec0::1]", Zone::Public);
    }

    #[test]
    fn a_private_address_is_reached_only_when_asked_for() {
        assert_eq!(Zone::Private.objection(None), None);
        assert_eq!(Zone::Private.objection(Some(Zone::Private)), None);
        assert_eq!(Zone::Public.objection(Some(Zone::Private)), None);
        assert!(Zone::Private.objection(Some(Zone::Public)).is_some());
        for from in [None, Some(Zone::Public), Some(Zone::Private)] {
            assert!(Zone::LinkLocal.objection(from).is_some());
        }
    }
}
