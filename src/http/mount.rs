//! The requests of mounts: S3, signed with a stored profile, and DA, with the token that the app hands over.

use super::delivery::Coding;
use super::headers::{self, Headers};
use super::request::{Hop, Request};
use super::sigv4::{Message, Signer, encode_path, encode_query};
use super::{Failure, hex};
use crate::address::Address;
use crate::protocol::mount::{DaTarget, Envelope, ErrorCode, S3Target};
use crate::secrets::{Keyring, S3Profile, s3};

const METHODS: [&str; 5] = ["GET", "PUT", "POST", "DELETE", "HEAD"];
/// The first is the default.
const DA_ORIGINS: [&str; 2] = ["https://admin.da.live", "https://api.aem.live"];

#[derive(Debug)]
pub struct MountError {
    pub code: ErrorCode,
    pub text: String,
}

/// `now` is a time as `Date.toISOString` gives it, and `body_hash` the body's SHA-256.
pub fn s3_hop(
    envelope: Envelope,
    target: &S3Target,
    body_hash: &[u8],
    now: &str,
    keyring: &Keyring,
) -> Result<Hop, MountError> {
    if !is_plain_name(&target.profile) {
        let text = "a profile's name may hold only letters, digits, dots, hyphens and underscores".into();
        return Err(MountError { code: ErrorCode::InvalidProfile, text });
    }
    check_method(&envelope.method)?;
    require(!target.bucket.is_empty() && !target.bucket.contains('/'), "the bucket is empty or holds a slash")?;
    let key = target.key.as_deref().ok_or_else(|| invalid("the key is missing"))?;
    let profile = keyring
        .s3_profile(&target.profile)
        .map_err(|text| MountError { code: ErrorCode::ProfileNotConfigured, text })?;

    let query = encode_query(&envelope.query);
    let address = s3_address(&profile, &target.bucket, key, &query)?;
    let time = amz_time(now);
    let body_hash = hex(body_hash);
    let mut headers = Headers::for_request(envelope.headers)?;
    headers.remove_all(&["authorization"]);
    headers.set("host", authority(&address));
    headers.set("x-amz-date", &time);
    headers.set("x-amz-content-sha256", &body_hash);
    if let Some(token) = &profile.session_token {
        headers.set("x-amz-security-token", token);
    }
    let S3Profile { access_key_id: key_id, secret_access_key: secret_key, region, .. } = &profile;
    let message = Message {
        method: &envelope.method,
        path: &address.path,
        query: &query,
        headers: &headers,
        body_hash: &body_hash,
    };
    let authorization = Signer { key_id, secret_key, region, service: "s3", time: &time }.authorization(&message);
    headers.set("authorization", &authorization);
    headers.remove_all(&["host"]);
    headers.iter().try_for_each(|(name, value)| headers::check(name, value))?;

    let secrets_used = vec![s3::name(&target.profile, s3::SECRET_ACCESS_KEY)];
    Ok(Hop { coding: Coding::Verbatim, secrets_used, ..Hop::new(&envelope.method, address, headers) })
}

pub fn da_request(mut envelope: Envelope, target: &DaTarget) -> Result<Request, MountError> {
    check_method(&envelope.method)?;
    require(!target.ims_token.is_empty(), "the IMS token is missing")?;
    require(target.path.starts_with('/'), "the path must begin with a slash")?;
    let origin = target.origin.as_deref().unwrap_or(DA_ORIGINS[0]);
    require(DA_ORIGINS.contains(&origin), "the origin is not one of DA's")?;

    // Left bare, these would cut a file's name short and so name another file.
    let path = target.path.replace('#', "%23").replace('?', "%3F");
    envelope.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("authorization"));
    envelope.headers.push(("authorization".into(), format!("Bearer {}", target.ims_token)));
    Ok(Request::raw(&envelope.method, &url(origin, &path, &encode_query(&envelope.query)), envelope.headers)?)
}

/// Nothing that the app sends can move the address off the profile's endpoint.
fn s3_address(profile: &S3Profile, bucket: &str, key: &str, query: &str) -> Result<Address, MountError> {
    require(is_plain_name(&profile.region), "the profile's region is not a region's name")?;
    let endpoint = profile.endpoint.clone().unwrap_or_else(|| format!("https://s3.{}.amazonaws.com", profile.region));
    let endpoint = Address::parse(&endpoint).filter(Address::is_web);
    let endpoint = endpoint.ok_or_else(|| invalid("the profile's endpoint must be a URL that begins with https://"))?;
    // A server on this machine seldom has a certificate.
    let scheme = if endpoint.is_confidential() { &endpoint.scheme } else { "https" };
    let (origin, path) = if profile.path_style {
        (format!("{scheme}://{}", authority(&endpoint)), encode_path(&format!("/{bucket}/{key}")))
    } else {
        require(is_plain_name(bucket), "the bucket cannot be part of a host name; set the profile's path_style")?;
        (format!("{scheme}://{bucket}.{}", authority(&endpoint)), encode_path(&format!("/{key}")))
    };
    let address = Address::parse(&url(&origin, &path, query));
    let address =
        address.ok_or_else(|| invalid("the bucket and endpoint make no host name; set the profile's path_style"))?;
    require(address.path == path, "Chrome cannot ask for a key with . or .. between its slashes")?;
    Ok(address)
}

fn url(origin: &str, path: &str, query: &str) -> String {
    [origin, path, if query.is_empty() { "" } else { "?" }, query].concat()
}

fn authority(address: &Address) -> &str {
    address.origin.rsplit('/').next().unwrap_or_default()
}

fn amz_time(iso: &str) -> String {
    iso.chars().take("2015-08-30T12:36:00".len()).filter(char::is_ascii_alphanumeric).chain(['Z']).collect()
}

fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
}

fn check_method(method: &str) -> Result<(), MountError> {
    require(METHODS.contains(&method), "the method must be GET, PUT, POST, DELETE or HEAD")
}

fn require(holds: bool, otherwise: &str) -> Result<(), MountError> {
    if holds { Ok(()) } else { Err(invalid(otherwise)) }
}

fn invalid(reason: &str) -> MountError {
    Failure::invalid(reason).into()
}

impl From<Failure> for MountError {
    fn from(failure: Failure) -> Self {
        let code = match failure {
            Failure::Invalid(_) | Failure::Forbidden(_) | Failure::TooLarge(_) => ErrorCode::InvalidRequest,
            Failure::Refused { .. } | Failure::Network(_) => ErrorCode::FetchFailed,
        };
        Self { code, text: failure.to_string() }
    }
}

#[cfg(test)]
mod tests;
