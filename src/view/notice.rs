//! What stands in place of the chat while there is none, and the button that mends it.

use crate::leader::LinkStatus;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notice {
    pub title: &'static str,
    pub advice: &'static str,
    pub button: &'static str,
    pub remedy: Remedy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    ShowLeader,
    Retry,
    UseSidePanel,
}

/// How far the chat's frame has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Follower {
    #[default]
    Loading,
    Live,
    /// It lost its link to the leader, and is trying to get it back.
    Reconnecting,
}

/// `is_overdue` says that neither `link` nor `follower` has changed for a long while.
pub fn for_chat(link: LinkStatus, follower: Follower, is_overdue: bool, is_overlay: bool) -> Option<Notice> {
    match (link, follower, is_overdue) {
        (LinkStatus::Starting, _, true) => Some(SLOW),
        (LinkStatus::Connected, Follower::Loading, false) => Some(OPENING),
        (LinkStatus::Connected, Follower::Loading, true) => Some(if is_overlay { BLOCKED_BY_PAGE } else { BLOCKED }),
        (LinkStatus::Connected, Follower::Reconnecting, true) => Some(DISCONNECTED),
        _ => for_link(link),
    }
}

pub fn for_link(link: LinkStatus) -> Option<Notice> {
    match link {
        LinkStatus::Connected => None,
        LinkStatus::Closed => Some(CLOSED),
        LinkStatus::Starting => Some(STARTING),
        LinkStatus::Disconnected => Some(DISCONNECTED),
        LinkStatus::Unreachable => Some(UNREACHABLE),
        LinkStatus::MovedToSeven => Some(MOVED_TO_SEVEN),
    }
}

const STARTING: Notice = Notice {
    title: "Starting SLICC",
    advice: "SLICC runs in a pinned tab, the leader. The chat opens when that tab is ready.",
    button: "Show the leader tab",
    remedy: Remedy::ShowLeader,
};

const OPENING: Notice = Notice { title: "Opening the chat", advice: "SLICC is ready.", ..STARTING };

const SLOW: Notice = Notice {
    title: "SLICC is slow to start",
    advice: "Chrome slows down tabs in the background. Bring the leader to the front, and see if it needs you.",
    ..STARTING
};

const CLOSED: Notice = Notice {
    title: "SLICC is not running",
    advice: "Its pinned leader tab is closed.",
    button: "Start SLICC",
    remedy: Remedy::Retry,
};

const DISCONNECTED: Notice = Notice {
    title: "SLICC is disconnected",
    advice: "The chat lost its link to the leader tab. Reconnecting may reload that tab.",
    button: "Reconnect",
    remedy: Remedy::Retry,
};

const UNREACHABLE: Notice = Notice {
    title: "SLICC cannot be reached",
    advice: "The leader tab failed to load. Check your network, or the leader's address in the settings.",
    button: "Try again",
    remedy: Remedy::Retry,
};

const MOVED_TO_SEVEN: Notice = Notice {
    title: "This profile has moved to SLICC 7",
    advice: "This version of the extension serves SLICC 6. Go back to SLICC 6 in the app, then check again.",
    button: "Check again",
    remedy: Remedy::Retry,
};

pub const BLOCKED: Notice = Notice {
    title: "The chat did not load",
    advice: "Your network, a content blocker or withheld site access may have stopped it.",
    button: "Try again",
    remedy: Remedy::Retry,
};

const BLOCKED_BY_PAGE: Notice = Notice {
    advice: "This page may not allow it. The side panel does not depend on the page.",
    button: "Open the side panel",
    remedy: Remedy::UseSidePanel,
    ..BLOCKED
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chat_shows_only_over_a_ready_leader() {
        use Follower::*;
        use LinkStatus::*;
        for (link, follower, is_overdue, expected) in [
            (Starting, Live, false, Some(STARTING)),
            (Starting, Loading, true, Some(SLOW)),
            (Connected, Loading, false, Some(OPENING)),
            (Connected, Loading, true, Some(BLOCKED)),
            (Connected, Live, true, None),
            (Connected, Reconnecting, false, None),
            (Connected, Reconnecting, true, Some(DISCONNECTED)),
            (Closed, Live, true, Some(CLOSED)),
        ] {
            assert_eq!(for_chat(link, follower, is_overdue, false), expected, "{link:?} {follower:?} {is_overdue}");
        }
        assert_eq!(for_chat(Connected, Loading, true, true), Some(BLOCKED_BY_PAGE));
    }
}
