use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

fn read(text: &str) -> Result<Vec<(String, String, String)>, Vec<Problem>> {
    let flatten = |draft: Draft| (draft.name, draft.value.unwrap(), draft.domains.join(" "));
    parse(text).map(|drafts| drafts.into_iter().map(flatten).collect())
}

#[test]
fn values_import_exactly() {
    for (line, value) in [
        ("A=x=y==", "x=y=="),
        ("\u{feff}export  A = $HOME\\n${B}\t", "$HOME\\n${B}"),
        ("A=two words#1", "two words#1"),
        ("A=#first", "#first"),
        ("A=it's", "it's"),
        ("A=\" a # b \" # comment with \"quotes\"", " a # b "),
        (r#"A="say \"hi\" \n $x""#, r#"say "hi" \n $x"#),
        (r#"A='{"a":"b\"c"}\'"#, r#"{"a":"b\"c"}\"#),
        ("A=\"-----BEGIN\r\n# ab==\r\n-----END\"", "-----BEGIN\n# ab==\n-----END"),
    ] {
        let text = format!("{line}\r\n\r\n  # a comment\rA_DOMAINS=HTTPS://A.test/x, *.b.test # why");
        assert_eq!(read(&text), Ok(vec![("A".into(), value.into(), "a.test *.b.test".into())]), "{line}");
    }
}

#[test]
fn a_fault_names_its_line_and_never_the_value() {
    for (text, line, cause) in [
        ("A=hidden", 1, "no domains"),
        ("\nhidden", 2, "NAME=value"),
        ("my hidden=1", 1, "NAME=value"),
        ("A=\nA_DOMAINS=a.test", 1, "needs a value"),
        ("A=hidden\nA_DOMAINS=", 2, "at least one domain"),
        ("A=hidden\nA_DOMAINS=a.*.test", 2, "not a domain"),
        ("B_DOMAINS=a.test", 1, "no line B="),
        ("A=hidden\nA_DOMAINS=a.test\nA=hidden2", 3, "line 1"),
        ("A=hidden # or not\nA_DOMAINS=a.test", 1, "in quotes"),
        ("A=\"hidden\nA_DOMAINS=a.test\nB=\"hidden\"", 1, "pair up"),
        ("A=\"hid\"den\"", 1, "pair up"),
        ("A=“hidden”", 1, "curly"),
        ("oauth.a.token=hidden\noauth.a.token_DOMAINS=a.test", 1, "sign-ins"),
        ("\u{fffd}\u{fffd}A\0=\0h\0", 1, "UTF-8"),
        ("# caf\u{fffd}\nA=hidden\u{fffd}", 2, "UTF-8"),
    ] {
        let problems = read(text).unwrap_err();
        let [problem] = problems.as_slice() else { panic!("{text}: {problems:?}") };
        assert!(problem.line == line && problem.cause.contains(cause), "{text}: {problem}");
        assert!(!problem.cause.contains("hidden"));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn however_a_file_is_saved_it_means_the_same(
        values in prop::collection::vec(r#"[ -&(-~é\n]{1,20}"#, 1..4),
        (start, lead, equals, end) in ("\u{feff}?", " ?(export )?", "[ \t]?=[ \t]?", " ?(# note)?(\n|\r\n|\r)(\r\n)?"),
    ) {
        let lines = values.iter().enumerate().map(|(n, value)| {
            format!("{lead}s3.k{n}_DOMAINS{equals}a.test {end}{lead}s3.k{n}{equals}'{value}'{end}")
        });
        let expected = values.iter().enumerate().map(|(n, value)| (format!("s3.k{n}"), value.clone(), "a.test".into()));
        prop_assert_eq!(read(&(start + &lines.collect::<String>())), Ok(expected.collect()));
    }

    #[test]
    fn any_text_is_read_or_blamed_on_a_line_that_it_has(text in "(A|_DOMAINS|=|[\"'#\\\\ é\n]|export){0,30}") {
        let lines = 1..=text.split('\n').count();
        prop_assert!(read(&text).err().unwrap_or_default().iter().all(|problem| lines.contains(&problem.line)));
    }
}
