//! Which addresses a request may reach.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// Names that resolve only inside a network: RFC 6761, 6762 and 8375, ICANN's `.internal`, and what routers use.
const PRIVATE_SUFFIXES: [&str; 6] = [".localhost", ".local", ".home.arpa", ".internal", ".lan", ".localdomain"];

/// AWS's metadata service over IPv6. Its IPv4 address is link-local.
const AWS_METADATA: Ipv6Addr = Ipv6Addr::new(0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x254);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zone {
    Public,
    /// This machine, or its network.
    Private,
    /// Where cloud machines keep their credentials.
    LinkLocal,
}

impl Zone {
    /// Takes a host as URL parsing leaves it, or an IP address as Chrome reports it.
    pub fn of(host: &str) -> Self {
        let host = host.trim_matches(['[', ']', '.']);
        match host.parse::<IpAddr>().map(|address| address.to_canonical()) {
            Ok(IpAddr::V4(address)) => Self::of_v4(address),
            Ok(IpAddr::V6(address)) => Self::of_v6(address),
            Err(_) if host == "metadata.google.internal" => Self::LinkLocal,
            Err(_) if !host.contains('.') || PRIVATE_SUFFIXES.iter().any(|end| host.ends_with(end)) => Self::Private,
            Err(_) => Self::Public,
        }
    }

    fn of_v4(address: Ipv4Addr) -> Self {
        match address.octets() {
            [169, 254, ..] => Self::LinkLocal,
            [0 | 10 | 127, ..] | [172, 16..=31, ..] | [192, 168, ..] | [100, 64..=127, ..] => Self::Private,
            _ => Self::Public,
        }
    }

    fn of_v6(address: Ipv6Addr) -> Self {
        if address.is_unicast_link_local() || address == AWS_METADATA {
            Self::LinkLocal
        } else if address.is_loopback() || address.is_unspecified() || address.is_unique_local() {
            Self::Private
        } else {
            Self::Public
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
        check("localhost.example.test a.notlocal", Zone::Public);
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
