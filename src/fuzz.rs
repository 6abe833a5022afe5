//! No text from outside makes a parser panic, and what a parser accepts is fit for what follows.

use std::rc::Rc;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::address::Address;
use crate::cdp::guard::{Access, Guard};
use crate::handoff::discovery::linked_catalog;
use crate::handoff::{Handoff, link};
use crate::http::headers::{Headers, byte_string};
use crate::http::mount::{da_request, s3_hop};
use crate::http::reach::Zone;
use crate::http::request::{Hop, Request};
use crate::http::response::Head;
use crate::http::testing::pairs;
use crate::leader::Site;
use crate::protocol::mount::{DaTarget, Envelope, S3Target};
use crate::secrets::testing::{fixture, keyring, mask_of, secret};
use crate::secrets::{domain, env, s3};
use crate::settings::{Settings, is_within, site_from_typed};
use crate::testing::seeded;
use crate::view::choices::{leader_from_typed, site_of_page};

const API: &str = "https://api.example.test/";
const URLS: &[&str] = &[
    "https://ann:MASK@api.example.test:444/a/../b?c=d&e#f",
    "https://www.app.test/?slicc=leader&ext=ours",
    "view-source:blob:https://my.bank.test./1",
    "http://[::ffff:10.0.0.1]:80/%2e",
    "//bücher.test/a",
];
const HOSTS: &[&str] =
    &["*.Example.test, https://b.test:8443/a; *", ".my.bank.test.", "[::1]", "bücher.test", "0x7f.1"];
const ENV_FILES: &[&str] = &[
    "\u{feff}# note\r\nexport A=\"fake\\n\\\"value\" # note\r\nA_DOMAINS=*.a.test, b.test\r\n",
    "B='fake\nvalue'\nB_DOMAINS=b.test\ns3.p.endpoint=https://s3.test\ns3.p.secret_access_key=fake-secret",
];
const LINKS: &[&str] = &[
    "<>; rel=\"https://www.sliccy.ai/rel/handoff\"; title*=UTF-8'en'%E2%82%AC, </c.json>; rel=ai-catalog",
    "<https://github.com/a/b>; rel=\"https://www.sliccy.ai/rel/upskill\"; branch=main; path=\"a\\\"/SKILL.md\"",
];
const REQUEST_HEADERS: &[&str] = &[
    "X-Proxy-Cookie: a=MASK|Authorization: Bearer MASK|Connection: x-a, close|x-a: 1",
    "Authorization: Basic YTpi|Range: bytes=0-|x-slicc-hmac-sign: API_TOKEN:x-signature:x-time",
];
const RESPONSE_HEADERS: &[&str] = &[
    "content-type: text/html; charset=utf-8|content-encoding: gzip, br|content-length: 4294967295",
    "set-cookie: a=ghp_not.a.real.token|set-cookie: b|connection: link|www-authenticate: Basic",
];

/// Any text at all, or, more often, one of `samples` with up to three small injuries.
fn near(samples: &'static [&'static str]) -> impl Strategy<Value = String> {
    let injury = (any::<Index>(), 0..4usize, "[ -~]?|[\"'\\\\%:/.,;=*#@\\[\\]\0\t\r\n\u{a0}éİ😀]{1,2}");
    let injured = (select(samples), prop::collection::vec(injury, 0..4)).prop_map(|(sample, injuries)| {
        let mut text: Vec<char> = sample.chars().collect();
        for (place, cut, patch) in injuries {
            let start = place.index(text.len() + 1);
            text.splice(start..text.len().min(start + cut), patch.chars());
        }
        String::from_iter(text)
    });
    prop_oneof![1 => "(?s).{0,40}", 5 => injured]
}

