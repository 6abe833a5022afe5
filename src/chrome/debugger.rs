use wasm_bindgen::prelude::*;

use super::call;
use super::js::{Pending, object};
use super::tabs::TabId;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["chrome", "debugger"], js_name = sendCommand)]
    fn send_command(debuggee: &JsValue, method: &str, params: &JsValue) -> Result<JsValue, JsValue>;
}

pub fn attach(tab: TabId) -> Pending {
    call("debugger.attach", &[object! { "tabId": tab }, "1.3".into()])
}

/// Fires no `onDetach`.
pub fn detach(tab: TabId) -> Pending {
    call("debugger.detach", &[object! { "tabId": tab }])
}

/// `child` is Chrome's session for an out-of-process frame of the tab.
pub fn send(tab: TabId, child: Option<&str>, method: &str, params: &JsValue) -> Pending {
    Pending::new(send_command(&object! { "tabId": tab, "sessionId": child }, method, params))
}
