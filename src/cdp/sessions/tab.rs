use serde::{Deserialize, Serialize};

use super::{Kind, Ticket};
use crate::cdp::TabId;
use crate::cdp::frames::Frames;
use crate::cdp::setup::Setup;

/// How long after a command the page's reaction is still put down to the agent.
pub(super) const AFTERMATH_MS: f64 = 1000.0;

/// One row of the session table. The fields that are not skipped outlive the worker.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tab {
    pub id: TabId,
    /// The id that it had at its first attach, which is its `sessionId`.
    pub first_id: TabId,
    /// The app's attaches, less its detaches.
    pub(super) holders: u32,
    pub setup: Setup,
    pub(super) link: Link,
    pub(super) dialog: Option<Dialog>,
    #[serde(skip)]
    pub frames: Frames,
    /// Our identifier and Chrome's, for each script on new documents.
    #[serde(skip)]
    pub scripts: Vec<(String, String)>,
    /// Until when the agent heard this tab's events. Chrome repeats older console messages to a new attachment.
    #[serde(skip)]
    pub heard_until: f64,
    /// When the agent last asked for a page whose load event is still to come.
    #[serde(skip)]
    pub loading_since: Option<f64>,
    #[serde(skip)]
    pub has_crashed: bool,
    #[serde(skip)]
    pub(super) is_roused: bool,
    #[serde(skip)]
    pub(super) is_agent_navigating: bool,
    #[serde(skip)]
    pub(super) used_at: f64,
    #[serde(skip)]
    pub(super) acted_at: Option<f64>,
    #[serde(skip)]
    pub(super) probed_at: f64,
    #[serde(skip)]
    pub(super) heard_at: f64,
}

/// Chrome's attachment. Chrome handles calls in order, so a detach needs no state of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Link {
    #[default]
    Down,
    Rising(Ticket),
    Up,
    /// An earlier worker's, kept only until its dialog is answered.
    Inherited,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub kind: String,
    pub message: String,
    pub is_agents: bool,
}

impl Dialog {
    /// Chrome handles these commands without the page, which stands still.
    pub(super) fn lets_through(&self, kind: Kind) -> bool {
        kind == Kind::Routing || (kind == Kind::DialogAnswer && self.is_agents)
    }
}

impl Tab {
    pub(super) fn new(id: TabId) -> Self {
        Self { id, first_id: id, ..Self::default() }
    }

    pub fn has_session(&self) -> bool {
        self.holders > 0
    }

    pub fn is_attached(&self) -> bool {
        self.link != Link::Down
    }

    /// Attached, and with its set-up restored.
    pub fn is_up(&self) -> bool {
        self.link == Link::Up
    }

    /// Whether the agent has used the tab within the last minute.
    pub fn is_in_use(&self) -> bool {
        self.is_roused
    }

    pub fn dialog(&self) -> Option<&Dialog> {
        self.dialog.as_ref()
    }

    pub(super) fn has_agents_dialog(&self) -> bool {
        self.dialog.as_ref().is_some_and(|dialog| dialog.is_agents)
    }

    pub(super) fn has_just_acted(&self, now: f64) -> bool {
        self.acted_at.is_some_and(|at| now - at < AFTERMATH_MS)
    }

    pub(super) fn note_work(&mut self, kind: Kind, now: f64) {
        if acts(kind) {
            self.acted_at = Some(now);
        }
    }

    pub(super) fn begin_attaching(&mut self, attempt: Ticket) {
        self.link = Link::Rising(attempt);
        self.frames = Frames::default();
        self.scripts.clear();
    }

    pub(super) fn end_attachment(&mut self, now: f64) {
        if self.is_up() {
            self.heard_until = now;
        }
        self.link = Link::Down;
        self.is_roused = false;
        self.is_agent_navigating = false;
        self.dialog = None;
        self.loading_since = None;
    }
}

pub(super) fn acts(kind: Kind) -> bool {
    !matches!(kind, Kind::Plain | Kind::Greeting | Kind::Routing)
}