fn is_fit_for_the_wire(hop: &Hop) -> bool {
    let is_fit =
        |(name, value): (&str, &str)| !name.contains([':', ' ', '\r', '\n']) && !value.contains(['\0', '\r', '\n']);
    Address::parse(&hop.url()).is_some_and(|address| address.is_web()) && hop.headers.iter().all(is_fit)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn env_files(text in near(ENV_FILES)) {
        match env::parse(&text) {
            Ok(drafts) => prop_assert!(drafts.iter().all(|draft| draft.check().is_ok())),
            Err(problems) => prop_assert!(!problems.is_empty()),
        }
    }

    #[test]
    fn domains(typed in near(HOSTS), host in near(HOSTS)) {
        domain::matches(&typed, &host);
        Zone::of(&host);
        if let Ok(patterns) = domain::parse_list(&typed) {
            prop_assert_eq!(domain::parse_list(&patterns.join(",")), Ok(patterns));
        }
    }

    #[test]
    fn typed_sites_and_leaders(typed in prop_oneof![near(HOSTS), near(URLS)]) {
        if let Some(site) = site_from_typed(&typed) {
            prop_assert_eq!(site_from_typed(&site), Some(site));
        }
        if let Some(site) = site_of_page(&typed) {
            prop_assert!(is_within(&Address::parse(&typed).unwrap().host, &site));
        }
        if let Ok(origin) = leader_from_typed(&typed) {
            prop_assert_eq!(leader_from_typed(&origin), Ok(origin));
        }
    }

    #[test]
    fn urls_in_guards(url in prop_oneof![near(URLS), near(HOSTS)]) {
        let site = Site { origin: "https://www.app.test".into(), extension_id: "ours".into() };
        let settings = Rc::new(Settings { blocked: vec!["my.bank.test".into()], ..Settings::default() });
        let guard = Guard { site, settings };
        let _ = (guard.origin(&url), guard.storage(&url), guard.cookie(&url), guard.site.page_at(&url));
        let veil = guard.veil(&url);
        if Address::parse(&url).is_some_and(|address| address.is_web()) {
            prop_assert_eq!(guard.page(&url) == Access::Open, veil.is_none());
        }
    }

    #[test]
    fn link_headers(value in near(LINKS)) {
        let page = Address::parse(API).unwrap();
        let links = link::parse(std::slice::from_ref(&value));
        prop_assert!(links.len() <= value.matches('<').count());
        linked_catalog(&links, &page);
        Handoff::find(&links, &page).map(|handoff| (handoff.notice(&page), handoff.envelope(&page, None)));
    }

    #[test]
    fn requests(method in near(&["POST"]), url in near(URLS), headers in near(REQUEST_HEADERS)) {
        let keyring = fixture();
        let mask = mask_of(&keyring, "API_TOKEN");
        let (url, headers) = (url.replace("MASK", &mask), pairs(&headers.replace("MASK", &mask)));
        let requests =
            [Request::raw(&method, API, vec![]), Request::raw("GET", &url, vec![]), Request::standard("GET", API, headers)];
        for request in requests.iter().flatten() {
            if let Ok(mut hop) = request.hop(&keyring) {
                if let Ok(Some(signature)) = request.signature(&keyring, &mut hop, 0.0) {
                    signature.add_to(&mut hop.headers);
                }
                prop_assert!(is_fit_for_the_wire(&hop));
            }
        }
    }

    #[test]
    fn responses_and_redirects(status in select(&[200, 204, 302, 307][..]), location in near(URLS), lines in near(RESPONSE_HEADERS)) {
        let keyring = fixture();
        let mut headers = Headers(pairs(&byte_string(lines.as_bytes())));
        headers.set("location", &byte_string(location.as_bytes()));
        let head = Head { status, reason: String::new(), headers };
        head.body_size();
        if let Ok(shown) = head.for_client(&keyring).and_then(|head| head.decoded("GET")) {
            let shown = shown.for_raw_mode("GET").joined_headers();
            prop_assert!(shown.iter().all(|(_, value)| !value.contains("ghp_not.a.real.token")));
        }
        let mut request = Request::standard("POST", API, vec![]).unwrap();
        if request.follow(&head, &keyring).is_ok() {
            prop_assert!(request.hop(&keyring).ok().is_none_or(|hop| is_fit_for_the_wire(&hop)));
        }
    }

    #[test]
    fn mount_envelopes(
        endpoint in near(&["https://s3.test:9000/base/"]),
        region in near(&["eu-west-1"]),
        bucket in near(&["bucket"]),
        path in near(&["/source/a b/../é?.html"]),
        fields in near(&["prefix: a/b|Content-Type: text/html"]),
    ) {
        let envelope = || Envelope { method: "PUT".into(), query: pairs(&fields), headers: pairs(&fields) };
        let profile =
            [(s3::ACCESS_KEY_ID, "FAKEKEYID"), (s3::SECRET_ACCESS_KEY, "fake-secret"), (s3::ENDPOINT, &endpoint), (s3::REGION, &region)];
        let keyring = keyring(profile.map(|(field, value)| secret(&s3::name("p", field), value, "none.test")));
        let target = S3Target { profile: "p".into(), bucket, key: Some(path.clone()) };
        if let Ok(hop) = s3_hop(envelope(), &target, &[], "2027-01-02T03:04:05.678Z", &keyring) {
            prop_assert!(is_fit_for_the_wire(&hop));
        }
        if let Ok(request) = da_request(envelope(), &DaTarget { ims_token: region, path, origin: None }) {
            prop_assert_eq!(request.address().host.as_str(), "admin.da.live");
            prop_assert!(request.hop(&keyring).ok().is_none_or(|hop| is_fit_for_the_wire(&hop)));
        }
    }
}
