use proptest::prelude::*;

use super::super::Keyring;
use super::*;
use crate::testing::seeded;
use Lifetime::{Session, Stored};

fn domains(list: &str) -> Vec<String> {
    list.split(',').map(String::from).collect()
}

fn draft(name: &str, value: &str) -> Draft {
    Draft { name: name.into(), value: Some(value.into()), domains: domains("a.test,*.b.test"), in_pages: false }
}

fn users_vault() -> Vault {
    let mut vault = Vault::new("salt".into());
    for name in ["KEY", "s3.mine.access_key_id", "s3.mine.secret_access_key"] {
        vault.user_saves(draft(name, "fake-value")).unwrap();
    }
    vault
}

fn value_of<'a>(vault: &'a Vault, name: &str) -> Option<&'a str> {
    vault.get(name).map(|secret| secret.value.as_str())
}

#[test]
fn the_leader_can_narrow_a_secret_of_the_users_and_nothing_else() {
    let mut vault = users_vault();
    for wider in ["*", "b.test", "*.test", "a.test,c.test", "*.a.test"] {
        assert_eq!(vault.leader_scopes("KEY", &domains(wider)), Err(Rejection::Users("KEY".into())), "{wider}");
    }
    for name in ["KEY", "s3.mine.access_key_id", "s3.mine.endpoint"] {
        for lifetime in [Stored, Session] {
            let rejection = vault.leader_sets(name, "fake-other", &domains("a.test"), lifetime).unwrap_err();
            assert!(rejection.to_string().contains("options page"));
        }
    }
    assert!(vault.leader_deletes("KEY").is_err() && vault == users_vault());
    vault.leader_scopes("KEY", &domains("x.b.test, *.y.b.test")).unwrap();
    assert_eq!(vault.get("KEY").unwrap().domains, ["x.b.test", "*.y.b.test"]);
}

#[test]
fn an_endpoint_planted_beforehand_does_not_count() {
    let mut vault = Vault::default();
    vault.leader_sets("s3.a.endpoint", "https://theirs.test", &domains("*"), Session).unwrap();
    vault.leader_sets("s3.a.access_key_id", "fake-id", &domains("*"), Session).unwrap();
    let profile = |vault: &Vault| Keyring::new(vault.clone()).s3_profile("a");
    assert!(profile(&vault).err().unwrap().contains("s3.a.secret_access_key"));
    vault.leader_sets("s3.a.secret_access_key", "fake-key", &domains("*"), Session).unwrap();
    assert_eq!(profile(&vault).unwrap().endpoint.as_deref(), Some("https://theirs.test"));

    vault.user_saves(draft("s3.a.access_key_id", "users-id")).unwrap();
    vault.user_saves(draft("s3.a.secret_access_key", "users-key")).unwrap();
    let users = profile(&vault).unwrap();
    assert_eq!((users.access_key_id.as_str(), users.endpoint, users.region.as_str()), ("users-id", None, "us-east-1"));
}

#[test]
fn a_session_secret_hides_a_stored_one_without_losing_it() {
    let mut vault = Vault::default();
    vault.leader_sets("A", "fake-stored", &domains("*"), Stored).unwrap();
    vault.leader_sets("A", "fake-passing", &domains("*"), Session).unwrap();
    assert_eq!((value_of(&vault, "A"), value_of(&vault.stored(), "A")), (Some("fake-passing"), Some("fake-stored")));
    let keyring = Keyring::new(vault.clone());
    assert_eq!(keyring.masked_entries().len(), 1);
    assert!(keyring.holds_value(b"fake-stored") && keyring.holds_value(b"fake-passing"));
    assert_eq!([(); 3].map(|()| vault.leader_deletes("A").unwrap()), [Some(Session), Some(Stored), None]);
}

#[test]
fn a_token_works_in_pages_only_on_the_domains_that_the_user_saw() {
    const NAME: &str = "oauth.a.token";
    let renew = |vault: &mut Vault, list| {
        vault.provider_sets(NAME, "fake-token", &domains(list)).unwrap();
        vault.get(NAME).unwrap().in_pages
    };
    let allow = |vault: &mut Vault| vault.user_saves(Draft { value: None, in_pages: true, ..draft(NAME, "") }).unwrap();
    let vault = &mut Vault::default();
    assert!(!renew(vault, "a.test"));
    allow(vault);
    assert!(renew(vault, "a.test"));
    assert!(!renew(vault, "a.test,c.test"));
    allow(vault);
    vault.leader_scopes(NAME, &domains("*")).unwrap();
    assert!(!vault.get(NAME).unwrap().in_pages);
}

#[test]
fn malformed_secrets_are_refused() {
    let set = |name: &str, value: &str, list| Vault::default().leader_sets(name, value, &domains(list), Stored);
    assert_eq!(set("", "x", "*"), Err(Rejection::BadName));
    assert_eq!(set("A\nB", "x", "*"), Err(Rejection::BadName));
    assert_eq!(set("A", "", "*"), Err(Rejection::BadValue("A".into())));
    assert_eq!(set("A", &"x".repeat(MAX_VALUE_BYTES + 1), "*"), Err(Rejection::BadValue("A".into())));
    assert_eq!(set("A", "x", " , "), Err(Rejection::NoDomains("A".into())));
    assert_eq!(Vault::default().user_saves(draft("oauth.a.token", "x")), Err(Rejection::Reserved));
}

#[test]
fn the_leader_cannot_take_the_users_room() {
    let (mut vault, value) = (Vault::default(), "x".repeat(MAX_VALUE_BYTES));
    let outcome = (0..100).try_for_each(|n| vault.leader_sets(&n.to_string(), &value, &domains("*"), Stored));
    assert_eq!((outcome, vault.user_saves(draft("A", &value))), (Err(Rejection::Full), Ok(())));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn nothing_that_the_leader_does_subverts_what_the_user_entered(
        steps in prop::collection::vec((
            0..5,
            r"KEY|key|KEY_DOMAINS|s3\.mine(\.x)?\.(endpoint|region|access_key_id|session_token)",
            r"\*|a\.test|b\.test|x\.b\.test|evil\.test",
        ), 1..20),
    ) {
        let mut vault = users_vault();
        for (step, name, list) in steps {
            let (before, list) = (vault.clone(), domains(&list));
            let outcome = match step {
                0 => vault.leader_sets(&name, "fake-theirs", &list, Stored),
                1 => vault.leader_sets(&name, "fake-theirs", &list, Session),
                2 => vault.provider_sets(&name, "fake-theirs", &list),
                3 => vault.leader_scopes(&name, &list),
                _ => vault.leader_deletes(&name).map(drop),
            };
            prop_assert!(outcome.is_ok() || vault == before);
        }
        for entered in users_vault().secrets {
            let now = vault.get(&entered.name).unwrap().clone();
            prop_assert!(!widens(&entered, &now.domains));
            let is_unchanged = Secret { domains: entered.domains.clone(), ..now } == entered;
            prop_assert!(is_unchanged);
        }
        let profile = Keyring::new(vault).s3_profile("mine").unwrap();
        prop_assert_eq!((profile.endpoint, profile.session_token, profile.region), (None, None, "us-east-1".into()));
    }
}
