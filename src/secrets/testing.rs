//! Keyrings and vectors for native tests.

use serde_json::Value;

use super::{Keyring, Lifetime, Owner, Secret, Vault};
use crate::address::Address;

const SALT: &str = "00000000-0000-4000-8000-000000000001";

/// The keyring that the vectors assume.
pub fn fixture() -> Keyring {
    keyring([
        secret("API_TOKEN", "ghp_not.a.real.token", "api.example.test"),
        secret("PIN", "fake1", "api.example.test"),
        secret("SHORTER", "fake-shared", "*.wild.test"),
        secret("LONGER", "fake-shared-and-more", "*.wild.test"),
    ])
}

pub fn keyring(secrets: impl IntoIterator<Item = Secret>) -> Keyring {
    Keyring::new(Vault::with(SALT, secrets.into_iter().collect()))
}

/// As `secret set` makes it. `domains` are separated by commas.
pub fn secret(name: &str, value: &str, domains: &str) -> Secret {
    Secret {
        name: name.into(),
        value: value.into(),
        domains: domains.split(',').map(String::from).collect(),
        owner: Owner::Leader,
        lifetime: Lifetime::Stored,
        in_pages: true,
    }
}

/// As the options page makes it.
pub fn user_secret(name: &str, value: &str, domains: &str) -> Secret {
    Secret { owner: Owner::User, in_pages: false, ..secret(name, value, domains) }
}

pub fn mask_of(keyring: &Keyring, name: &str) -> String {
    keyring.masked_entries().iter().find(|(secret, _)| secret.name == name).unwrap().1.into()
}

pub(super) fn https(host: &str) -> Address {
    Address::parse(&format!("https://{host}/")).unwrap()
}

pub(super) fn cases(subject: &str) -> Vec<Value> {
    let vectors: Value = serde_json::from_str(include_str!("../../tests/vectors/secrets.json")).unwrap();
    vectors[subject].as_array().filter(|cases| !cases.is_empty()).unwrap().clone()
}

pub(super) fn text<'a>(case: &'a Value, field: &str) -> &'a str {
    case[field].as_str().unwrap()
}
