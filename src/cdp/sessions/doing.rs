//! Whether what a page does is the agent's doing or the user's.

use super::tab::{self, AFTERMATH_MS};
use super::{Job, Kind, Sessions, TabId};

const ACTING_MS: f64 = 2000.0;

impl<C, R> Sessions<C, R> {
    /// The top frame has begun or ended a navigation. It belongs to whoever began it, however long the server takes.
    pub fn navigating(&mut self, id: TabId, has_begun: bool, now: f64) {
        let is_agents = has_begun && self.is_agent_busy(id, now);
        let Some(tab) = self.tab(id) else { return };
        if std::mem::replace(&mut tab.is_agent_navigating, is_agents) && !has_begun {
            tab.note_work(Kind::Navigation, now);
        }
    }

    pub fn is_agent_acting(&self, id: TabId, now: f64) -> bool {
        self.is_agent_busy(id, now) || self.tabs.iter().any(|tab| tab.id == id && tab.is_agent_navigating)
    }

    /// Whether the tab is attached, but the agent neither uses it now nor hears of its requests.
    pub fn is_left_alone(&self, id: TabId, now: f64) -> bool {
        let is_quiet = |tab: &tab::Tab| tab.is_up() && now - tab.used_at >= AFTERMATH_MS && !tab.setup.is_recording();
        self.tabs.iter().any(|tab| tab.id == id && is_quiet(tab)) && !self.is_agent_acting(id, now)
    }

    fn is_agent_busy(&self, id: TabId, now: f64) -> bool {
        // A script that has long been waiting, such as a `.bsh` watcher, is not what moved the page.
        let is_acting = |job: &Job<C, R>| {
            job.tab == id && job.waiting.is_none() && tab::acts(job.kind) && now - job.since < ACTING_MS
        };
        self.jobs.iter().any(is_acting) || self.tabs.iter().any(|tab| tab.id == id && tab.has_just_acted(now))
    }
}
