//! The session table. Sessions are ours; Chrome's attachment comes and goes beneath them.
//!
//! Facts and the time come in through methods, and the driver carries out [`Sessions::take_effects`] after each.
//! The table owns every reply `R` until it hands it back, so each request is answered exactly once, and it
//! gives up each command `C` to be run, so none that may have acted can be run again.

mod clock;
mod dialogs;
mod doing;
mod tab;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use super::{Cause, TabId};
pub use clock::DEADLINE_MS;
use clock::IDLE_MS;
use tab::Link;
pub use tab::{Dialog, Tab};

/// Names one request, or one attempt to attach.
pub type Ticket = u32;

/// An answer that the table gives by itself. `Ok` is an empty result.
pub type Verdict = Result<(), Cause>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// Has done its work once the page opens a dialog.
    Input,
    /// Runs script, and may wait for it as long as the page is alive.
    Script,
    /// Waits for a server.
    Navigation,
    /// `Page.enable`, which the app sends ahead of a navigation, and of its answer to a dialog.
    Greeting,
    DialogAnswer,
    /// Settles a request that `Fetch` has paused. The app sends it once, so if it is refused the request hangs for good.
    Routing,
}

#[derive(Debug, PartialEq)]
pub enum Effect<C, R> {
    /// Attach and restore the tab's set-up, then report to [`Sessions::attached`].
    Attach(TabId, Ticket),
    Detach(TabId),
    /// Cancel the agent's dialog, which no later attachment could answer.
    Dismiss(TabId),
    /// Run the command, then report to [`Sessions::finish`].
    Run(TabId, Ticket, C),
    Answer(R, Verdict),
    /// Make a hidden tab behave as if it were in front, or stop that.
    Rouse(TabId, bool),
    /// A command is slow: wake the tab, and report a sign of life to [`Sessions::heard`].
    Probe(TabId),
}

pub struct Sessions<C, R> {
    tabs: Vec<Tab>,
    /// In order of arrival.
    jobs: VecDeque<Job<C, R>>,
    effects: Vec<Effect<C, R>>,
    last_ticket: Ticket,
}

struct Job<C, R> {
    ticket: Ticket,
    tab: TabId,
    kind: Kind,
    since: f64,
    /// `None` once it is running.
    waiting: Option<C>,
    reply: R,
}

impl<C, R> Default for Sessions<C, R> {
    fn default() -> Self {
        Self::restore(Vec::new(), 0.0)
    }
}

impl<C, R> Sessions<C, R> {
    /// Takes what an earlier worker stored. Its attachments outlive it, in a state that we no longer know.
    pub fn restore(mut tabs: Vec<Tab>, now: f64) -> Self {
        let mut effects = Vec::new();
        for tab in &mut tabs {
            tab.used_at = now;
            tab.heard_until = now;
            // Only the attachment that saw a dialog open can answer it.
            if tab.has_agents_dialog() {
                tab.link = Link::Inherited;
            } else if tab.is_attached() {
                tab.end_attachment(now);
                effects.push(Effect::Detach(tab.id));
            }
        }
        tabs.retain(|tab| tab.holders > 0 || tab.link != Link::Down);
        Self { tabs, jobs: VecDeque::new(), effects, last_ticket: 0 }
    }

    pub fn take_effects(&mut self) -> Vec<Effect<C, R>> {
        std::mem::take(&mut self.effects)
    }

    pub fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    pub fn tab(&mut self, id: TabId) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    /// Whether [`Self::tick`] has anything to watch.
    pub fn needs_ticks(&self) -> bool {
        self.tabs.iter().any(Tab::is_attached)
    }

    pub fn is_pending(&self, ticket: Ticket) -> bool {
        self.position(ticket).is_some()
    }

    pub fn is_attaching(&self, id: TabId, attempt: Ticket) -> bool {
        self.tabs.iter().any(|tab| tab.id == id && tab.link == Link::Rising(attempt))
    }

