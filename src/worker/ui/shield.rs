//! Keeps the agent's input out of the overlay, where the user approves its requests, and keeps the launcher and
//! the overlay out of its clicks and pictures.
//!
//! An overlay is usable only while its port is open and it was last told of no cover. So it is enough to ask the
//! overlays that are connected now: one that is opening, hidden, or left over from an earlier worker is inert.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use futures_lite::future::zip;
use slicc_bridge::chrome::tabs::TabId;
pub use slicc_bridge::protocol::view::Cover;
use wasm_bindgen_futures::spawn_local;

use super::{launcher, views};
use crate::wait::{Signal, sleep, within};

/// A burst of input pays for one round trip.
const LINGER_MS: u32 = 1000;
const OVERLAY_MS: u32 = 2000;
/// A page that is busy, or shows a dialog, must not hold the agent up for the sake of a button.
const LAUNCHER_MS: u32 = 250;

thread_local! {
    static RAISED: RefCell<Vec<Weak<Raised>>> = const { RefCell::new(Vec::new()) };
}

#[must_use = "dropping this lowers the shield"]
pub struct Shield(Rc<Raised>);

/// One cover over one tab, shared by all who need it.
struct Raised {
    tab: TabId,
    cover: Cover,
    /// `None` until the overlays have answered, or failed to.
    holds: Cell<Option<bool>>,
    settled: Signal,
}

/// Callers resume in the order in which they came.
pub async fn raise(tab: TabId, cover: Cover) -> Result<Shield, String> {
    let usable = |raised: &Rc<Raised>| raised.cover == cover && raised.holds.get() != Some(false);
    let shield = Shield(raised_over(tab).into_iter().find(usable).unwrap_or_else(|| begin(tab, cover)));
    if shield.0.settled.until(|| shield.0.holds.get()).await {
        return Ok(shield);
    }
    Err("The SLICC chat is open over this page and did not step aside. Try again, or ask the user to close it.".into())
}

/// The strongest cover over a tab.
pub fn cover(tab: TabId) -> Option<Cover> {
    raised_over(tab).iter().map(|raised| raised.cover).max_by_key(|&cover| cover == Cover::Capture)
}

fn raised_over(tab: TabId) -> Vec<Rc<Raised>> {
    RAISED.with_borrow(|all| all.iter().filter_map(Weak::upgrade).filter(|raised| raised.tab == tab).collect())
}

fn begin(tab: TabId, cover: Cover) -> Rc<Raised> {
    let raised = Rc::new(Raised { tab, cover, holds: Cell::new(None), settled: Signal::default() });
    RAISED.with_borrow_mut(|all| all.push(Rc::downgrade(&raised)));
    let shared = raised.clone();
    spawn_local(async move {
        // With an overlay open, the launcher also has the keyboard focus to give back.
        let patience = if views::has_overlay(tab) { OVERLAY_MS } else { LAUNCHER_MS };
        let launcher = within(patience, launcher::tell_cover(tab));
        views::tell_cover(tab);
        let (_, overlays) = zip(launcher, within(OVERLAY_MS, views::shielded(tab))).await;
        shared.holds.set(Some(overlays.is_some()));
        shared.settled.notify();
    });
    raised
}

impl Drop for Shield {
    fn drop(&mut self) {
        let raised = self.0.clone();
        spawn_local(async move {
            sleep(LINGER_MS).await;
            drop(raised);
        });
    }
}

impl Drop for Raised {
    fn drop(&mut self) {
        RAISED.with_borrow_mut(|all| all.retain(|raised| raised.strong_count() > 0));
        launcher::tell_cover(self.tab);
        views::tell_cover(self.tab);
    }
}
