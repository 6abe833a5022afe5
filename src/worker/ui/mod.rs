//! What the user sees: the toolbar icon, the launcher, and the views that show the worker's state.

mod framing;
pub mod launcher;
pub mod menus;
mod notes;
pub mod shield;
mod toolbar;
pub mod views;

use std::cell::Cell;

use slicc_bridge::view::Mood;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::wait::sleep;
use crate::{activity, leader, settings};

/// Changes within this time are shown together.
const GATHER_MS: u32 = 30;

thread_local! {
    static IS_DUE: Cell<bool> = const { Cell::new(false) };
}

pub fn load(session: &JsValue, local: &JsValue, has_just_failed: bool) {
    notes::load(session);
    launcher::load(local);
    if has_just_failed {
        notes::update(|notes| notes.fault_is_new = true);
    }
    // Chrome keeps the badge while the worker is away, so most wakes have nothing to draw.
    if notes::get().shown != Some(toolbar::look()) {
        changed();
    }
}

pub fn on_installed() {
    menus::create();
    spawn_local(launcher::add_to_open_pages());
}

/// Something that the user can see may have changed. Cheap to call.
pub fn changed() {
    if IS_DUE.replace(true) {
        return;
    }
    spawn_local(async {
        sleep(GATHER_MS).await;
        IS_DUE.set(false);
        toolbar::refresh();
        launcher::refresh().await;
        views::refresh().await;
    });
}

/// Puts `!` on the toolbar icon, or takes it away. Opening the chat or showing the leader also takes it away.
pub fn set_handoff_unseen(is_unseen: bool) {
    notes::update(|notes| notes.handoff_is_unseen = is_unseen);
}

async fn show_leader() {
    set_handoff_unseen(false);
    leader::show().await;
}

fn mood() -> Mood {
    Mood::of(leader::status(), settings::get().paused, activity::is_working())
}
