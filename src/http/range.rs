//! Byte ranges from a host that may hold a secret.
//!
//! A value that is cut by a range's edge cannot be recognised, so it could be read a few bytes at a time. We therefore
//! ask for a margin on both sides, scrub across it, and pass on only what was asked for.

use super::Failure;
use super::headers::has_prefix;
use super::request::Hop;
use super::response::Head;
use crate::secrets::{Keyring, StreamScrubber};

/// What the agent asked for, before the margins were added.
pub struct Wanted {
    span: Option<Span>,
    /// Zero if nothing needs guarding.
    margin: u64,
}

#[derive(Clone, Copy)]
enum Span {
    /// The first and the last byte.
    Between(u64, u64),
    Last(u64),
}

/// Which bytes of a body are passed on.
pub struct Window {
    /// These two count down as the body arrives.
    before: u64,
    within: u64,
    /// How many bytes from within the window the scrubber has yet to release.
    owed: usize,
    ends_with_file: bool,
}

impl Wanted {
    /// Adds the margins to the hop's `Range`. With a method other than GET, that header may say where to write.
    pub fn widen(hop: &mut Hop, keyring: &Keyring) -> Self {
        let margin = if hop.method == "HEAD" { 0 } else { keyring.scrubbing_reach(&hop.address) as u64 };
        let span = hop.headers.get("range").filter(|_| margin > 0 && hop.method == "GET").and_then(Span::parse);
        if let Some(span) = span {
            let number = |number: u64| if number == u64::MAX { String::new() } else { number.to_string() };
            let (first, last) = match span {
                Span::Between(first, last) => (first.saturating_sub(margin), last),
                Span::Last(count) => (u64::MAX, count),
            };
            hop.headers.set("Range", &format!("bytes={}-{}", number(first), number(last.saturating_add(margin))));
        }
        Self { span, margin }
    }

    /// Makes `head` answer what was asked. `None` if all of the body is passed on.
    pub fn narrow(&self, head: &mut Head) -> Result<Option<Window>, Failure> {
        let header = |name| head.headers.get(name).unwrap_or_default();
        // Some APIs answer 206 for a page of records, which cuts no value.
        let is_in_bytes =
            has_prefix(header("content-range"), "bytes") || has_prefix(header("content-type"), "multipart/byteranges");
        if self.margin == 0 || head.status != 206 || !is_in_bytes {
            return Ok(None);
        }
        let unfit = || Failure::invalid("from a secret's domain, ask for one byte range at a time, with GET and Range");
        let (served, size) = header("content-range").split_once('/').ok_or_else(unfit)?;
        let Some(Span::Between(start, end)) = Span::parse(served) else { return Err(unfit()) };
        let (size, after) = (size.to_owned(), end.saturating_add(1));
        let ends_with_file = size.parse() == Ok(after);
        let (first, last) = match self.span {
            Some(Span::Between(first, last)) => (first, last),
            Some(Span::Last(count)) => (after.saturating_sub(count), end),
            None if ends_with_file => (start, end),
            None => return Err(unfit()),
        };
        // A server may send less than it was asked for.
        let stop = last.saturating_add(1).min(if ends_with_file { after } else { after.saturating_sub(self.margin) });
        let within = stop.saturating_sub(first);
        if start > first.saturating_sub(self.margin) || (within == 0 && !ends_with_file) {
            return Err(unfit());
        }
        let shown = if within == 0 {
            (head.status, head.reason) = (416, "Range Not Satisfiable".into());
            "*".into()
        } else {
            format!("{first}-{}", stop - 1)
        };
        head.headers.set("Content-Range", &format!("bytes {shown}/{size}"));
        head.headers.set("Content-Length", &within.to_string());
        Ok(Some(Window { before: first - start, within, owed: 0, ends_with_file }))
    }
}

impl Span {
    /// Reads one range, as `Range` or `Content-Range` writes it (RFC 9110, 14).
    fn parse(text: &str) -> Option<Self> {
        match text.get("bytes=".len()..).filter(|_| has_prefix(text, "bytes"))?.split_once('-')? {
            ("", count) => count.parse().ok().map(Self::Last),
            (first, last) => {
                let (first, last) = (first.parse().ok()?, if last.is_empty() { u64::MAX } else { last.parse().ok()? });
                (first <= last).then_some(Self::Between(first, last))
            }
        }
    }
}

impl Window {
    /// What can be passed on of the next `piece` of the body.
    pub fn push(&mut self, scrubber: &mut StreamScrubber, mut piece: &[u8]) -> Vec<u8> {
        let mut take = |left: &mut u64| {
            let taken;
            (taken, piece) = piece.split_at((*left).min(piece.len() as u64) as usize);
            *left -= taken.len() as u64;
            taken
        };
        let (before, within) = (take(&mut self.before), take(&mut self.within));
        if !before.is_empty() {
            scrubber.skip(before);
        }
        let mut passed = scrubber.push(within).into_owned();
        if !within.is_empty() {
            self.owed = scrubber.held();
        }
        passed.extend_from_slice(self.settle(&scrubber.push(piece)));
        passed
    }

    /// Unless the file ends here, what the scrubber still holds may be most of a value.
    pub fn finish(&mut self, scrubber: &mut StreamScrubber) -> Vec<u8> {
        if self.ends_with_file { self.settle(&scrubber.finish()).to_vec() } else { Vec::new() }
    }

    fn settle<'a>(&mut self, released: &'a [u8]) -> &'a [u8] {
        let due = &released[..self.owed.min(released.len())];
        self.owed -= due.len();
        due
    }
}

#[cfg(test)]
mod tests;
