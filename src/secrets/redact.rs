//! In an exported transcript, values and masks alike become numbered markers.

use std::fmt::Write;

use super::matcher::{Matcher, Pattern};
use super::{Keyring, Owner};

pub struct Redactor {
    /// By owner as for scrubbing, then the short values, which must not break up a longer one.
    layers: Vec<Matcher>,
    /// Each secret's place among the masked entries, from 1.
    numbers: Vec<usize>,
    pub redactions: u32,
}

impl Redactor {
    pub fn new(keyring: &Keyring) -> Self {
        let secrets = keyring.vault().secrets();
        let pattern = |secret, text: &str| Pattern { text: text.into(), secret, replacement: String::new() };
        let mut layers = Vec::new();
        for owner in Owner::MOST_GUARDED_FIRST {
            let mut patterns = keyring.value_patterns(owner);
            for index in (0..secrets.len()).filter(|&index| secrets[index].owner == owner) {
                patterns.extend(keyring.mask(index).map(|mask| pattern(index, mask)));
            }
            layers.push(Matcher::new(patterns));
        }
        let short =
            secrets.iter().enumerate().filter(|(_, secret)| !secret.is_scrubbed() && secret.setting().is_none());
        layers.push(Matcher::new(short.map(|(index, secret)| pattern(index, &secret.value)).collect()));

        let listed: Vec<&str> = keyring.listed().map(|index| secrets[index].name.as_str()).collect();
        let numbers = secrets.iter().map(|secret| 1 + listed.iter().take_while(|name| **name != secret.name).count());
        Self { layers, numbers: numbers.collect(), redactions: 0 }
    }

    pub fn redact(&mut self, text: &str) -> String {
        let mut redacted = String::with_capacity(text.len());
        self.redactions += self.write(&self.layers, text, &mut redacted);
        redacted
    }

    /// Each layer sees only the text between the markers of those before it. Gives the number of markers.
    fn write(&self, layers: &[Matcher], text: &str, out: &mut String) -> u32 {
        let Some((matcher, later)) = layers.split_first() else {
            out.push_str(text);
            return 0;
        };
        let (mut done, mut markers, mut previous) = (0, 0, None);
        for found in matcher.find(text.as_bytes()) {
            let (start, secret) = (found.start as usize, matcher.pattern(&found).secret);
            if start >= done || previous != Some(secret) {
                markers += 1 + self.write(later, &text[done..start.max(done)], out);
                write!(out, "⟦REDACTED:known-secret:k{}⟧", self.numbers[secret]).expect("a string takes any text");
            }
            (done, previous) = (found.end, Some(secret));
        }
        markers + self.write(later, &text[done..], out)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{cases, fixture, keyring, secret, user_secret};
    use super::*;

    #[test]
    fn redaction_agrees_with_the_vectors() {
        for case in cases("exportRedaction") {
            let mut redactor = Redactor::new(&fixture());
            let texts = case["texts"].as_array().unwrap().iter();
            let texts: Vec<_> = texts.map(|text| redactor.redact(text.as_str().unwrap())).collect();
            assert_eq!(serde_json::json!({ "texts": texts, "redactionCount": redactor.redactions }), case["result"]);
        }
    }

    #[test]
    fn nothing_of_a_value_is_left_and_markers_stay_whole() {
        let keyring = keyring([
            secret("INNER", "fake-inner", "*"),
            secret("OUTER", "fake-inner-and-12", "*"),
            secret("NEXT", "and-12-goes/on", "*"),
            user_secret("PIN", "12", "*"),
            secret("WORD", "known", "*"),
            secret("s3.a.path_style", "true", "*"),
        ]);
        for (text, expected) in [
            ("fake-inner-and-12", "<2>"),
            ("fake-inner-and-12-goes/on", "<2><3>"),
            ("é and-12-goes%2Fon 12 known true", "é <3> <4> <5> true"),
        ] {
            let expected = expected.replace('<', "⟦REDACTED:known-secret:k").replace('>', "⟧");
            assert_eq!(Redactor::new(&keyring).redact(text), expected);
        }
    }
}
