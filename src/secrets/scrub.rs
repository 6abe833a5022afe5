//! Values become masks on the way to the agent. Whole texts and streams take the same path.

use std::borrow::Cow;
use std::rc::Rc;

use super::Keyring;
use super::forms::MAX_GROWTH;
use super::matcher::{Match, Matcher, State};
use crate::address::Address;

impl Keyring {
    pub fn scrub_text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !self.holds_value(text.as_bytes()) {
            return Cow::Borrowed(text);
        }
        let scrubbed = self.patient_scrubber().pass(text.as_bytes(), true).into_owned();
        // Whole characters are swapped for ASCII, so nothing is lost here.
        Cow::Owned(String::from_utf8_lossy_owned(scrubbed))
    }

    /// For a response from `source`. Only what could begin one of that host's own secrets waits for the next chunk: to
    /// any other host, a delay would confirm a guess at a value's first bytes.
    pub fn stream_scrubber(&self, source: &Address) -> StreamScrubber {
        self.scrubber(self.vault().secrets().iter().map(|secret| secret.belongs_on(&source.host)).collect())
    }

    /// How far a stream from `source` must be read past a byte to know whether it is part of that host's secrets.
    pub fn scrubbing_reach(&self, source: &Address) -> usize {
        let own =
            self.vault().secrets().iter().filter(|secret| secret.is_scrubbed() && secret.belongs_on(&source.host));
        own.map(|secret| secret.value.len() * MAX_GROWTH).sum()
    }

    /// For a text that is cut into chunks by us, so that nobody sees what waits.
    pub fn patient_scrubber(&self) -> StreamScrubber {
        self.scrubber(vec![true; self.vault().secrets().len()])
    }

    /// Whether `text` holds a value in any form, also within a JSON string.
    pub fn holds_value(&self, text: &[u8]) -> bool {
        self.layers().iter().any(|layer| !layer.find(text).is_empty())
    }

    pub fn has_values_to_scrub(&self) -> bool {
        !self.layers().is_empty()
    }

    fn scrubber(&self, awaited: Vec<bool>) -> StreamScrubber {
        let layers = Rc::clone(self.layers());
        StreamScrubber {
            stages: layers.iter().map(|_| Stage::default()).collect(),
            layers,
            awaited,
            has_matched: false,
        }
    }
}

pub struct StreamScrubber {
    layers: Rc<[Matcher]>,
    stages: Vec<Stage>,
    /// For each secret, whether its beginning is held back. If not, only the rest of a split value is masked.
    awaited: Vec<bool>,
    has_matched: bool,
}

impl StreamScrubber {
    /// What can be passed on now. If borrowed, it is the start of `chunk`, and most often all of it.
    pub fn push<'a>(&mut self, chunk: &'a [u8]) -> Cow<'a, [u8]> {
        self.pass(chunk, false)
    }

    /// What was still held back at the end.
    pub fn finish(&mut self) -> Vec<u8> {
        self.pass(&[], true).into_owned()
    }

    /// Reads text that is not passed on. The rest of a value that begins in it is still masked.
    pub fn skip(&mut self, chunk: &[u8]) {
        self.pass(chunk, true);
    }

    /// How many bytes wait for the next chunk.
    pub fn held(&self) -> usize {
        self.stages.iter().map(|stage| stage.held.len()).sum()
    }

    /// Whether any value has been seen so far.
    pub fn has_matched(&self) -> bool {
        self.has_matched
    }

    fn pass<'a>(&mut self, chunk: &'a [u8], is_last: bool) -> Cow<'a, [u8]> {
        let mut text = Cow::Borrowed(chunk);
        for (stage, matcher) in self.stages.iter_mut().zip(self.layers.iter()) {
            matcher.resume(&mut stage.state, &text, stage.held.len(), &mut stage.matches);
            self.has_matched |= !stage.matches.is_empty();
            let unfinished = if is_last { 0 } else { matcher.unfinished(stage.state, &self.awaited) };
            text = stage.release(matcher, text, unfinished);
        }
        text
    }
}

/// One layer's place in a stream.
#[derive(Default)]
struct Stage {
    state: State,
    held: Vec<u8>,
    /// Matches not yet replaced. Positions count from the start of `held`.
    matches: Vec<Match>,
}

impl Stage {
    /// Scrubs the held bytes and `chunk`, and holds the last `unfinished` of them.
    fn release<'a>(&mut self, matcher: &Matcher, chunk: Cow<'a, [u8]>, unfinished: usize) -> Cow<'a, [u8]> {
        let text = if self.held.is_empty() { chunk } else { Cow::Owned([&self.held, &*chunk].concat()) };
        let settled = text.len() as isize - unfinished as isize;
        let ready = self.matches.partition_point(|found| found.start < settled);

        let (mut scrubbed, mut done) = (Vec::new(), 0);
        for found in self.matches.drain(..ready) {
            let mask = matcher.pattern(&found).replacement.as_bytes();
            if found.start >= done as isize {
                scrubbed.extend_from_slice(&text[done..found.start as usize]);
                scrubbed.extend_from_slice(mask);
            } else {
                // Its beginning is gone, with an earlier chunk or under another mask.
                scrubbed.extend_from_slice(&mask[mask.len().saturating_sub(found.end - done)..]);
            }
            done = found.end;
        }

        let end = settled.max(done as isize) as usize;
        self.held = text[end..].to_vec();
        for found in &mut self.matches {
            found.start -= end as isize;
            found.end -= end;
        }
        match text {
            Cow::Borrowed(text) if ready == 0 => Cow::Borrowed(&text[..end]),
            Cow::Owned(mut text) if ready == 0 => {
                text.truncate(end);
                Cow::Owned(text)
            }
            text => {
                scrubbed.extend_from_slice(&text[done..end]);
                Cow::Owned(scrubbed)
            }
        }
    }
}

#[cfg(test)]
mod tests;
