//! Which tab is the leader, how far it has started, and who is admitted to its ports.

mod admission;
mod site;

use serde::{Deserialize, Serialize};

pub use admission::{Refusal, Sender};
pub use site::{Page, Site};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Leader {
    tab: Option<i32>,
    /// Chrome's id of the loaded leader document. What follows holds for that document alone.
    document: Option<String>,
    join_url: Option<String>,
    ready: bool,
    gave_up: bool,
    unreachable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkStatus {
    /// There is no leader tab.
    Closed,
    Starting,
    Connected,
    /// The leader gave up on its link to the followers.
    Disconnected,
    /// The leader's page failed to load.
    Unreachable,
    MovedToSeven,
}

impl Leader {
    pub fn in_tab(tab: i32) -> Self {
        Self { tab: Some(tab), ..Self::default() }
    }

    pub fn tab(&self) -> Option<i32> {
        self.tab
    }

    pub fn document(&self) -> Option<&str> {
        self.document.as_deref()
    }

    pub fn status(&self) -> LinkStatus {
        match self {
            Self { tab: None, .. } => LinkStatus::Closed,
            Self { unreachable: true, .. } => LinkStatus::Unreachable,
            Self { gave_up: true, .. } => LinkStatus::Disconnected,
            Self { join_url: Some(_), ready: true, .. } => LinkStatus::Connected,
            _ => LinkStatus::Starting,
        }
    }

    pub fn is_ready(&self) -> bool {
        self.ready
    }

    /// Withheld while the leader starts, since it would lose what a follower sent.
    pub fn join_url(&self) -> Option<&str> {
        self.join_url.as_deref().filter(|_| self.ready)
    }

    /// Both the navigation and the document's first port report it, in either order.
    pub fn loaded(&mut self, tab: i32, document: &str) {
        if self.document() != Some(document) {
            *self = Self { document: Some(document.into()), ..Self::in_tab(tab) };
        }
    }

    pub fn failed_to_load(&mut self) {
        *self = Self { tab: self.tab, unreachable: true, ..Self::default() };
    }

    pub fn became_ready(&mut self) {
        self.ready = true;
    }

    pub fn announced(&mut self, join_url: Option<String>) {
        self.gave_up = join_url.is_none();
        self.join_url = join_url;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_join_url_waits_for_readiness_and_ends_with_its_document() {
        let mut leader = Leader::default();
        leader.loaded(1, "first");
        leader.announced(Some("url".into()));
        assert_eq!((leader.status(), leader.join_url()), (LinkStatus::Starting, None));
        leader.became_ready();
        leader.loaded(1, "first");
        assert_eq!((leader.status(), leader.join_url()), (LinkStatus::Connected, Some("url")));
        leader.announced(None);
        assert_eq!((leader.status(), leader.join_url()), (LinkStatus::Disconnected, None));
        leader.loaded(1, "second");
        assert_eq!((leader.status(), leader.is_ready()), (LinkStatus::Starting, false));
    }
}
