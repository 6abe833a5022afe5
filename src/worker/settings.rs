//! The only reader and writer of the stored settings.

use std::cell::RefCell;
use std::rc::Rc;

use slicc_bridge::chrome::js::{Fields, from_js, to_js};
use slicc_bridge::chrome::storage;
use slicc_bridge::settings::Settings;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::{cdp, leader, ui};

const KEY: &str = "settings";

thread_local! {
    static CURRENT: RefCell<Rc<Settings>> = RefCell::default();
}

pub fn load(local: &JsValue) {
    CURRENT.set(Rc::new(from_js(local.field(KEY)).unwrap_or_default()));
}

/// Content scripts share a process with the page, so they must not reach the guards. Chrome remembers this.
pub fn protect() {
    storage::close_local_to_content_scripts();
}

pub fn get() -> Rc<Settings> {
    CURRENT.with_borrow(Rc::clone)
}

/// Takes effect at once. Await it to learn whether it was stored.
pub fn update(change: impl FnOnce(&mut Settings)) -> slicc_bridge::chrome::js::Pending {
    let before = get();
    let mut after = Settings::clone(&before);
    change(&mut after);
    CURRENT.set(Rc::new(after));
    apply(&before, &get());
    storage::set_local(KEY, to_js(&*get()))
}

fn apply(before: &Settings, after: &Settings) {
    if before.leader != after.leader {
        spawn_local(leader::replace());
    }
    if (before.paused, &before.blocked) != (after.paused, &after.blocked) {
        cdp::on_guards_changed();
    }
    ui::changed();
}
