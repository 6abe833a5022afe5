use proptest::prelude::*;
use serde_json::{Map, Value, json};

use super::discovery::{self, Resource};
use super::*;
use crate::testing::seeded;

fn vectors(section: &str) -> Vec<Value> {
    let mut all: Value = serde_json::from_str(include_str!("../../tests/vectors/handoff.json")).unwrap();
    serde_json::from_value(all[section].take()).unwrap()
}

fn page() -> Address {
    visited("https://site.test/page").unwrap()
}

fn offer(relation: &str, parameters: &str) -> Handoff {
    Handoff::find(&link::parse(&[format!("<https://code.test/r>; rel={relation}; {parameters}")]), &page()).unwrap()
}

fn encoded(name: &str, value: &str) -> String {
    format!("{name}*=UTF-8''{}", percent_encoding::utf8_percent_encode(value, percent_encoding::NON_ALPHANUMERIC))
}

#[test]
fn link_header_vectors() {
    for case in vectors("linkHeader") {
        let page = visited(case["responseUrl"].as_str().unwrap()).unwrap();
        let links = link::parse(&serde_json::from_value::<Vec<String>>(case["values"].clone()).unwrap());
        let sent = Handoff::find(&links, &page).map(|handoff| {
            let fields = handoff.envelope(&page, None).fields.into_iter().filter(|(name, _)| name != "url");
            fields.map(|(name, value)| (name, value.into())).collect::<Map<_, _>>()
        });
        assert_eq!(json!(sent), case["handoff"], "{case}");
        assert_eq!(json!(discovery::linked_catalog(&links, &page)), case["catalogUrl"], "{case}");
    }
}

#[test]
fn probe_content_type_vectors() {
    for case in vectors("probeContentType") {
        let content_type = case["contentType"].as_str().unwrap_or_default();
        for resource in Resource::ALL {
            assert_eq!(resource.is_found(200, content_type), case[resource.name()], "{case}");
            assert!(!resource.is_found(404, content_type));
        }
    }
}

#[test]
fn branch_and_path_have_their_longest_lengths() {
    let kept = |branch, path| {
        let skill = offer(UPSKILL, &format!("branch={}; path={}", "b".repeat(branch), "p".repeat(path)));
        (skill.branch.is_some(), skill.path.is_some())
    };
    assert_eq!([kept(250, 1025), kept(251, 1024)], [(true, false), (false, true)]);
}

#[test]
fn identity_follows_every_field() {
    let offers = ["", "title=a", "branch=a", "path=a", "title=a; branch=b", "title=abranchb"];
    let mut identities: Vec<_> = offers.iter().map(|parameters| offer(UPSKILL, parameters).identity()).collect();
    identities.push(offer(HANDOFF, "").identity());
    assert_eq!(identities[3], offer(UPSKILL, "path=a/SKILL.md; other=1").identity());
    identities.sort();
    identities.dedup();
    assert_eq!(identities.len(), offers.len() + 1);
}

#[test]
fn a_notice_names_the_origin_and_flattens_the_rest() {
    let notice = |relation, parameters: &str| <[String; 2]>::from(offer(relation, parameters).notice(&page()));
    let dressed_up = encoded("title", "Hi\r\nFrom bank.test\u{202e}!");
    assert_eq!(notice(HANDOFF, &dressed_up), ["Task from https://site.test", "Hi  From bank.test !"]);
    assert_eq!(notice(UPSKILL, "path=folds"), ["Skill from https://site.test", "folds in https://code.test/r"]);
    assert_eq!(notice(HANDOFF, &encoded("title", &"é".repeat(150)))[1], "é".repeat(150));
    assert_eq!(notice(HANDOFF, &encoded("title", &"é".repeat(151)))[1], "é".repeat(149) + "…");
}

#[test]
fn a_password_in_the_address_bar_goes_no_further() {
    assert_eq!(visited("https://me:p@ss@site.test/a@b?c").unwrap().href, "https://site.test/a@b?c");
    assert_eq!(visited("https://site.test/a@b").unwrap().href, "https://site.test/a@b");
    assert_eq!(visited("file:///a"), None);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn nothing_that_a_shell_would_act_on_gets_through(word in "[a./-]{0,4}[ -~\né]?[a./-]{0,4}") {
        let skill = offer(UPSKILL, &[encoded("branch", &word), encoded("path", &word)].join(";"));
        for kept in [skill.branch, skill.path].into_iter().flatten() {
            prop_assert!(!kept.contains(|c: char| " \n\"'`$&|;<>()[]{}*?!#~\\".contains(c)), "{kept}");
            prop_assert!(!kept.starts_with(['-', '/']) && kept.split('/').all(|segment| segment != ".."), "{kept}");
        }
    }
}
