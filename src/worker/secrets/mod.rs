//! The user's secrets.

use wasm_bindgen::JsValue;

pub async fn load(_session: &JsValue) {}

pub fn scrub_json(value: JsValue) -> JsValue {
    value
}
