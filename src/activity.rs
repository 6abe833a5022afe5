//! The log of what the agent did. An entry has no room for typed text, a body, a path or a query.

use std::fmt;

use serde::{Deserialize, Serialize};

pub const MAX_ENTRIES: usize = 200;

/// Busy work alternates between a few actions, so a repeat is looked for this far back.
const REPEAT_REACH: usize = 4;
const REPEAT_WITHIN_MS: f64 = 60_000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Opened,
    Closed,
    Navigated,
    Clicked,
    Typed,
    RanScript,
    Screenshot,
    AnsweredDialog,
    UsedCookies,
    Request,
    SecretUsed(String),
    Refused(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub action: Action,
    /// A host, or empty.
    pub place: String,
    /// When it last happened, in milliseconds since 1970.
    pub at: f64,
    pub count: u32,
}

/// Oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Log(Vec<Entry>);

impl Log {
    pub fn record(&mut self, action: Action, place: &str, now: f64) {
        let repeats =
            |entry: &Entry| entry.action == action && entry.place == place && now - entry.at < REPEAT_WITHIN_MS;
        let earlier = (0..self.0.len()).rev().take(REPEAT_REACH).find(|&index| repeats(&self.0[index]));
        let count = earlier.map_or(1, |index| self.0.remove(index).count.saturating_add(1));
        if self.0.len() == MAX_ENTRIES {
            self.0.remove(0);
        }
        self.0.push(Entry { action, place: place.into(), at: now, count });
    }

    pub fn entries(&self) -> &[Entry] {
        &self.0
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let place = if self.place.is_empty() { "a blank page" } else { &self.place };
        match &self.action {
            Action::Opened => write!(out, "Opened {place}"),
            Action::Closed => write!(out, "Closed {place}"),
            Action::Navigated => write!(out, "Navigated to {place}"),
            Action::Clicked => write!(out, "Clicked on {place}"),
            Action::Typed => write!(out, "Typed on {place}"),
            Action::RanScript => write!(out, "Ran a script on {place}"),
            Action::Screenshot => write!(out, "Took a screenshot of {place}"),
            Action::AnsweredDialog => write!(out, "Answered a dialog on {place}"),
            Action::UsedCookies => write!(out, "Used cookies from {place}"),
            Action::Request => write!(out, "Sent a request to {place}"),
            Action::SecretUsed(name) => write!(out, "Used the secret {name} on {place}"),
            Action::Refused(why) if self.place.is_empty() => write!(out, "Refused: {why}"),
            Action::Refused(why) => write!(out, "Refused on {place}: {why}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_counted_and_the_latest_comes_last() {
        let mut log = Log::default();
        for (action, now) in [(Action::Clicked, 0), (Action::Typed, 1), (Action::Clicked, 2), (Action::Typed, 70_000)] {
            log.record(action, "a.test", now.into());
        }
        let lines: Vec<_> = log.entries().iter().map(|entry| format!("{entry} x{}", entry.count)).collect();
        assert_eq!(lines, ["Typed on a.test x1", "Clicked on a.test x2", "Typed on a.test x1"]);
    }

    #[test]
    fn the_oldest_entries_make_room() {
        let mut log = Log::default();
        (0..MAX_ENTRIES + 5).for_each(|n| log.record(Action::Request, &n.to_string(), 0.0));
        assert_eq!((log.entries().len(), log.entries()[0].place.as_str()), (MAX_ENTRIES, "5"));
    }
}
