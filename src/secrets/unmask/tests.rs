use serde_json::{Map, Value, json};

use super::super::testing::{cases, fixture, https, keyring, mask_of, secret, text, user_secret};
use super::*;

/// The outcome in the vectors' shape.
fn outcome(key: &str, result: Result<Value, Forbidden>) -> (&str, Value) {
    match result {
        Ok(value) => (key, value),
        Err(Forbidden { name, host, .. }) => ("forbidden", json!({ "secretName": name, "hostname": host })),
    }
}

#[test]
fn masked_entries_agree_with_the_vectors() {
    let keyring = fixture();
    let entry = |(secret, mask): (&Secret, &str)| json!({ "name": secret.name, "maskedValue": mask, "domains": secret.domains });
    assert_eq!(keyring.masked_entries().into_iter().map(entry).collect::<Vec<_>>(), cases("maskedEntries"));
}

#[test]
fn headers_agree_with_the_vectors() {
    for case in cases("unmaskHeaders") {
        let to = https(text(&case, "hostname"));
        let unmask = |(name, value): (&String, &Value)| {
            Ok((name.clone(), fixture().unmask_header(name, value.as_str().unwrap(), &to, &mut Vec::new())?.into()))
        };
        let headers: Result<Map<_, _>, _> = case["headers"].as_object().unwrap().iter().map(unmask).collect();
        let (key, value) = outcome("result", headers.map(Value::Object));
        assert_eq!(value, case[key], "{case}");
    }
}

#[test]
fn url_credentials_agree_with_the_vectors() {
    for case in cases("urlCredentials").iter().filter(|case| text(case, "url").contains('@')) {
        let to = Address::parse(text(case, "url")).unwrap();
        let authorization = fixture().unmask_credentials(&to.user, &to.password, &to, &mut Vec::new());
        let (key, value) = outcome("authorization", authorization.map(Value::String));
        assert_eq!(value, case[key], "{case}");
    }
}

#[test]
fn bodies_agree_with_the_vectors() {
    for case in cases("unmaskBody") {
        let body = text(&case, "body").as_bytes();
        let unmasked = fixture().unmask_body(body, &https(text(&case, "hostname")), &mut Vec::new());
        assert_eq!(unmasked.as_deref().unwrap_or(body), text(&case, "result").as_bytes());
    }
}

#[test]
fn page_commands_agree_with_the_vectors() {
    for case in cases("cdpUnmask") {
        let (mut params, frame) = (case["params"].clone(), https(text(&case, "hostname")));
        let typed = (case["method"] == "Input.insertText").then_some((None, "text"));
        if let Some((list, key)) = script_field(text(&case, "method")).or(typed) {
            let holders = match list {
                Some(list) => params[list].as_array_mut().unwrap().iter_mut().collect(),
                None => vec![&mut params],
            };
            for field in holders.into_iter().map(|holder| &mut holder[key]) {
                let unmasked = field
                    .as_str()
                    .and_then(|text| fixture().unmask_for_page(text, Syntax::Plain, &frame, &mut Vec::new()));
                unmasked.into_iter().for_each(|text| *field = text.into());
            }
        }
        assert_eq!(params, case["result"]);
    }
}

#[test]
fn typed_text_is_not_judged_by_the_script_context() {
    assert_eq!(script_field("Input.insertText"), None);
}

#[test]
fn the_basic_scheme_may_be_in_any_case() {
    let header = basic(format!("ann:{}", mask_of(&fixture(), "API_TOKEN")).as_bytes()).replace("Basic", "basic");
    let mut used = Vec::new();
    let unmasked = fixture().unmask_header("Authorization", &header, &https("api.example.test"), &mut used);
    assert_eq!((unmasked, used), (Ok(basic(b"ann:ghp_not.a.real.token")), vec!["API_TOKEN".into()]));
}

#[test]
fn basic_credentials_need_no_padding() {
    for user in ["a", "ab", "abc"] {
        let header = basic(format!("{user}:{}", mask_of(&fixture(), "API_TOKEN")).as_bytes());
        let (header, host) = (header.trim_end_matches('='), https("api.example.test"));
        let unmasked = fixture().unmask_header("Authorization", header, &host, &mut Vec::new());
        assert_eq!(unmasked, Ok(basic(format!("{user}:ghp_not.a.real.token").as_bytes())));
    }
}

/// Which of header, body, signing key and page get the value.
#[track_caller]
fn check(secret: Secret, url: &str, expected: &[&str]) {
    let (name, value, to) = (secret.name.clone(), secret.value.clone(), Address::parse(url).unwrap());
    let keyring = keyring([secret]);
    let (mask, used) = (mask_of(&keyring, &name), &mut Vec::new());
    assert!(mask != value && keyring.holds_mask(&format!("is {mask}.")));
    let ways = [
        ("header", keyring.unmask_header("x", &mask, &to, used).ok().map(String::into_bytes)),
        ("body", keyring.unmask_body(mask.as_bytes(), &to, used)),
        ("key", keyring.hmac_key(&name, &to, used).ok().flatten().map(Vec::from)),
        ("page", keyring.unmask_for_page(&mask, Syntax::Plain, &to, used).map(String::into_bytes)),
    ];
    let open: Vec<_> =
        ways.iter().filter(|(_, got)| got.as_deref() == Some(value.as_bytes())).map(|way| way.0).collect();
    assert_eq!((open.as_slice(), used.len()), (expected, expected.len().min(1)));
}

#[test]
fn a_value_goes_only_where_it_belongs() {
    const REQUESTS: &[&str] = &["header", "body", "key"];
    const ALL: &[&str] = &["header", "body", "key", "page"];
    check(secret("A", "fäke-value", "a.test"), "https://a.test:8443", ALL);
    check(secret("A", "fake-value", "localhost"), "http://localhost:1", ALL);
    check(secret("A", "fake-value", "a.test"), "https://b.test", &[]);
    check(secret("A", "fake-value", "a.test"), "http://a.test", &[]);
    check(secret("A", "fake-value", "*"), "about:blank", &[]);
    check(user_secret("A", "fake-value", "a.test"), "https://a.test", REQUESTS);
    check(user_secret("PIN", "1234", "a.test"), "https://a.test", REQUESTS);
    check(user_secret("s3.a.secret_access_key", "fake-value", "*.s3.test"), "https://theirs.s3.test", &[]);
}