    /// The tab's commands that have not started.
    pub fn waiting(&self, id: TabId) -> impl Iterator<Item = &C> {
        self.jobs.iter().filter(move |job| job.tab == id).filter_map(|job| job.waiting.as_ref())
    }

    /// `Target.attachToTarget`. Chrome is asked only when a command comes.
    pub fn open(&mut self, id: TabId) {
        let tab = self.enter(id);
        tab.holders = tab.holders.saturating_add(1);
    }

    /// `Target.detachFromTarget`.
    pub fn close(&mut self, id: TabId) {
        let Some(tab) = self.tab(id).filter(|tab| tab.holders > 0) else { return };
        tab.holders -= 1;
        if tab.holders == 0 {
            self.end(id, &Cause::NoSession(id.to_string()));
        }
    }

    pub fn submit(&mut self, id: TabId, kind: Kind, command: C, reply: R, now: f64) {
        let ticket = self.draw_ticket();
        self.enter(id).used_at = now;
        self.jobs.push_back(Job { ticket, tab: id, kind, since: now, waiting: Some(command), reply });
        self.advance(id, ticket, now);
    }

    /// The reply to send, unless the request has been answered already.
    pub fn finish(&mut self, ticket: Ticket, now: f64) -> Option<R> {
        let job = self.jobs.remove(self.position(ticket)?)?;
        if let Some(tab) = self.tab(job.tab) {
            tab.used_at = now;
            tab.note_work(job.kind, now);
        }
        Some(job.reply)
    }

    /// Chrome turned the command away before the page saw it, since the attachment was gone.
    pub fn bounced(&mut self, ticket: Ticket, command: C, now: f64) {
        let Some(index) = self.position(ticket) else { return };
        self.jobs[index].waiting = Some(command);
        self.lost(self.jobs[index].tab, &Cause::Interrupted, now);
    }

    pub fn attached(&mut self, id: TabId, attempt: Ticket, outcome: Result<(), Cause>, now: f64) {
        let Some(tab) = self.tab(id).filter(|tab| tab.link == Link::Rising(attempt)) else { return };
        match outcome {
            Ok(()) => {
                tab.link = Link::Up;
                self.advance(id, 0, now);
            }
            Err(cause) => {
                // Or the app would not get as far as the navigation that leaves the page, nor hear its load event.
                let is_greeting = |job: &Job<C, R>| job.tab == id && job.kind == Kind::Greeting;
                if cause == Cause::WarningPage && self.jobs.iter().any(is_greeting) {
                    self.enter(id).setup.note("Page.enable", "", || "{}".into());
                    self.answer(&is_greeting, &|_| Ok(()));
                }
                self.let_go(id, &cause, now);
            }
        }
    }

    /// The attachment broke. Running commands fail; those that still wait get a new one.
    pub fn lost(&mut self, id: TabId, cause: &Cause, now: f64) {
        self.answer(&|job| job.tab == id && job.waiting.is_none(), &|_| Err(cause.clone()));
        self.detach(id, now);
        if self.has_jobs(id) {
            self.advance(id, 0, now);
        }
    }

    /// Fails the tab's commands and detaches. Its sessions stay, and revive on their next command.
    pub fn let_go(&mut self, id: TabId, cause: &Cause, now: f64) {
        self.answer(&|job| job.tab == id, &|_| Err(cause.clone()));
        self.detach(id, now);
    }

    pub fn let_go_of_all(&mut self, cause: &Cause, now: f64) {
        self.ids(|_| true).into_iter().for_each(|id| self.let_go(id, cause, now));
    }

    /// Ends the tab's sessions too.
    pub fn end(&mut self, id: TabId, cause: &Cause) {
        self.let_go(id, cause, 0.0);
        self.tabs.retain(|tab| tab.id != id);
    }

    pub fn end_all(&mut self) {
        self.ids(|_| true).into_iter().for_each(|id| self.end(id, &Cause::Interrupted));
    }

