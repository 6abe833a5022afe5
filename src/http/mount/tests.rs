use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use proptest::prelude::*;
use sha2::{Digest, Sha256};

use super::*;
use crate::http::testing::{cases, check_headers, fields, lines, pairs};
use crate::secrets::testing::{keyring, secret};
use crate::testing::seeded;

const NOW: &str = "2027-01-02T03:04:05.678Z";

fn profile(fields: &[(String, String)]) -> Keyring {
    keyring(fields.iter().map(|(field, value)| secret(&s3::name("p", field), value, "none.test")))
}

fn get() -> Envelope {
    Envelope { method: "GET".into(), ..Envelope::default() }
}

fn s3_get(settings: &str, bucket: &str, key: &str) -> Result<Hop, ErrorCode> {
    let keyring = profile(&pairs(&format!("access_key_id: FAKEKEYID|secret_access_key: fake-secret|{settings}")));
    let target = S3Target { profile: "p".into(), bucket: bucket.into(), key: Some(key.into()) };
    s3_hop(get(), &target, &[], NOW, &keyring).map_err(|error| error.code)
}

#[test]
fn s3_requests_agree_with_the_vectors() {
    for case in cases("s3Sign") {
        let sent = &case["envelope"];
        let text = |field: &str| sent[field].as_str().unwrap_or_default().to_owned();
        let envelope =
            Envelope { method: text("method"), query: fields(&sent["query"]), headers: fields(&sent["headers"]) };
        let target = S3Target { profile: text("profile"), bucket: text("bucket"), key: Some(text("key")) };
        let body_hash = Sha256::digest(STANDARD.decode(text("bodyBase64")).unwrap());
        let keyring = profile(&fields(&case["profileFields"]));
        let mut hop = s3_hop(envelope, &target, &body_hash, case["now"].as_str().unwrap(), &keyring).unwrap();

        // Our query is in canonical order and spelling.
        let meaning = |url: &str| {
            let url = url::Url::parse(url).unwrap();
            let mut query: Vec<_> = url.query_pairs().into_owned().collect();
            query.sort();
            (url.origin(), url.path().to_owned(), query)
        };
        assert_eq!(meaning(&hop.url()), meaning(case["request"]["url"].as_str().unwrap()));
        hop.headers.set("host", authority(&hop.address));
        check_headers(&hop.headers, &case["request"]["headers"]);
    }
}

#[test]
fn plain_http_is_used_on_loopback_alone() {
    let url = |endpoint| s3_get(&format!("path_style: true|endpoint: {endpoint}"), "b", "é (1)*").unwrap().url();
    assert_eq!(url("http://127.0.0.1:9000"), "http://127.0.0.1:9000/b/%C3%A9%20%281%29%2A");
    assert_eq!(url("http://s3.test:9000"), "https://s3.test:9000/b/%C3%A9%20%281%29%2A");
}

#[test]
fn what_would_name_another_host_or_object_is_refused() {
    for (settings, bucket, key) in [
        ("", "other.test#", "k"),
        ("", "ann@other.test", "k"),
        ("", "", "k"),
        ("", "b", "a/../k"),
        ("path_style: true", "..", "k"),
        ("path_style: true", "b/c", "k"),
        ("region: other.test/", "b", "k"),
        ("endpoint: s3.test:9000", "b", "k"),
        ("endpoint: https://127.0.0.1", "b", "k"),
        ("session_token: fake\ntoken", "b", "k"),
    ] {
        assert_eq!(s3_get(settings, bucket, key).err(), Some(ErrorCode::InvalidRequest), "{settings} {bucket} {key}");
    }
}

#[test]
fn a_bad_profile_has_codes_of_its_own() {
    let error = |profile: &str| {
        let target = S3Target { profile: profile.into(), bucket: "b".into(), key: Some(String::new()) };
        s3_hop(get(), &target, &[], NOW, &Keyring::default()).err().unwrap()
    };
    assert_eq!((error("a b").code, error("p").code), (ErrorCode::InvalidProfile, ErrorCode::ProfileNotConfigured));
    assert!(error("p").text.contains("s3.p.access_key_id"));
}

#[test]
fn a_da_token_goes_to_da_alone() {
    let hop = |path: &str, origin: Option<&str>| {
        let envelope = Envelope { query: pairs("q: a b"), headers: pairs("Authorization: old"), ..get() };
        let target = DaTarget { ims_token: "fake".into(), path: path.into(), origin: origin.map(String::from) };
        let hop = da_request(envelope, &target).ok()?.hop(&Keyring::default()).unwrap();
        Some(format!("{} {}", hop.url(), lines(&hop.headers)))
    };
    assert_eq!(hop("//a#1?", None).unwrap(), "https://admin.da.live//a%231%3F?q=a%20b authorization: Bearer fake");
    assert!(hop("/a", Some("https://api.aem.live")).unwrap().starts_with("https://api.aem.live/a?"));
    assert_eq!((hop(".other.test/", None), hop("/", Some("https://other.test"))), (None, None));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_request_names_its_own_object_on_the_endpoint_or_is_refused(bucket in "[a.@:#\\\\]{1,3}", key in "[aé ./\\\\%?#+\t]{0,8}") {
        for (settings, host, path) in [
            ("endpoint: https://s3.test", format!("{bucket}.s3.test"), format!("/{key}")),
            ("endpoint: https://s3.test|path_style: true", "s3.test".into(), format!("/{bucket}/{key}")),
        ] {
            if let Ok(Hop { address, .. }) = s3_get(settings, &bucket, &key) {
                prop_assert_eq!(percent_decode_str(&address.path).decode_utf8().unwrap(), path);
                prop_assert_eq!(address.host, host);
            }
        }
    }
}
