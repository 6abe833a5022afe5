//! The user's brakes: Pause, for all tabs, and Release, for one. Each holds until the user lifts it.

use std::cell::RefCell;

use slicc_bridge::cdp::{Cause, TabId};
use slicc_bridge::chrome::js::{Fields, array, as_integer};
use slicc_bridge::chrome::storage;
use wasm_bindgen::JsValue;

use crate::{cdp, settings, ui};

const KEY: &str = "released";

thread_local! {
    static RELEASED: RefCell<Vec<TabId>> = RefCell::default();
}

pub fn load(session: &JsValue) {
    RELEASED.set(session.items(KEY).iter().filter_map(as_integer).collect());
}

pub fn check_not_paused() -> Result<(), Cause> {
    if settings::get().paused { Err(Cause::Paused) } else { Ok(()) }
}

pub fn check(tab: TabId) -> Result<(), Cause> {
    check_not_paused()?;
    if is_released(tab) { Err(Cause::Released) } else { Ok(()) }
}

pub fn pause() {
    settings::update(|settings| settings.paused = true);
}

pub fn resume() {
    settings::update(|settings| settings.paused = false);
}

pub fn release(tab: TabId) {
    set_released(tab, true);
    cdp::release(tab);
}

pub fn allow(tab: TabId) {
    set_released(tab, false);
}

pub fn rename(old: TabId, new: TabId) {
    set_released(new, is_released(old));
    allow(old);
}

pub fn controlled_tabs() -> Vec<TabId> {
    cdp::attached_tabs()
}

pub fn released_tabs() -> Vec<TabId> {
    RELEASED.with_borrow(Clone::clone)
}

fn is_released(tab: TabId) -> bool {
    RELEASED.with_borrow(|released| released.contains(&tab))
}

fn set_released(tab: TabId, released: bool) {
    if is_released(tab) != released {
        RELEASED.with_borrow_mut(|tabs| if released { tabs.push(tab) } else { tabs.retain(|&other| other != tab) });
        storage::set_session(KEY, array(released_tabs()));
        ui::changed();
    }
}
