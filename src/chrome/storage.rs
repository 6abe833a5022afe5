use wasm_bindgen::JsValue;

use super::call;
use super::js::{Pending, object, with_field};

/// In memory until the browser closes or the extension updates. Closed to content scripts.
pub fn set_session(key: &str, value: JsValue) -> Pending {
    call("storage.session.set", &[with_field(object! {}, key, value)])
}

pub fn set_local(key: &str, value: JsValue) -> Pending {
    call("storage.local.set", &[with_field(object! {}, key, value)])
}

pub fn close_local_to_content_scripts() -> Pending {
    call("storage.local.setAccessLevel", &[object! { "accessLevel": "TRUSTED_CONTEXTS" }])
}
