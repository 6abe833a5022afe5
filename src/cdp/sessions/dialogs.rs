//! What an open dialog does to a tab's commands, and whose doing it is.

use super::tab::{self, Link};
use super::{Cause, Dialog, Job, Kind, Sessions, TabId};

const ACTING_MS: f64 = 2000.0;

impl<C, R> Sessions<C, R> {
    /// The page stands still until someone answers, so nothing is left waiting on it.
    pub fn dialog_opened(&mut self, id: TabId, dialog: Dialog) {
        let Some(tab) = self.tab(id).filter(|tab| tab.is_attached()) else { return };
        tab.dialog = Some(dialog.clone());
        let has_acted = |job: &Job<C, R>| job.kind == Kind::Input && job.waiting.is_none() && dialog.is_agents;
        let goes_on = |job: &Job<C, R>| matches!(job.kind, Kind::DialogAnswer | Kind::Routing) && job.waiting.is_none();
        self.answer(&|job| job.tab == id && !goes_on(job), &|job| {
            if has_acted(job) { Ok(()) } else { Err(Cause::Dialog(dialog.clone().into())) }
        });
    }

    pub fn dialog_closed(&mut self, id: TabId, now: f64) {
        let Some(tab) = self.tab(id) else { return };
        // The answer to one dialog often brings up the next.
        if tab.dialog.take().is_some_and(|dialog| dialog.is_agents) {
            tab.note_work(Kind::DialogAnswer, now);
        }
        if tab.link == Link::Inherited {
            self.answer(&|job| job.tab == id, &|_| Ok(()));
            self.detach(id, now);
        }
    }

    /// Whether what the page does now is likely the agent's doing, and not the user's.
    pub fn is_agent_acting(&self, id: TabId, now: f64) -> bool {
        // A script that has long been waiting, such as a `.bsh` watcher, is not what moved the page.
        let is_acting = |job: &Job<C, R>| {
            job.tab == id && job.waiting.is_none() && tab::acts(job.kind) && now - job.since < ACTING_MS
        };
        self.jobs.iter().any(is_acting) || self.tabs.iter().any(|tab| tab.id == id && tab.has_just_acted(now))
    }
}
