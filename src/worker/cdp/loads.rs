//! After `Page.navigate` the app waits for the next load event, of any tab. So there always is one, and it is the right one.

use std::cell::RefCell;

use slicc_bridge::cdp::TabId;
use slicc_bridge::chrome::js::{Fields, now, object};
use wasm_bindgen::JsValue;

use super::{events, table};

pub const LOADED: &str = "Page.loadEventFired";
/// How long the app waits.
const WAIT_MS: f64 = 30_000.0;

thread_local! {
    /// Other tabs' load events, kept until the awaited one has gone first.
    static HELD: RefCell<Vec<(TabId, JsValue)>> = const { RefCell::new(Vec::new()) };
}

pub fn expect(tab: TabId) {
    table::with_tab(tab, |tab| tab.loading_since = Some(now()));
}

/// Takes the result of `Page.navigate`, if it had one.
pub fn on_answered(tab: TabId, result: Option<JsValue>) {
    match result {
        Some(result) if result.field("loaderId").is_string() && result.field("errorText") != "net::ERR_ABORTED" => {}
        // A jump within the page, a download and an empty response load nothing.
        Some(_) => on_loaded(tab, object! {}),
        None => {
            table::with_tab(tab, |tab| tab.loading_since = None);
            release_held();
        }
    }
}

/// The load event will not come. A dialog holds it up until someone answers, which the app cannot while it waits; or
/// Chrome has detached, as it does when its PDF viewer starts.
pub fn end_wait(tab: TabId) {
    if table::with_tab(tab, |tab| tab.loading_since).flatten().is_some() {
        on_loaded(tab, object! {});
    }
}

pub fn on_loaded(tab: TabId, params: JsValue) {
    if table::with_tab(tab, |tab| tab.loading_since.take()).flatten().is_some() {
        events::forward(tab, LOADED, params);
    } else {
        HELD.with_borrow_mut(|held| held.push((tab, params)));
    }
    release_held();
}

pub fn release_held() {
    let is_awaited = |since: f64| now() - since < WAIT_MS;
    if !table::read(|table| table.tabs().iter().any(|tab| tab.loading_since.is_some_and(is_awaited))) {
        HELD.take().into_iter().for_each(|(tab, params)| events::forward(tab, LOADED, params));
    }
}
