//! Finds many patterns at once, at a cost that hardly depends on their number.
//!
//! Patterns are long, so looking at a few bytes in every so many cannot miss one. Only around a sample that some pattern
//! contains does the automaton read the text, and it reads no byte twice, which keeps the worst case linear.

use std::cell::OnceCell;
use std::collections::BinaryHeap;

use super::automaton::Automaton;
pub use super::automaton::State;

pub struct Matcher {
    patterns: Vec<Pattern>,
    filter: Filter,
    /// Most of the cost of building, and most short texts never need it.
    automaton: OnceCell<Automaton>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern {
    pub text: String,
    /// An index into the keyring. Of two secrets with the same text, the first is found.
    pub secret: usize,
    pub replacement: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    /// Negative if the match began in text that came before.
    pub start: isize,
    pub end: usize,
    pub pattern: usize,
}

impl Matcher {
    pub fn new(patterns: Vec<Pattern>) -> Self {
        // A heap sort is a fraction of the code of `sort`.
        let patterns = BinaryHeap::from(patterns).into_sorted_vec();
        Self { filter: Filter::new(&texts(&patterns)), automaton: OnceCell::new(), patterns }
    }

    pub fn pattern(&self, found: &Match) -> &Pattern {
        &self.patterns[found.pattern]
    }

    /// The matches in order. They may overlap, but none lies within another.
    pub fn find(&self, text: &[u8]) -> Vec<Match> {
        let mut matches = Vec::new();
        if self.filter.suspects(text) {
            self.resume(&mut State::default(), text, 0, &mut matches);
        }
        matches
    }

    /// Like `find`, for the next `chunk` of a text. Positions count from `offset` at the chunk's start.
    pub fn resume(&self, state: &mut State, chunk: &[u8], offset: usize, matches: &mut Vec<Match>) {
        let (automaton, mut read) = (self.automaton(), 0);
        // Follows every match that may start within `from..to`, and any that is under way, to its end.
        let mut follow = |from: usize, to: usize| {
            if read < from {
                (read, *state) = (from, State::default());
            }
            while read < chunk.len() && read < to + automaton.depth(*state) {
                *state = automaton.step(*state, chunk[read]);
                read += 1;
                if let Some(pattern) = automaton.completed(*state) {
                    self.record(pattern, offset + read, matches);
                }
            }
        };
        follow(0, 0);
        let stride = self.filter.stride;
        let mut sample = 0;
        loop {
            sample = self.filter.next_suspect(chunk, sample);
            let from = (sample + 1).saturating_sub(stride);
            if sample + SAMPLE_BYTES > chunk.len() {
                return follow(from, chunk.len());
            }
            follow(from, sample + 1);
            sample += stride;
        }
    }

    fn record(&self, pattern: usize, end: usize, matches: &mut Vec<Match>) {
        let start = end as isize - self.patterns[pattern].text.len() as isize;
        while matches.last().is_some_and(|inner| inner.start >= start) {
            matches.pop();
        }
        matches.push(Match { start, end, pattern });
    }

    /// How many of the last bytes read could be the beginning of one of the `wanted` secrets.
    pub fn unfinished(&self, state: State, wanted: &[bool]) -> usize {
        self.automaton().begun(state, &|pattern, length| {
            let pattern = &self.patterns[pattern];
            wanted[pattern.secret] && pattern.text.len() > length
        })
    }

