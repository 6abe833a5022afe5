//! What time does to the table: commands become overdue, and tabs idle.

use super::tab::Link;
use super::{Cause, Effect, Job, Kind, Sessions, Tab, TabId};

/// The app gives up after 30 s without saying why.
pub const DEADLINE_MS: f64 = 20_000.0;
pub const IDLE_MS: f64 = 60_000.0;
/// For a tab that was attached only to run a `.bsh` script.
const SCRIPT_IDLE_MS: f64 = 1000.0;
const PROBE_EVERY_MS: f64 = 2000.0;
/// Even a promise that never settles is forgotten in the end.
const FORGET_MS: f64 = 300_000.0;

impl<C, R> Sessions<C, R> {
    pub fn heard(&mut self, id: TabId, now: f64) {
        if let Some(tab) = self.tab(id) {
            tab.heard_at = now;
        }
    }

    pub fn tick(&mut self, now: f64) {
        self.ids(Tab::is_attached).into_iter().for_each(|id| self.tick_tab(id, now));
    }

    fn tick_tab(&mut self, id: TabId, now: f64) {
        let is_alive = now - self.enter(id).heard_at < DEADLINE_MS;
        let is_overdue = |job: &Job<C, R>| {
            let may_wait =
                job.waiting.is_none() && (job.kind == Kind::Navigation || (job.kind == Kind::Script && is_alive));
            job.tab == id && now - job.since >= if may_wait { FORGET_MS } else { DEADLINE_MS }
        };
        self.answer(&is_overdue, &|_| Err(Cause::Unresponsive));

        let oldest = self.jobs.iter().find(|job| job.tab == id).map(|job| job.since);
        let tab = self.enter(id);
        let is_idle = now - tab.used_at >= if tab.holders > 0 { IDLE_MS } else { SCRIPT_IDLE_MS };
        match oldest {
            Some(since) if tab.link == Link::Up && now - since.max(tab.probed_at) >= PROBE_EVERY_MS => {
                tab.probed_at = now;
                self.effects.push(Effect::Probe(id));
            }
            None if is_idle && !tab.setup.is_recording() && !tab.has_agents_dialog() => self.detach(id, now),
            None if is_idle && tab.is_roused => {
                tab.is_roused = false;
                self.effects.push(Effect::Rouse(id, false));
            }
            _ => {}
        }
    }
}
