//! What the user has been shown or is yet to see, kept for the browser session.

use std::cell::Cell;

use serde::{Deserialize, Serialize};
use slicc_bridge::chrome::js::{Fields, from_js, to_js};
use slicc_bridge::chrome::storage;
use wasm_bindgen::JsValue;

use super::toolbar::Look;

const KEY: &str = "ui";

thread_local! {
    static NOTES: Cell<Notes> = Cell::default();
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    pub shown: Option<Look>,
    pub handoff_is_unseen: bool,
    pub fault_is_new: bool,
    pub follower_blocked: bool,
}

pub fn load(session: &JsValue) {
    NOTES.set(from_js(session.field(KEY)).unwrap_or_default());
}

pub fn get() -> Notes {
    NOTES.get()
}

pub fn update(change: impl FnOnce(&mut Notes)) {
    let mut notes = get();
    change(&mut notes);
    if NOTES.replace(notes) != notes {
        storage::set_session(KEY, to_js(&notes));
        super::changed();
    }
}
