//! The port between the worker and a view: the side panel, an overlay or the options page.

use serde::{Deserialize, Serialize};

use crate::activity::Entry;
use crate::leader::LinkStatus;
use crate::settings::{Settings, Toolbar};

pub const PORT: &str = "view";

/// A view's first message.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hello {
    /// What an overlay was handed by the launcher.
    pub token: Option<String>,
    /// This document has been admitted before, perhaps by an earlier worker.
    pub returning: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Command {
    /// Answers each `Update::Shield` that has a cover.
    Shielded,
    /// An overlay that was kept has been opened again.
    Reopened,
    WatchActivity(bool),
    FollowerBlocked(bool),
    ShowLeader,
    OpenLeaderSettings,
    RetryLeader,
    Pause,
    Resume,
    ShowTab(i32),
    Release(i32),
    Allow(i32),
    DismissFault,
    Change(Change),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Change {
    Leader(Option<String>),
    Discovery(bool),
    Toolbar(Toolbar),
    Launcher(bool),
    AddSite(SiteList, String),
    RemoveSite(SiteList, String),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum SiteList {
    Blocked,
    WithoutLauncher,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Update {
    Refused,
    State(State),
    Activity(Activity),
    Shield(Option<Cover>),
    NotSaved(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub link: LinkStatus,
    /// The leader's origin.
    pub leader: String,
    /// Never sent to the options page.
    pub join_url: Option<String>,
    pub working: bool,
    pub settings: Settings,
    pub follower_blocked: bool,
    pub vault_is_unreadable: bool,
    /// Where the worker last failed.
    pub fault: Option<String>,
    pub fault_is_new: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    pub controlled: Vec<TabLabel>,
    pub released: Vec<TabLabel>,
    /// Oldest first.
    pub log: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TabLabel {
    pub id: i32,
    pub title: String,
    pub host: String,
}

/// What our own controls on a page are kept clear of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cover {
    /// The agent's mouse and keys pass through them.
    Input,
    /// They are invisible as well.
    Capture,
}

impl Cover {
    /// As the style sheets spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Capture => "capture",
        }
    }
}
