//! Headers written as `name: value|name: value`, and the vectors.

use serde_json::Value;

use super::headers::Headers;
use super::response::Head;

pub fn pairs(lines: &str) -> Vec<(String, String)> {
    lines.split('|').filter_map(|line| line.split_once(": ")).map(|(name, value)| (name.into(), value.into())).collect()
}

pub fn lines(headers: &Headers) -> String {
    headers.iter().map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join("|")
}

pub fn head(status: u16, lines: &str) -> Head {
    Head { status, reason: String::new(), headers: Headers(pairs(lines)) }
}

pub fn cases(subject: &str) -> Vec<Value> {
    let vectors: Value = serde_json::from_str(include_str!("../../tests/vectors/http.json")).unwrap();
    vectors[subject].as_array().filter(|cases| !cases.is_empty()).unwrap().clone()
}

/// The fields of a JSON object of strings. Anything else has none.
pub fn fields(object: &Value) -> Vec<(String, String)> {
    let fields = object.as_object().into_iter().flatten();
    fields.map(|(name, value)| (name.clone(), value.as_str().unwrap().into())).collect()
}

/// Checks that `headers` are exactly those of a JSON object, in any order and with names in any case.
#[track_caller]
pub fn check_headers(headers: &Headers, expected: &Value) {
    let expected = fields(expected);
    assert_eq!(headers.0.len(), expected.len(), "{}", lines(headers));
    for (name, value) in &expected {
        assert_eq!(headers.get(name), Some(value.as_str()), "{name}");
    }
}
