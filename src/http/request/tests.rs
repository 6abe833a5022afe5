use proptest::prelude::*;

use super::*;
use crate::http::testing::{cases, check_headers, fields, head, lines, pairs};
use crate::secrets::testing::{fixture, keyring, mask_of, secret};
use crate::testing::seeded;

const API: &str = "https://api.example.test";
const VALUE: &str = "ghp_not.a.real.token";

/// `MASK` stands for the mask of the fixture's `API_TOKEN`.
fn request(method: &str, url: &str, headers: &str) -> Request {
    let masked = |text: &str| text.replace("MASK", &mask_of(&fixture(), "API_TOKEN"));
    Request::raw(method, &masked(url), pairs(&masked(headers))).unwrap()
}

fn redirected(mut request: Request, status: u16, location: &str) -> Request {
    assert_eq!(request.follow(&head(status, &format!("location: {location}")), &fixture()), Ok(true));
    request
}

fn sent(request: &Request) -> String {
    lines(&request.hop(&fixture()).unwrap().headers).replace(VALUE, "VALUE")
}

#[test]
fn disguised_headers_agree_with_the_vectors() {
    for case in cases("requestHeaderDecoding") {
        let request = Request::standard("GET", API, fields(&case["wire"])).unwrap();
        check_headers(&request.hop(&fixture()).unwrap().headers, &case["decoded"]);
    }
}

#[test]
fn signatures_agree_with_the_vectors() {
    for case in cases("hmacSign") {
        let text = |field: &str| case[field].as_str().unwrap();
        let request =
            request("POST", &format!("https://{}", text("hostname")), &format!("X-Slicc-Hmac-Sign: {}", text("spec")));
        let mut hop = request.hop(&fixture()).unwrap();
        match request.signature(&fixture(), &mut hop, case["nowMs"].as_f64().unwrap()) {
            Ok(signature) => {
                if let Some(mut signature) = signature {
                    text("body").as_bytes().chunks(2).for_each(|piece| signature.update(piece));
                    signature.add_to(&mut hop.headers);
                }
                assert!(case["forbidden"].is_null());
                check_headers(&hop.headers, &case["addedHeaders"]);
            }
            Err(Failure::Forbidden(forbidden)) => assert_eq!(forbidden.name, case["forbidden"]["secretName"]),
            Err(other) => panic!("{other}"),
        }
    }
}

#[test]
fn only_standard_mode_makes_up_an_origin_and_it_follows_the_hop() {
    let standard = Request::standard("GET", "https://a.test:8443/x", Vec::new()).unwrap();
    assert_eq!(sent(&standard), "Origin: https://a.test:8443");
    assert_eq!(sent(&redirected(standard, 302, "//b.test")), "Origin: https://b.test");
    assert_eq!(sent(&request("GET", API, "X-Proxy-Cookie: a")), "X-Proxy-Cookie: a");
}

#[test]
fn repeats_are_joined_and_the_connections_headers_removed() {
    let written =
        "Cookie: a|Accept: x|cookie: b|ACCEPT:  y |Connection: X-Hop|x-hop: 1|Host: b.test|Accept-Encoding: lz4";
    assert_eq!(sent(&request("GET", API, written)), "Cookie: a; b|Accept: x, y");
}

#[test]
fn a_login_moves_from_the_url_to_a_header() {
    let with_login = request("GET", "https://ann:p%40ss@a.test/x?#part", "");
    assert_eq!(sent(&with_login), "Authorization: Basic YW5uOnBAc3M=");
    assert_eq!(with_login.hop(&fixture()).unwrap().url(), "https://a.test/x?");
    let same_host = redirected(with_login, 302, "https://a.test/y");
    assert_eq!(sent(&same_host), "Authorization: Basic YW5uOnBAc3M=");
    assert_eq!(sent(&redirected(same_host, 302, "https://b.test")), "");
    assert_eq!(sent(&request("GET", "https://ann:pw@a.test", "authorization: own")), "authorization: own");
}

#[test]
fn a_secret_for_another_host_fails_the_first_hop() {
    for request in [request("GET", "https://b.test", "x-key: MASK"), request("GET", "https://MASK@b.test", "")] {
        std::assert_matches!(request.hop(&fixture()).map(drop), Err(Failure::Forbidden(_)));
    }
}

#[test]
fn each_hop_gets_what_is_meant_for_it() {
    let after = |location| {
        sent(&redirected(request("GET", API, "Cookie: c|Authorization: a|x-key: MASK|x-plain: p"), 307, location))
    };
    assert_eq!(after("/next"), "Cookie: c|Authorization: a|x-key: VALUE|x-plain: p");
    assert_eq!(after("https://api.example.test:8443"), "x-key: VALUE|x-plain: p");
    assert_eq!(after("http://api.example.test"), "x-plain: p");
    assert_eq!(after("https://sub.api.example.test"), "x-plain: p");
    assert_eq!(sent(&redirected(request("GET", "http://a.test", "Cookie: c"), 301, "https://a.test")), "Cookie: c");
}

