//! S3 profiles, each kept as the secrets `s3.<profile>.<field>`.

use super::{Owner, Vault};
use crate::address::Address;

pub const ACCESS_KEY_ID: &str = "access_key_id";
pub const SECRET_ACCESS_KEY: &str = "secret_access_key";
pub const SESSION_TOKEN: &str = "session_token";
pub const REGION: &str = "region";
pub const ENDPOINT: &str = "endpoint";
pub const PATH_STYLE: &str = "path_style";
pub const FIELDS: [&str; 6] = [ACCESS_KEY_ID, SECRET_ACCESS_KEY, SESSION_TOKEN, REGION, ENDPOINT, PATH_STYLE];

/// Has no `Debug`, as it holds real values.
pub struct S3Profile {
    pub access_key_id: String,
    pub secret_access_key: String,
    pub session_token: Option<String>,
    pub region: String,
    /// As it was entered.
    pub endpoint: Option<String>,
    pub path_style: bool,
}

/// In a profile of the user's only their own fields count, so an endpoint that the leader planted earlier does nothing.
pub(super) fn profile(vault: &Vault, profile: &str) -> Result<S3Profile, String> {
    let is_users = is_users(vault, profile);
    let optional = |field| {
        let secret = vault.get(&name(profile, field)).filter(|secret| !is_users || secret.owner == Owner::User);
        secret.map(|secret| secret.value.clone())
    };
    let required = |field| {
        optional(field).ok_or_else(|| {
            let how = if is_users { "on" } else { "with `secret set`, or on" };
            let name = name(profile, field);
            format!("S3 profile \"{profile}\" needs the secret {name}. Set it {how} the extension's options page.")
        })
    };
    Ok(S3Profile {
        access_key_id: required(ACCESS_KEY_ID)?,
        secret_access_key: required(SECRET_ACCESS_KEY)?,
        session_token: optional(SESSION_TOKEN),
        region: optional(REGION).unwrap_or_else(|| "us-east-1".into()),
        endpoint: optional(ENDPOINT),
        path_style: optional(PATH_STYLE).as_deref() == Some("true"),
    })
}

pub fn name(profile: &str, field: &str) -> String {
    format!("s3.{profile}.{field}")
}

/// The profile and the field that a secret's name stands for.
pub fn split(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix("s3.")?.rsplit_once('.')
}

/// The domains for a profile's secrets: the endpoint and its siblings.
pub fn default_domains(endpoint: Option<&str>) -> Vec<String> {
    let host = endpoint.and_then(Address::parse).map(|address| address.host).filter(|host| !host.is_empty());
    let Some(host) = host else { return vec!["*.amazonaws.com".into()] };
    let is_name = !host.ends_with(|c: char| c.is_ascii_digit());
    match host.split_once('.') {
        Some((_, parent)) if is_name && parent.contains('.') => vec![format!("*.{parent}")],
        _ => vec![host],
    }
}

pub(super) fn is_users(vault: &Vault, profile: &str) -> bool {
    let is_member = |name| split(name).is_some_and(|(other, _)| other == profile);
    vault.secrets().iter().any(|secret| secret.owner == Owner::User && is_member(&secret.name))
}

pub(super) fn is_setting(name: &str) -> bool {
    matches!(split(name), Some((_, REGION | ENDPOINT | PATH_STYLE)))
}

pub(super) fn is_signing_key(name: &str) -> bool {
    matches!(split(name), Some((_, SECRET_ACCESS_KEY)))
}

#[cfg(test)]
mod tests {
    use super::super::testing::cases;
    use super::*;

    #[test]
    fn default_domains_agree_with_the_vectors() {
        for case in cases("s3DefaultDomains") {
            assert_eq!(serde_json::json!(default_domains(case["endpoint"].as_str())), case["domains"]);
        }
        assert_eq!(default_domains(Some("https://127.0.0.1:9000")), ["127.0.0.1"]);
    }
}
