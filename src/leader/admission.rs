//! The one check that guards every port of the leader.

use std::fmt;

use super::{Leader, Page, Site};

/// What Chrome says about the far end of a port.
#[derive(Clone, Debug, Default)]
pub struct Sender {
    pub origin: String,
    /// As the document was loaded. The tab's URL follows `replaceState` and proves nothing.
    pub url: String,
    pub tab: Option<i32>,
    pub frame: Option<i32>,
    pub document: String,
    pub incognito: bool,
    /// Whether the agent holds a session in that tab.
    pub is_driven: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Origin,
    NoTab,
    NotTopFrame,
    NotLeaderDocument,
    NotLeaderTab,
}

impl Leader {
    /// With no leader on record, a fitting sender becomes it: that is how a restored tab is adopted.
    pub fn admit(&mut self, site: &Site, sender: &Sender) -> Result<(), Refusal> {
        if sender.origin != site.origin {
            return Err(Refusal::Origin);
        }
        let tab = sender.tab.ok_or(Refusal::NoTab)?;
        if sender.frame != Some(0) {
            return Err(Refusal::NotTopFrame);
        }
        if self.tab.map_or(sender.is_driven || sender.incognito, |leader| leader != tab) {
            return Err(Refusal::NotLeaderTab);
        }
        if self.document() != Some(&sender.document) && site.page_at(&sender.url) != Page::Leader {
            return Err(Refusal::NotLeaderDocument);
        }
        self.loaded(tab, &sender.document);
        Ok(())
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Origin => "origin-not-allowed",
            Self::NoTab => "no-sender-tab",
            Self::NotTopFrame => "not-top-frame",
            Self::NotLeaderDocument => "not-leader-document",
            Self::NotLeaderTab => "sender-tab-not-leader",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(mut leader: Leader, change: impl Fn(&mut Sender), expected: Result<(), Refusal>) {
        let site = Site { origin: "https://app.test".into(), extension_id: "ours".into() };
        let (origin, url) = (site.origin.clone(), site.leader_url());
        let mut sender =
            Sender { origin, url, tab: Some(1), frame: Some(0), document: "a".into(), ..Sender::default() };
        change(&mut sender);
        let before = leader.clone();
        assert_eq!(leader.admit(&site, &sender), expected);
        match expected {
            Ok(()) => assert_eq!((leader.tab(), leader.document()), (Some(1), Some("a"))),
            Err(_) => assert_eq!(leader, before),
        }
    }

    #[test]
    fn only_the_leader_document_is_admitted() {
        for leader in [Leader::default, || Leader::in_tab(1)] {
            check(leader(), |_| (), Ok(()));
            check(leader(), |sender| sender.origin = "https://app.test:1".into(), Err(Refusal::Origin));
            check(leader(), |sender| sender.tab = None, Err(Refusal::NoTab));
            check(leader(), |sender| sender.frame = Some(3), Err(Refusal::NotTopFrame));
            let preview = |sender: &mut Sender| sender.url = "https://app.test/preview/?slicc=leader".into();
            check(leader(), preview, Err(Refusal::NotLeaderDocument));
        }
        check(Leader::in_tab(2), |_| (), Err(Refusal::NotLeaderTab));
    }

    #[test]
    fn a_driven_or_private_tab_is_never_adopted() {
        check(Leader::default(), |sender| sender.is_driven = true, Err(Refusal::NotLeaderTab));
        check(Leader::default(), |sender| sender.incognito = true, Err(Refusal::NotLeaderTab));
    }
}
