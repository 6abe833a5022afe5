//! What an open dialog does to a tab's commands.

use super::tab::Link;
use super::{Cause, Dialog, Job, Kind, Sessions, TabId};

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
}
