//! Browser control.

use slicc_bridge::chrome::tabs::TabId;
use wasm_bindgen::JsValue;

use crate::bridge::Reply;

pub fn load(_: &JsValue) {}
pub fn on_request(_: &JsValue, reply: Reply) {
    reply.send(Err("Browser control is not built yet.".into()));
}
pub fn on_event(_: &JsValue, _: &JsValue, _: JsValue) {}
pub fn on_detached(_: &JsValue, _: &JsValue) {}
pub fn on_committed(_: &JsValue) {}
pub fn on_opened(_: &JsValue) {}
pub fn on_removed(_: TabId) {}
pub fn on_replaced(_: TabId, _: TabId) {}
pub fn on_port_opened() {}
pub fn on_port_lost() {}
pub fn on_guards_changed() {}
pub fn end_all_sessions() {}
pub fn has_session(_: TabId) -> bool {
    false
}
