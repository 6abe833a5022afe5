use wasm_bindgen::JsValue;

use super::call;
use super::js::Pending;

pub type WindowId = i32;

pub fn get(id: WindowId) -> Pending {
    call("windows.get", &[id.into()])
}

pub fn create(properties: JsValue) -> Pending {
    call("windows.create", &[properties])
}

pub fn update(id: WindowId, properties: JsValue) -> Pending {
    call("windows.update", &[id.into(), properties])
}
