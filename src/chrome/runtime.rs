use wasm_bindgen::prelude::*;

use super::call;
use super::js::{Fields, error_text};
use crate::address::Address;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Port;

    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Port) -> String;

    #[wasm_bindgen(method, getter)]
    pub fn sender(this: &Port) -> JsValue;

    #[wasm_bindgen(method, catch, js_name = postMessage)]
    fn post_message(this: &Port, message: &JsValue) -> Result<(), JsValue>;

    #[wasm_bindgen(method)]
    pub fn disconnect(this: &Port);

    #[wasm_bindgen(js_namespace = ["chrome", "runtime"], js_name = getManifest)]
    pub fn manifest() -> JsValue;
}

impl Port {
    /// Fails if the port has closed or the message is over Chrome's 64 MiB.
    pub fn post(&self, message: &JsValue) -> Result<(), String> {
        self.post_message(message).map_err(error_text)
    }
}

pub fn id() -> String {
    js_sys::global().field("chrome").field("runtime").string("id")
}

pub fn origin() -> String {
    format!("chrome-extension://{}", id())
}

/// The path of the page of ours that sent a message. A content script has its page's origin, and so gives `None`.
pub fn own_page(sender: &JsValue) -> Option<String> {
    let url = sender.text("url").filter(|_| sender.has_text("origin", &origin()))?;
    Some(Address::parse(&url)?.path)
}

/// Any call restarts the 30 s after which Chrome stops the worker.
pub fn stay_awake() {
    call("runtime.getPlatformInfo", &[]);
}

pub fn reload() {
    call("runtime.reload", &[]);
}