#[test]
fn another_host_gets_no_signature() {
    let request = redirected(request("POST", API, "x-slicc-hmac-sign: API_TOKEN:x-signature"), 307, "https://b.test");
    assert!(request.signature(&fixture(), &mut request.hop(&fixture()).unwrap(), 0.0).unwrap().is_none());
}

#[test]
fn a_value_that_a_server_puts_in_a_location_stays_on_its_hosts() {
    let query_at =
        |host| redirected(request("GET", API, ""), 302, &format!("https://{host}/?{VALUE}")).address().query.clone();
    assert_eq!(query_at("api.example.test"), VALUE);
    assert_eq!(query_at("b.test"), mask_of(&fixture(), "API_TOKEN"));
}

#[test]
fn redirects_change_the_method_as_browsers_do() {
    for (method, status, expected) in [
        ("post", 301, "GET"),
        ("POST", 302, "GET"),
        ("PUT", 302, "PUT"),
        ("PUT", 303, "GET"),
        ("HEAD", 303, "HEAD"),
        ("POST", 307, "POST"),
        ("PATCH", 308, "PATCH"),
    ] {
        let request = redirected(request(method, API, "Content-Type: a/b"), status, "/");
        let is_changed = expected == "GET";
        assert_eq!(
            (request.method(), request.has_lost_body(), sent(&request).is_empty()),
            (expected, is_changed, is_changed)
        );
    }
}

#[test]
fn a_loop_or_another_scheme_ends_with_an_error() {
    let mut looping = (0..MAX_REDIRECTS).fold(request("GET", API, ""), |request, _| redirected(request, 302, "/"));
    assert!(looping.follow(&head(302, "location: /"), &fixture()).is_err());
    assert_eq!(looping.follow(&head(302, ""), &fixture()), Ok(false));
    assert!(request("GET", API, "").follow(&head(302, "location: file:///a"), &fixture()).is_err());
}

#[test]
fn what_cannot_be_sent_is_refused() {
    for (method, url, headers) in [
        ("GET", "file:///a", ""),
        ("GET", "/relative", ""),
        ("", API, ""),
        ("GET /", API, ""),
        ("trace", API, ""),
        ("GET", API, "a b: c"),
        ("GET", API, "cookie: a\r\nx-more: b"),
        ("GET", API, "x-slicc-hmac-sign: PIN:a b"),
    ] {
        assert!(
            matches!(Request::raw(method, url, pairs(headers)), Err(Failure::Invalid(_))),
            "{method} {url} {headers}"
        );
    }
}

#[test]
fn a_secret_cannot_break_its_header() {
    let keyring = keyring([secret("KEY", "fake\nvalue", "*")]);
    let request = request("GET", API, &format!("cookie: {}", mask_of(&keyring, "KEY")));
    assert!(request.hop(&keyring).is_err_and(|failure| !failure.to_string().contains("fake")));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_chain_of_redirects_carries_a_credential_astray(
        chain in prop::collection::vec(
            (prop::sample::select(&[301, 302, 303, 307, 308][..]), "/a|(https?:)?//(api\\.example|x\\.api\\.example|b)\\.test(:444)?"),
            1..8,
        ),
    ) {
        let mut request = request("POST", "https://ann:MASK@api.example.test", "Cookie: c|x-key: MASK");
        for (status, location) in chain {
            request = redirected(request, status, &location);
            let Hop { address, headers, .. } = request.hop(&fixture()).unwrap();
            let is_home = address.scheme == "https" && address.host == "api.example.test";
            prop_assert_eq!(headers.get("x-key"), is_home.then_some(VALUE));
            prop_assert_eq!(headers.get("cookie").is_some(), address.origin == API);
            prop_assert_eq!(headers.get("authorization").is_some(), address.origin == API);
        }
    }

    #[test]
    fn any_headers_are_refused_or_fit_for_the_wire(
        written in prop::collection::vec(("(X-Proxy-)?(?s:[a-c :é\n]{0,3}|Cookie|Proxy-é)", "[a é\r\n\0,]{0,3}"), 0..3),
    ) {
        if let Ok(request) = Request::standard("GET", API, written) {
            let headers = request.hop(&fixture()).unwrap().headers;
            for (name, value) in headers.iter() {
                prop_assert!(name.bytes().all(|byte| byte.is_ascii_graphic() && byte != b':'));
                prop_assert!(!value.contains(char::is_control));
                prop_assert_eq!(headers.all(name).count(), 1);
            }
        }
    }
}
