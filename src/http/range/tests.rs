use proptest::prelude::*;

use super::*;
use crate::http::request::Request;
use crate::http::testing::{head, lines, pairs};
use crate::secrets::testing::{keyring, mask_of, user_secret};
use crate::testing::seeded;

const VALUE: &str = "SECRET/VALUE";

fn guarded() -> Keyring {
    keyring([user_secret("A", VALUE, "own.test")])
}

fn ask(method: &str, host: &str, range: &str) -> (Hop, Wanted) {
    let request = Request::raw(method, &format!("https://{host}"), pairs(&format!("range: {range}"))).unwrap();
    let mut hop = request.hop(&guarded()).unwrap();
    let wanted = Wanted::widen(&mut hop, &guarded());
    (hop, wanted)
}

/// From a server that sends at most `cap` bytes of `file`, in chunks of `chunk_size`.
fn download(file: &str, range: &str, cap: u64, chunk_size: usize) -> (Head, String) {
    let (hop, wanted) = ask("GET", "own.test", range);
    let size = file.len() as u64;
    let (first, last) = match Span::parse(hop.headers.get("range").unwrap()).unwrap() {
        Span::Between(first, last) => (first, last.min(size - 1).min(first + cap - 1)),
        Span::Last(count) => (size.saturating_sub(count), size - 1),
    };
    let mut head = head(206, &format!("content-range: bytes {first}-{last}/{size}"));
    let mut window = wanted.narrow(&mut head).unwrap().unwrap();
    let mut scrubber = guarded().stream_scrubber(&hop.address);
    let chunks = file.as_bytes()[first as usize..=last as usize].chunks(chunk_size);
    let mut body: Vec<u8> = chunks.flat_map(|chunk| window.push(&mut scrubber, chunk)).collect();
    body.extend(window.finish(&mut scrubber));
    (head, String::from_utf8(body).unwrap())
}

#[test]
fn the_head_answers_what_was_asked() {
    let file = "0123456789".repeat(100);
    for (range, cap, status, shown, length) in [
        ("bytes=500-502", 1000, 206, "500-502", 3),
        ("bytes=995-", 1000, 206, "995-999", 5),
        ("bytes=-4", 1000, 206, "996-999", 4),
        ("bytes=-4000", 1000, 206, "0-999", 1000),
        ("bytes=0-", 196, 206, "0-99", 100),
        ("bytes=1000-", 1000, 416, "*", 0),
    ] {
        let (head, body) = download(&file, range, cap, 7);
        assert_eq!((head.status, body.len()), (status, length), "{range}");
        assert_eq!(lines(&head.headers), format!("Content-Range: bytes {shown}/1000|Content-Length: {length}"));
    }
}

#[test]
fn only_a_read_from_a_secrets_own_host_is_widened() {
    for (method, host, range) in
        [("GET", "other.test", "bytes=1-2"), ("PUT", "own.test", "bytes=1-2"), ("GET", "own.test", "items=1-2")]
    {
        assert_eq!(ask(method, host, range).0.headers.get("range"), Some(range));
    }
}

#[test]
fn bytes_that_come_without_margins_are_refused() {
    for (method, range, answer, is_refused) in [
        ("POST", "bytes=1-2", "content-range: bytes 1-2/900", true),
        ("GET", "bytes=1-2,4-5", "content-type: multipart/byteranges; boundary=x", true),
        ("GET", "bytes= 1-2", "content-range: bytes 1-2/900", true),
        ("GET", "bytes=500-600", "content-range: bytes 500-899/900", true),
        ("POST", "bytes=0-", "content-range: bytes 0-899/900", false),
        ("HEAD", "bytes=1-2", "content-range: bytes 1-2/900", false),
        ("GET", "0-9", "content-range: 0-9/900", false),
    ] {
        let outcome = ask(method, "own.test", range).1.narrow(&mut head(206, answer));
        assert_eq!(outcome.is_err(), is_refused, "{method} {range}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_range_is_a_slice_of_the_scrubbed_file(
        parts in prop::collection::vec((0..20usize, "[xy]{0,40}"), 20..30),
        (first, length, chunk_size) in (0..200usize, 1..60usize, 1..90usize),
    ) {
        let file: String = parts.iter().map(|(kept, filler)| [&VALUE[..VALUE.len().min(*kept)], filler].concat()).collect();
        let scrubbed = file.replace(VALUE, &mask_of(&guarded(), "A"));
        let (_, body) = download(&file, &format!("bytes={first}-{}", first + length - 1), 5000, chunk_size);
        prop_assert_eq!(body, &scrubbed[first..file.len().min(first + length)]);
    }

    #[test]
    fn no_range_shows_part_of_a_form_that_shrinks((first, length) in (0..400usize, 1..400usize)) {
        let (_, body) = download(&"SECRET%2FVALUE".repeat(80), &format!("bytes={first}-{}", first + length), 5000, 50);
        prop_assert!(!body.contains(char::is_uppercase), "{body}");
    }
}
