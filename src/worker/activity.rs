//! Keeps the activity log for the browser session, and knows whether the agent is at work.

use std::cell::{Cell, RefCell};

use slicc_bridge::activity::{Action, Entry, Log};
use slicc_bridge::chrome::js::{Fields, from_js, now, to_js};
use slicc_bridge::chrome::storage;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::ui;
use crate::wait::sleep;

const KEY: &str = "activity";
/// The log is stored and shown at this pace, and not once per command.
const BEAT_MS: u32 = 400;
/// The agent counts as working for this long after an action.
const WORKING_MS: f64 = 4000.0;

thread_local! {
    static LOG: RefCell<Log> = RefCell::default();
    static IS_UNSAVED: Cell<bool> = const { Cell::new(false) };
    static IS_WORKING: Cell<bool> = const { Cell::new(false) };
}

pub fn load(session: &JsValue) {
    LOG.set(from_js(session.field(KEY)).unwrap_or_default());
}

pub fn record(action: Action, place: &str) {
    LOG.with_borrow_mut(|log| log.record(action, place, now()));
    IS_UNSAVED.set(true);
    if !IS_WORKING.replace(true) {
        spawn_local(follow_work());
    }
}

/// Oldest first.
pub fn entries() -> Vec<Entry> {
    LOG.with_borrow(|log| log.entries().to_vec())
}

pub fn is_working() -> bool {
    IS_WORKING.get()
}

pub fn quiet_ms() -> f64 {
    now() - LOG.with_borrow(|log| log.entries().last().map_or(0.0, |entry| entry.at))
}

async fn follow_work() {
    while IS_UNSAVED.get() || quiet_ms() < WORKING_MS {
        if IS_UNSAVED.take() {
            storage::set_session(KEY, LOG.with_borrow(to_js));
            ui::changed();
        }
        sleep(BEAT_MS).await;
    }
    IS_WORKING.set(false);
    ui::changed();
}
