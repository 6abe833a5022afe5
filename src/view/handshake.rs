//! The host's side of a follower's handshake.

use crate::protocol::cherry::VERSIONS;

/// A follower says hello once for each version that it speaks, and picks a new channel whenever it loads.
#[derive(Default)]
pub struct Handshake {
    channel: Option<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    Welcome,
    Mismatch,
}

impl Handshake {
    pub fn hello(&mut self, channel: &str, version: i32) -> Option<Answer> {
        if self.has_welcomed(channel) {
            return None;
        }
        if !VERSIONS.contains(&version) {
            return Some(Answer::Mismatch);
        }
        self.channel = Some(channel.into());
        Some(Answer::Welcome)
    }

    pub fn has_welcomed(&self, channel: &str) -> bool {
        self.channel.as_deref() == Some(channel)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_load_is_welcomed_once_in_the_first_version_that_we_speak() {
        let mut handshake = Handshake::default();
        let answers =
            [("a", 3), ("a", 2), ("a", 1), ("a", 0), ("b", 1)].map(|(id, version)| handshake.hello(id, version));
        assert_eq!(answers, [Some(Answer::Mismatch), Some(Answer::Welcome), None, None, Some(Answer::Welcome)]);
        assert!(handshake.has_welcomed("b") && !handshake.has_welcomed("a"));
    }
}