    fn automaton(&self) -> &Automaton {
        self.automaton.get_or_init(|| Automaton::new(&texts(&self.patterns)))
    }
}

fn texts(patterns: &[Pattern]) -> Vec<&[u8]> {
    patterns.iter().map(|pattern| pattern.text.as_bytes()).collect()
}

const SAMPLE_BYTES: usize = size_of::<u64>();
/// A wider window would skip more text, but take longer to build.
const WIDEST_WINDOW: usize = 20;

/// A Bloom filter of every sample that can be taken from the first bytes of a pattern.
struct Filter {
    words: Vec<u64>,
    /// The part of a sample that counts. Short patterns give up some of it for a longer stride.
    significant: u64,
    stride: usize,
}

impl Filter {
    fn new(patterns: &[&[u8]]) -> Self {
        let window = patterns.iter().map(|pattern| pattern.len()).fold(WIDEST_WINDOW, usize::min);
        let width = (window / 2 + 1).clamp(4, SAMPLE_BYTES).min(window);
        let stride = window - width + 1;
        let words = vec![0; (patterns.len() * stride).next_power_of_two().max(256)];
        let mut filter = Self { words, significant: u64::MAX >> (64 - 8 * width), stride };
        for pattern in patterns {
            for piece in pattern[..window].windows(width) {
                let mut sample = [0; SAMPLE_BYTES];
                sample[..width].copy_from_slice(piece);
                let (word, bits) = filter.place(sample);
                filter.words[word] |= bits;
            }
        }
        filter
    }

    fn suspects(&self, text: &[u8]) -> bool {
        let rest = text.get(self.next_suspect(text, 0)..).unwrap_or_default();
        // The last samples may hold all that counts, and still be too short to be read in place.
        rest.len() >= SAMPLE_BYTES || self.next_suspect(&[rest, &[0; SAMPLE_BYTES]].concat(), 0) < rest.len()
    }

    /// The first sample from `at` on that a pattern may contain, or that the text is too short for.
    fn next_suspect(&self, text: &[u8], mut at: usize) -> usize {
        while let Some(&sample) = text.get(at..).and_then(<[u8]>::first_chunk) {
            let (word, bits) = self.place(sample);
            if self.words[word] & bits == bits {
                break;
            }
            at += self.stride;
        }
        at
    }

    #[inline(always)]
    fn place(&self, sample: [u8; SAMPLE_BYTES]) -> (usize, u64) {
        let hash = (u64::from_le_bytes(sample) & self.significant).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((hash >> 36) as usize & (self.words.len() - 1), 1 << (hash >> 58) | 1 << (hash >> 52 & 63))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn slowly_find(patterns: &[String], text: &str) -> Vec<(isize, usize)> {
        let all: Vec<_> = (0..=text.len())
            .flat_map(|end| {
                patterns.iter().filter(move |p| text[..end].ends_with(*p)).map(move |p| (end - p.len(), end))
            })
            .collect();
        let is_inner = |a: &(usize, usize)| all.iter().any(|b| a != b && b.0 <= a.0 && a.1 <= b.1);
        let mut outer: Vec<_> =
            all.iter().filter(|a| !is_inner(a)).map(|&(start, end)| (start as isize, end)).collect();
        outer.dedup();
        outer
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn finds_what_a_plain_search_finds_however_the_text_is_cut(
            patterns in prop::collection::vec("[ab]{1,30}", 1..5),
            parts in prop::collection::vec((0..5usize, 0..40usize, "[abc]{0,25}"), 0..8),
            chunk_size in 1..90usize,
        ) {
            let text: String = parts.iter().flat_map(|(pick, length, filler)| {
                patterns[pick % patterns.len()].chars().take(*length).chain(filler.chars())
            }).collect();
            let pattern = |text: &String| Pattern { text: text.clone(), secret: 0, replacement: String::new() };
            let matcher = Matcher::new(patterns.iter().map(pattern).collect());
            let whole = matcher.find(text.as_bytes());
            let spans: Vec<_> = whole.iter().map(|found| (found.start, found.end)).collect();
            prop_assert_eq!(spans, slowly_find(&patterns, &text));

            let (mut state, mut chunked) = (State::default(), Vec::new());
            for (index, chunk) in text.as_bytes().chunks(chunk_size).enumerate() {
                matcher.resume(&mut state, chunk, index * chunk_size, &mut chunked);
            }
            prop_assert_eq!(chunked, whole);
        }
    }
}
