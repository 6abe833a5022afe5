use super::super::{Keyring, Lifetime, Vault};
use super::*;

type Reader = fn(&Form) -> Result<Edit, Complaint>;
const SECRET: Reader = |form| form.secret();
const PROFILE: Reader = |form| form.profile();
const KEYS: &str = "name=r2&access_key_id=fake-id&secret_access_key=fake-key";

/// `typed` is like a query string. Gives the field at fault.
fn submit(vault: &mut Vault, read: Reader, is_new: bool, typed: &str) -> Result<(), &'static str> {
    let field = |name: &str| {
        typed.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')).unwrap_or_default().to_owned()
    };
    let edit =
        read(&Form { field: &field, is_new, existing: &vault.listings() }).map_err(|complaint| complaint.field)?;
    vault.user_edits(&edit).unwrap();
    Ok(())
}

#[test]
fn a_secret_is_tidied_and_keeps_its_value_when_none_is_typed() {
    let vault = &mut Vault::default();
    submit(vault, SECRET, true, "name= A &value= fake\nvalue\n&domains=https://A.test/").unwrap();
    assert_eq!(submit(vault, SECRET, true, "name=A&value=other&domains=a.test"), Err("name"));
    assert_eq!(submit(vault, SECRET, true, "name=B&value= &domains=a.test"), Err("value"));
    assert_eq!(submit(vault, SECRET, false, "name=A&domains=a..test"), Err("domains"));
    submit(vault, SECRET, false, "name=A&domains=b.test&in_pages=true").unwrap();
    let secret = vault.get("A").unwrap();
    assert_eq!((secret.value.as_str(), secret.domains[0].as_str(), secret.in_pages), ("fake\nvalue", "b.test", true));
}

#[test]
fn editing_a_profile_keeps_its_keys_and_drops_cleared_settings() {
    let vault = &mut Vault::default();
    let profile = |vault: &Vault| Keyring::new(vault.clone()).s3_profile("r2").unwrap();
    assert_eq!(submit(vault, PROFILE, true, &format!("{KEYS}&endpoint=http://s3.test")), Err("endpoint"));
    submit(vault, PROFILE, true, &format!("{KEYS}&session_token=fake-token&endpoint=S3.test:9000/b&path_style=true"))
        .unwrap();
    assert_eq!((profile(vault).endpoint.unwrap().as_str(), profile(vault).path_style), ("https://s3.test:9000", true));

    submit(vault, PROFILE, false, "name=r2&region=auto").unwrap();
    let edited = profile(vault);
    assert_eq!((edited.endpoint, edited.path_style, edited.region.as_str()), (None, false, "auto"));
    assert_eq!((edited.secret_access_key.as_str(), edited.session_token.as_deref()), ("fake-key", Some("fake-token")));

    submit(vault, PROFILE, false, KEYS).unwrap();
    assert_eq!(profile(vault).session_token, None);
}

#[test]
fn taking_over_a_profile_of_the_leaders_needs_its_keys_again() {
    let vault = &mut Vault::default();
    for field in s3::FIELDS {
        vault.leader_sets(&s3::name("r2", field), "fake-theirs", &["*".into()], Lifetime::Session).unwrap();
    }
    assert_eq!(submit(vault, PROFILE, true, KEYS), Err("name"));
    assert_eq!(submit(vault, PROFILE, false, "name=r2"), Err(s3::ACCESS_KEY_ID));
    submit(vault, PROFILE, false, KEYS).unwrap();
    let left: Vec<_> = vault.secrets().iter().map(|secret| (secret.owner, secret.domains.join(" "))).collect();
    assert_eq!(left, vec![(Owner::User, "*.amazonaws.com".into()); 2]);
}

#[test]
fn a_profile_may_use_plain_http_on_this_computer() {
    let vault = &mut Vault::default();
    submit(vault, PROFILE, true, &format!("{KEYS}&endpoint=http://localhost:9000")).unwrap();
    assert_eq!(vault.get("s3.r2.endpoint").unwrap().value, "http://localhost:9000");
}

#[test]
fn imported_keys_do_not_go_with_an_older_token() {
    let token_after = |fields: &[&str]| {
        let vault = &mut Vault::default();
        submit(vault, PROFILE, true, &format!("{KEYS}&session_token=fake-old")).unwrap();
        let (value, domains) = (Some("fake-new".to_owned()), vec!["a.test".to_owned()]);
        let draft = |field: &&str| Draft {
            name: s3::name("r2", field),
            value: value.clone(),
            domains: domains.clone(),
            in_pages: false,
        };
        vault.user_edits(&import(fields.iter().map(draft).collect(), &vault.listings())).unwrap();
        vault.get("s3.r2.session_token").map(|token| token.value.clone())
    };
    assert_eq!(token_after(&[s3::ACCESS_KEY_ID]), None);
    assert_eq!(token_after(&[s3::ACCESS_KEY_ID, s3::SESSION_TOKEN]).as_deref(), Some("fake-new"));
    assert_eq!(token_after(&[s3::REGION]).as_deref(), Some("fake-old"));
}
