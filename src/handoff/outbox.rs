//! Keeps messages for a leader that is closed or starting.
//!
//! The app acknowledges nothing, loses what comes while it starts, and drops repeats. So a message is sent
//! whenever there is a leader, and forgotten only once a ready one was sent it.

use serde::{Deserialize, Serialize};

use crate::address::Address;
use crate::settings::Settings;

pub const MAX_WAITING: usize = 20;
/// A larger message is sent but not kept, as all of the worker's state shares 10 MB of session storage.
pub const MAX_KEPT_BYTES: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Envelope {
    identity: String,
    /// The host of the page that made the offer.
    source: String,
    /// The host that the offer points to, or empty.
    destination: String,
    pub fields: Vec<(String, String)>,
}

impl Envelope {
    pub(super) fn new(identity: String, page: &Address, target: &str, fields: &[(&str, Option<&str>)]) -> Self {
        Self {
            identity,
            source: page.host.clone(),
            destination: Address::parse(target).unwrap_or_default().host,
            fields: fields.iter().filter_map(|&(name, value)| Some((name.into(), value?.into()))).collect(),
        }
    }

    pub fn is_blocked(&self, settings: &Settings) -> bool {
        settings.blocks(&self.source) || settings.blocks(&self.destination)
    }
}

/// Oldest first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outbox(Vec<Envelope>);

impl Outbox {
    pub fn keep(&mut self, envelope: Envelope) {
        let bytes: usize = envelope.fields.iter().map(|(_, value)| value.len()).sum();
        if bytes > MAX_KEPT_BYTES || self.0.iter().any(|kept| kept.identity == envelope.identity) {
            return;
        }
        if self.0.len() == MAX_WAITING {
            // A site that floods us pushes out its own messages.
            self.0.remove(self.0.iter().position(|kept| kept.source == envelope.source).unwrap_or(0));
        }
        self.0.push(envelope);
    }

    /// Offers each message to `settle`, which says whether that one can be forgotten.
    pub fn flush(&mut self, mut settle: impl FnMut(&Envelope) -> bool) {
        self.0.retain(|envelope| !settle(envelope));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A set that forgets its oldest members past `LIMIT`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Recent<const LIMIT: usize>(Vec<String>);

impl<const LIMIT: usize> Recent<LIMIT> {
    /// Whether `member` is new.
    pub fn insert(&mut self, member: &str) -> bool {
        let is_new = !self.0.iter().any(|known| known == member);
        if is_new {
            self.0.push(member.into());
            self.0.drain(..self.0.len().saturating_sub(LIMIT));
        }
        is_new
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn envelope(host: &str, text: &str) -> Envelope {
        let page = Address::parse(&format!("https://{host}/")).unwrap();
        Envelope::new(text.into(), &page, "https://code.test/", &[("instruction", Some(text))])
    }

    fn waiting(outbox: &Outbox) -> Vec<&str> {
        outbox.0.iter().map(|envelope| envelope.identity.as_str()).collect()
    }

    #[test]
    fn a_flood_costs_other_sites_nothing() {
        let mut outbox = Outbox::default();
        outbox.keep(envelope("good.test", "mine"));
        (0..100).for_each(|number| outbox.keep(envelope("flood.test", &number.to_string())));
        outbox.keep(envelope("flood.test", &"x".repeat(MAX_KEPT_BYTES + 1)));
        assert_eq!((&waiting(&outbox)[..2], outbox.0.len()), (&["mine", "81"][..], MAX_WAITING));
    }

    #[test]
    fn either_end_of_an_offer_can_be_blocked() {
        let blocks = |site: &str| {
            envelope("www.site.test", "a").is_blocked(&Settings { blocked: vec![site.into()], ..Settings::default() })
        };
        assert_eq!(["site.test", "code.test", "other.test"].map(blocks), [true, true, false]);
    }

    #[test]
    fn the_oldest_member_is_forgotten_first() {
        let mut recent = Recent::<2>::default();
        assert_eq!(
            ["a", "b", "a", "c", "b", "a"].map(|member| recent.insert(member)),
            [true, true, false, true, false, true]
        );
    }

    proptest! {
        #![proptest_config(seeded(300))]

        /// A step keeps a message, then flushes to a leader that hears it or does not.
        #[test]
        fn within_the_bound_everything_is_heard_in_order(steps in vec((0..MAX_WAITING, prop::bool::weighted(0.1)), 0..80)) {
            let mut outbox = Outbox::default();
            let (mut offered, mut heard) = (Recent::<MAX_WAITING>::default(), Recent::<MAX_WAITING>::default());
            for (number, is_ready) in steps.into_iter().chain([(0, true)]) {
                offered.insert(&number.to_string());
                outbox.keep(envelope("site.test", &number.to_string()));
                outbox.flush(|envelope| is_ready.then(|| heard.insert(&envelope.identity)).is_some());
            }
            prop_assert!(outbox.is_empty());
            prop_assert_eq!(heard.0, offered.0);
        }
    }
}
