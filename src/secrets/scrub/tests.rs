use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::prelude::*;

use super::super::testing::{cases, fixture, https, keyring, mask_of, secret, text, user_secret};
use super::*;
use crate::testing::seeded;

fn stream(keyring: &Keyring, host: &str, chunks: &[&[u8]]) -> Vec<String> {
    let mut scrubber = keyring.stream_scrubber(&https(host));
    let mut passed: Vec<_> = chunks.iter().map(|chunk| scrubber.push(chunk).into_owned()).collect();
    passed.push(scrubber.finish());
    passed.iter().map(|bytes| String::from_utf8_lossy(bytes).into_owned()).collect()
}

/// In `expected`, `{0}` stands for the mask of the first value. The text is also streamed, cut at every byte.
#[track_caller]
fn check(values: &[&str], text: &str, expected: &str) {
    let keyring = keyring(values.iter().enumerate().map(|(n, value)| secret(&n.to_string(), value, "own.test")));
    let with_mask = |text: String, n: usize| text.replace(&format!("{{{n}}}"), &mask_of(&keyring, &n.to_string()));
    let expected = (0..values.len()).fold(expected.to_owned(), with_mask);
    assert_eq!(keyring.scrub_text(text), expected);
    for cut in 0..=text.len() {
        let (head, tail) = text.as_bytes().split_at(cut);
        let mut scrubber = keyring.stream_scrubber(&https("own.test"));
        let streamed = [&*scrubber.push(head), &*scrubber.push(tail), &scrubber.finish()].concat();
        assert_eq!(streamed, expected.as_bytes(), "cut at {cut}");
    }
}

#[test]
fn scrubbing_agrees_with_the_vectors() {
    for case in cases("scrub") {
        assert_eq!(fixture().scrub_text(text(&case, "text")), text(&case, "scrubbed"));
    }
}

#[test]
fn a_value_within_another_is_masked_with_it() {
    let values = ["fake-inner", "fake-inner-tail", "head-fake-inner-end"];
    check(&values, "fake-inner fake-inner-tail head-fake-inner-end", "{0} {1} {2}");
    check(&values, "head-fake-inner-en fake-innerfake-inner fake-in", "head-{0}-en {0}{0} fake-in");
}

#[test]
fn overlapping_values_are_both_hidden() {
    let keyring = keyring([secret("A", "left-side-shared", "*"), secret("B", "shared-right-side", "*")]);
    let expected = format!("<{}{}>", mask_of(&keyring, "A"), &mask_of(&keyring, "B")[6..]);
    assert_eq!(keyring.scrub_text("<left-side-shared-right-side>"), expected);
}

#[test]
fn a_value_that_overlaps_itself_does_not_multiply() {
    let scrubbed = keyring([secret("A", &"z".repeat(2000), "*")]).scrub_text(&"z".repeat(100_000)).into_owned();
    assert!(scrubbed.len() == 100_000 && !scrubbed.contains('z'));
}

#[test]
fn escaped_forms_are_masked() {
    for form in [
        "fä/ke \"p+w'd\"&<🔑>",
        r#"fä/ke \"p+w'd\"&<🔑>"#,
        r#"fä/ke \\\"p+w'd\\\"&<🔑>"#,
        r#"f\u00e4/ke \"p+w'd\"&<\ud83d\udd11>"#,
        r#"f\u00e4\/ke \"p+w'd\"&<\ud83d\udd11>"#,
        r#"fä/ke \"p+w'd\"\u0026\u003c🔑\u003e"#,
        "f%C3%A4%2Fke%20%22p%2Bw'd%22%26%3C%F0%9F%94%91%3E",
        "f%C3%A4%2Fke%20%22p%2Bw%27d%22%26%3C%F0%9F%94%91%3E",
        "f%c3%a4%2fke%20%22p%2bw%27d%22%26%3c%f0%9f%94%91%3e",
        "f%C3%A4%2Fke+%22p%2Bw%27d%22%26%3C%F0%9F%94%91%3E",
        "f%C3%A4/ke%20%22p+w'd%22&%3C%F0%9F%94%91%3E",
        "fä/ke &quot;p+w'd&quot;&amp;&lt;🔑&gt;",
        "fä/ke &quot;p+w&#039;d&quot;&amp;&lt;🔑&gt;",
        "fä/ke &quot;p+w&apos;d&quot;&amp;&lt;🔑&gt;",
        "fä/ke &#34;p+w&#39;d&#34;&amp;&lt;🔑&gt;",
        "fä/ke &#34;p&#43;w&#39;d&#34;&amp;&lt;🔑&gt;",
        r"f\u00E4/ke \u0022p\u002Bw\u0027d\u0022\u0026\u003C\uD83D\uDD11\u003E",
    ] {
        check(&["fä/ke \"p+w'd\"&<🔑>"], &format!("é{form}."), "é{0}.");
    }
}

