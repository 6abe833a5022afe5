//! `chrome.declarativeNetRequest`.

use wasm_bindgen::JsValue;

use super::call;
use super::js::{Pending, array, object};

/// Removes, then adds, in one step. Session rules outlive the worker, and end with the browser.
pub fn update(remove: &[i32], add: &[JsValue]) -> Pending {
    let change = object! { "removeRuleIds": array(remove.iter().copied()), "addRules": array(add) };
    call("declarativeNetRequest.updateSessionRules", &[change])
}

pub fn list() -> Pending {
    call("declarativeNetRequest.getSessionRules", &[])
}
