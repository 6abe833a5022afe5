//! What the user is shown, and what their choices mean.

pub mod choices;
pub mod diagnosis;
pub mod handshake;
pub mod notice;
pub mod place;

use serde::{Deserialize, Serialize};

use crate::leader::LinkStatus;

/// The state of things in one word. The toolbar icon, the launcher and the chat's bar all show it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mood {
    #[default]
    Off,
    Starting,
    Connected,
    Working,
    Paused,
    Trouble,
}

impl Mood {
    pub fn of(link: LinkStatus, paused: bool, working: bool) -> Self {
        match link {
            _ if paused => Self::Paused,
            LinkStatus::Closed => Self::Off,
            _ if working => Self::Working,
            LinkStatus::Starting => Self::Starting,
            LinkStatus::Connected => Self::Connected,
            LinkStatus::Disconnected | LinkStatus::Unreachable | LinkStatus::MovedToSeven => Self::Trouble,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Off => "Not running",
            Self::Starting => "Starting",
            Self::Connected => "Connected",
            Self::Working => "Working",
            Self::Paused => "Paused",
            Self::Trouble => "Not connected",
        }
    }

    /// The name of its colour in the style sheets.
    pub fn tone(self) -> &'static str {
        match self {
            Self::Off | Self::Starting => "idle",
            Self::Connected => "good",
            Self::Working => "working",
            Self::Paused => "warning",
            Self::Trouble => "danger",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_always_shows_and_work_shows_even_without_a_chat() {
        assert_eq!(Mood::of(LinkStatus::Closed, true, true), Mood::Paused);
        assert_eq!(Mood::of(LinkStatus::Disconnected, false, true), Mood::Working);
        assert_eq!(Mood::of(LinkStatus::Disconnected, false, false), Mood::Trouble);
        assert_eq!(Mood::of(LinkStatus::Closed, false, true), Mood::Off);
    }
}