    /// Detaching frees the requests that `Fetch` has paused for a leader that cannot answer. A tab that is at work stays
    /// attached if it can, since its command may be about to open a dialog, which only this attachment could answer.
    pub fn port_lost(&mut self, now: f64) {
        for id in self.ids(|_| true) {
            let is_at_work = self.is_agent_acting(id, now);
            self.answer(&|job| job.tab == id, &|_| Err(Cause::Interrupted));
            let tab = self.enter(id);
            if is_at_work && !tab.setup.is_recording() {
                tab.acted_at = Some(now);
            } else if !tab.has_agents_dialog() {
                self.detach(id, now);
            }
        }
    }

    /// A tab that records or routes cannot wait for its next command.
    pub fn resume_recording(&mut self, now: f64) {
        self.ids(|tab| tab.setup.is_recording()).into_iter().for_each(|id| self.advance(id, 0, now));
    }

    /// Moves the tab's waiting commands on, from ticket `first`, as far as its link allows.
    fn advance(&mut self, id: TabId, first: Ticket, now: f64) {
        let attempt = self.draw_ticket();
        let tab = self.enter(id);
        match (tab.link, tab.dialog.clone()) {
            (Link::Down, _) => {
                tab.begin_attaching(attempt);
                return self.effects.push(Effect::Attach(id, attempt));
            }
            (link, Some(dialog)) => {
                let may_run = |kind| !matches!(link, Link::Rising(_)) && dialog.lets_through(kind);
                self.answer(&|job| job.tab == id && job.waiting.is_some() && !may_run(job.kind), &|job| {
                    if job.kind == Kind::Greeting { Ok(()) } else { Err(Cause::Dialog(dialog.clone().into())) }
                });
            }
            (Link::Up, None) if tab.holders > 0 && !tab.is_roused && now - tab.used_at < IDLE_MS => {
                tab.is_roused = true;
                self.effects.push(Effect::Rouse(id, true));
            }
            (Link::Up, None) => {}
            (Link::Rising(_) | Link::Inherited, None) => return,
        }
        let start = self.jobs.partition_point(|job| job.ticket < first);
        for job in self.jobs.range_mut(start..).filter(|job| job.tab == id) {
            self.effects.extend(job.waiting.take().map(|command| Effect::Run(id, job.ticket, command)));
        }
    }

    fn detach(&mut self, id: TabId, now: f64) {
        let has_jobs = self.has_jobs(id);
        if let Some(tab) = self.tab(id).filter(|tab| tab.is_attached()) {
            let dismissal = tab.has_agents_dialog().then_some(Effect::Dismiss(id));
            tab.end_attachment(now);
            self.effects.extend(dismissal);
            self.effects.push(Effect::Detach(id));
        }
        self.tabs.retain(|tab| tab.id != id || tab.holders > 0 || has_jobs);
    }

    fn answer(&mut self, is_over: &dyn Fn(&Job<C, R>) -> bool, outcome: &dyn Fn(&Job<C, R>) -> Verdict) {
        for job in std::mem::take(&mut self.jobs) {
            if is_over(&job) {
                let outcome = outcome(&job);
                self.effects.push(Effect::Answer(job.reply, outcome));
            } else {
                self.jobs.push_back(job);
            }
        }
    }

    fn enter(&mut self, id: TabId) -> &mut Tab {
        let index = self.tabs.iter().position(|tab| tab.id == id).unwrap_or_else(|| {
            self.tabs.push(Tab::new(id));
            self.tabs.len() - 1
        });
        &mut self.tabs[index]
    }

    fn ids(&self, fits: fn(&Tab) -> bool) -> Vec<TabId> {
        self.tabs.iter().filter(|tab| fits(tab)).map(|tab| tab.id).collect()
    }

    fn has_jobs(&self, id: TabId) -> bool {
        self.jobs.iter().any(|job| job.tab == id)
    }

    fn position(&self, ticket: Ticket) -> Option<usize> {
        self.jobs.binary_search_by_key(&ticket, |job| job.ticket).ok()
    }

    fn draw_ticket(&mut self) -> Ticket {
        self.last_ticket += 1;
        self.last_ticket
    }
}
