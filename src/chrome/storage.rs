use wasm_bindgen::JsValue;

use super::call;
use super::js::{Pending, object, object_from};

/// In memory until the browser closes or the extension updates. Closed to content scripts.
pub fn set_session(key: &str, value: JsValue) -> Pending {
    call("storage.session.set", &[object_from(&[(key, value)])])
}

pub fn set_local(key: &str, value: JsValue) -> Pending {
    call("storage.local.set", &[object_from(&[(key, value)])])
}

pub fn close_local_to_content_scripts() -> Pending {
    call("storage.local.setAccessLevel", &[object! { "accessLevel": "TRUSTED_CONTEXTS" }])
}
