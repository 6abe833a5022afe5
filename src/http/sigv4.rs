//! AWS Signature Version 4 in the `Authorization` header, with S3's rule that a path is encoded once.

use std::collections::BinaryHeap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};

use super::headers::Headers;
use super::hex;
use super::signing::mac;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const RESERVED_IN_PATH: &AsciiSet = &RESERVED.remove(b'/');

pub struct Signer<'a> {
    pub key_id: &'a str,
    pub secret_key: &'a str,
    pub region: &'a str,
    pub service: &'a str,
    /// As in `x-amz-date`: `20150830T123600Z`.
    pub time: &'a str,
}

pub struct Message<'a> {
    pub method: &'a str,
    /// From [`encode_path`].
    pub path: &'a str,
    /// From [`encode_query`].
    pub query: &'a str,
    /// All of these are signed. No name repeats.
    pub headers: &'a Headers,
    pub body_hash: &'a str,
}

impl Signer<'_> {
    pub fn authorization(&self, message: &Message) -> String {
        let Self { key_id, secret_key, region, service, time } = self;
        let Message { method, path, query, headers, body_hash } = message;
        let headers =
            sorted(headers.iter().map(|(name, value)| (name.to_ascii_lowercase(), squeezed(value))).collect());
        let names = headers.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(";");
        let lines: String = headers.iter().map(|(name, value)| format!("{name}:{value}\n")).collect();
        let canonical = format!("{method}\n{path}\n{query}\n{lines}\n{names}\n{body_hash}");

        let day = time.split('T').next().unwrap_or_default();
        let scope = format!("{day}/{region}/{service}/aws4_request");
        let to_sign = format!("AWS4-HMAC-SHA256\n{time}\n{scope}\n{}", hex(&Sha256::digest(canonical)));
        let signature = [day, region, service, "aws4_request", &to_sign]
            .iter()
            .fold(format!("AWS4{secret_key}").into_bytes(), |key, step| mac(&key, step.as_bytes()));
        format!("AWS4-HMAC-SHA256 Credential={key_id}/{scope}, SignedHeaders={names}, Signature={}", hex(&signature))
    }
}

pub fn encode_path(path: &str) -> String {
    utf8_percent_encode(path, RESERVED_IN_PATH).to_string()
}

/// The canonical query. It is also what we send, so that the server has nothing to read differently.
pub fn encode_query(pairs: &[(String, String)]) -> String {
    let encode = |text| utf8_percent_encode(text, RESERVED).to_string();
    let pairs = sorted(pairs.iter().map(|(name, value)| (encode(name), encode(value))).collect());
    pairs.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("&")
}

/// A heap sort is a fraction of the code of `sort`.
fn sorted(pairs: Vec<(String, String)>) -> Vec<(String, String)> {
    BinaryHeap::from(pairs).into_sorted_vec()
}

fn squeezed(value: &str) -> String {
    value.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn agrees_with_the_aws_test_suite() {
        let suite: Value = serde_json::from_str(include_str!("../../tests/vectors/aws-sigv4.json")).unwrap();
        let shared = |name: &str| suite[name].as_str().unwrap();
        let signer = Signer {
            key_id: shared("keyId"),
            secret_key: shared("secretKey"),
            region: shared("region"),
            service: shared("service"),
            time: shared("time"),
        };
        let cases = suite["cases"].as_array().unwrap();
        assert!(cases.len() >= 25);
        for case in cases {
            let text = |name: &str| case[name].as_str().unwrap();
            let pairs = |name: &str| serde_json::from_value::<Vec<(String, String)>>(case[name].clone()).unwrap();
            let message = Message {
                method: text("method"),
                path: &encode_path(text("path")),
                query: &encode_query(&pairs("query")),
                headers: &Headers(pairs("headers")),
                body_hash: &hex(&Sha256::digest(text("body"))),
            };
            assert_eq!(signer.authorization(&message), text("authorization"), "{}", text("name"));
        }
    }
}
