//! Which requests to blocked sites count as the agent's, as rules for Chrome to stop them by.

use super::TabId;
use crate::settings::is_within;

/// Chrome lets a page open a tab for this long after a click.
pub const GESTURE_MS: f64 = 5000.0;
/// As long as an idle tab stays attached.
const OPENED_MS: f64 = 60_000.0;
/// What a service worker relays belongs to no tab.
const NO_TAB: TabId = -1;

/// What the rules depend on besides the attached tabs.
#[derive(Default)]
pub struct Fence {
    /// An attached tab that the user may take to a blocked site. Sending it there afterwards would lose a form's data.
    handed_back: Option<TabId>,
    /// The host of the page in front, if the agent is not on it. A service worker relays its links in its name.
    users_host: Option<String>,
    /// Tabs that the agent has opened, and when.
    opened: Vec<(TabId, f64)>,
    /// A new tab loads before we learn its id. So while one is expected, a rule covers every tab but the known ones.
    before_creation: Option<Vec<TabId>>,
    before_gesture: Option<(Vec<TabId>, f64)>,
}

pub struct Attached {
    pub id: TabId,
    /// Of its documents. That of a `data:` page or a sandboxed frame is empty.
    pub hosts: Vec<String>,
}

/// The tab that the user is looking at.
pub struct InFront {
    pub id: TabId,
    pub host: String,
    pub is_loading: bool,
    /// Attached, but the agent neither uses it now nor hears of its requests.
    pub is_left_alone: bool,
}

/// Stops the requests that fit all of it.
pub struct Rule {
    pub tabs: Choice<TabId>,
    /// Each with its subdomains.
    pub initiators: Choice<String>,
    /// Covers documents, if set. Otherwise it covers all but the top document.
    pub is_for_pages: bool,
}

pub enum Choice<T> {
    Only(Vec<T>),
    AllBut(Vec<T>),
}

impl Fence {
    /// The agent is about to use `tab`. Gives whether the rules change.
    pub fn close_around(&mut self, tab: &Attached) -> bool {
        self.handed_back.take_if(|&mut id| id == tab.id).is_some()
            | self.users_host.take_if(|host| tab.is_on(host)).is_some()
    }

    /// The agent is about to click, in a browser with the `known` tabs.
    pub fn expect_popup(&mut self, known: Vec<TabId>, now: f64) {
        self.before_gesture = Some((known, now));
    }

    /// The agent is about to create a tab besides the `known` ones. `None` once it has.
    pub fn expect_creation(&mut self, known: Option<Vec<TabId>>) {
        self.before_creation = known;
    }

    /// Whether a tab that the attached tab `source` opens now is the agent's.
    pub fn claims_popup_of(&self, source: TabId) -> bool {
        self.before_gesture.is_some() && self.handed_back != Some(source)
    }

    pub fn note_opened(&mut self, tab: TabId, now: f64) {
        self.opened.push((tab, now));
    }

    /// Gives back to the user what the agent has left alone. Gives whether the rules change.
    pub fn review(&mut self, attached: &[Attached], in_front: Option<&InFront>, now: f64) -> bool {
        let (handed_back, users_host, opened) = (self.handed_back, self.users_host.take(), self.opened.len());
        self.handed_back = in_front.filter(|tab| tab.is_left_alone).map(|tab| tab.id);
        let is_users = |host: &&String| !host.is_empty() && !self.agents(attached).any(|tab| tab.is_on(host));
        self.users_host = in_front.map(|tab| &tab.host).filter(is_users).cloned();
        let is_seen = |id| in_front.is_some_and(|tab| tab.id == id && !tab.is_loading);
        self.opened.retain(|&(id, at)| now - at < OPENED_MS && !is_seen(id));
        self.before_gesture.take_if(|(_, at)| now - *at >= GESTURE_MS).is_some()
            || (handed_back, &users_host, opened) != (self.handed_back, &self.users_host, self.opened.len())
    }

    /// At most five. Each is meant for requests to the `blocked` sites.
    pub fn rules(&self, attached: &[Attached], blocked: &[String]) -> Vec<Rule> {
        use Choice::{AllBut, Only};
        let mut rules = Vec::new();
        let mut add = |tabs, initiators, is_for_pages| rules.push(Rule { tabs, initiators, is_for_pages });
        let anyone = || AllBut(Vec::new());
        let unknown = |known: &[TabId]| AllBut([known, &[NO_TAB]].concat());

        let mut all: Vec<_> = attached.iter().map(|tab| tab.id).collect();
        let mut agents = all.clone();
        agents.retain(|&id| Some(id) != self.handed_back);
        if let Some((known, _)) = self.before_gesture.as_ref().filter(|_| !agents.is_empty()) {
            let mut hosts = Vec::new();
            self.agents(attached).for_each(|tab| hosts.extend_from_slice(&tab.hosts));
            let are_named = !hosts.is_empty() && !hosts.contains(&String::new());
            add(unknown(known), if are_named { Only(hosts) } else { anyone() }, true);
        }
        if let Some(known) = &self.before_creation {
            add(unknown(known), anyone(), true);
        }
        for &(id, _) in &self.opened {
            all.push(id);
            agents.push(id);
        }
        if !agents.is_empty() {
            add(Only(agents), anyone(), true);
        }
        if !all.is_empty() {
            // A blocked site's own page may go on loading, and its own worker serves the user.
            add(Only(all), AllBut(blocked.into()), false);
            add(Only(vec![NO_TAB]), AllBut([blocked, self.users_host.as_slice()].concat()), false);
        }
        rules
    }

    fn agents<'a>(&self, attached: &'a [Attached]) -> impl Iterator<Item = &'a Attached> {
        attached.iter().filter(|tab| Some(tab.id) != self.handed_back)
    }
}

impl Attached {
    fn is_on(&self, site: &str) -> bool {
        self.hosts.iter().any(|host| is_within(host, site))
    }
}

#[cfg(test)]
mod tests;