#[test]
fn basic_credentials_come_back_as_they_were_sent() {
    let value = "ghp_not.a.real.token";
    let mask = mask_of(&fixture(), "API_TOKEN");
    for pattern in ["a:{}", "ab:{}", "abc:{}", "{}:", "{}:x-oauth-basic", "{}"] {
        let basic = |secret| format!("Basic {}", STANDARD.encode(pattern.replace("{}", secret)));
        assert_eq!(fixture().scrub_text(&basic(value)), basic(&mask), "{pattern}");
    }
}

#[test]
fn only_the_hosts_own_secrets_make_bytes_wait() {
    let keyring = keyring([secret("A", "fake-value-1", "own.test")]);
    let mask = mask_of(&keyring, "A");
    assert_eq!(
        stream(&keyring, "own.test", &[b"a fake-", b"value-1", b" fake-", b"x\n"]),
        ["a ", &mask, " ", "fake-x\n", ""]
    );
    assert_eq!(
        stream(&keyring, "other.test", &[b"a fake-", b"value-1 fake-"]),
        ["a fake-", &format!("{} fake-", &mask[5..]), ""]
    );
}

#[test]
fn a_clean_chunk_is_not_copied() {
    std::assert_matches!(fixture().stream_scrubber(&https("a.test")).push(b"data: hello\n\n"), Cow::Borrowed(_));
}

#[test]
fn a_secret_of_the_agents_tells_nothing_about_the_users() {
    let reply = r#"{"token":"fake-value-1","more":true}"#;
    let scrubbed = |guess: &str| {
        keyring([secret("GUESS", guess, "*"), user_secret("REAL", "fake-value-1", "*")]).scrub_text(reply).into_owned()
    };
    for guess in [r#"{"token":"f"#, r#"1","more":true"#, "fake-valu"] {
        assert_eq!(scrubbed(guess), scrubbed("a-wrong-guess"), "{guess}");
    }
}

#[test]
fn an_s3_profiles_settings_are_not_secret() {
    let keyring =
        keyring([user_secret("s3.a.endpoint", "https://s3.test", "*"), secret("s3.a.region", "eu-central-1", "*")]);
    assert!(!keyring.has_values_to_scrub());
    assert_eq!(mask_of(&keyring, "s3.a.region"), "eu-central-1");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_value_survives_and_cuts_make_no_difference(
        values in prop::collection::vec(("[xyé]{9,24}", any::<bool>()), 1..5),
        parts in prop::collection::vec((0..5usize, 0..40usize, "[xy ]{0,12}"), 0..8),
        chunk_size in 1..40usize,
    ) {
        let make = |(value, is_users): &(String, bool)| if *is_users { user_secret } else { secret }("A", value, "own.test");
        let keyring = keyring(values.iter().map(make));
        let text: String = parts.iter().flat_map(|(pick, length, filler)| {
            values[pick % values.len()].0.chars().take(*length).chain(filler.chars())
        }).collect();
        let whole = keyring.scrub_text(&text);
        let chunks: Vec<_> = text.as_bytes().chunks(chunk_size).collect();
        for host in ["own.test", "other.test"] {
            let mut scrubber = keyring.stream_scrubber(&https(host));
            let mut streamed: Vec<u8> = chunks.iter().flat_map(|chunk| scrubber.push(chunk).into_owned()).collect();
            streamed.extend(scrubber.finish());
            let streamed = String::from_utf8_lossy(&streamed);
            prop_assert!(values.iter().all(|(value, _)| !streamed.contains(value)), "{host}: {streamed}");
            prop_assert!(host != "own.test" || streamed == whole);
        }
    }

    #[test]
    fn any_value_is_found_in_json_urls_and_base64(value in "(?s).{9,30}", before in "[a-z]{0,5}", after in "[a-z]{0,5}") {
        let keyring = keyring([secret("A", &value, "*")]);
        let text = format!("{before}{value}{after}");
        let json = |text: &str| serde_json::to_string(text).unwrap();
        let unreserved = const { &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~') };
        let percent = utf8_percent_encode(&text, unreserved).to_string();
        for form in [text.clone(), json(&text), percent, URL_SAFE_NO_PAD.encode(&text)] {
            prop_assert!(keyring.holds_value(form.as_bytes()) && keyring.holds_value(json(&form).as_bytes()), "{form}");
        }
        let decoded = STANDARD.decode(&*keyring.scrub_text(&STANDARD.encode(&text))).unwrap();
        let inside = &mask_of(&keyring, "A")[1..8];
        prop_assert!(decoded.starts_with(before.as_bytes()) && decoded.ends_with(after.as_bytes()));
        prop_assert_eq!(&decoded[before.len() + 1..][..7], inside.as_bytes());
    }
}
