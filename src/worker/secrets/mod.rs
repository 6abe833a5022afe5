//! The user's secrets.

use std::cell::RefCell;
use std::rc::Rc;

use slicc_bridge::secrets::Keyring;
use wasm_bindgen::JsValue;

thread_local! {
    static CURRENT: RefCell<Rc<Keyring>> = RefCell::default();
}

pub async fn load(_session: &JsValue) {}

pub fn current() -> Rc<Keyring> {
    CURRENT.with_borrow(Rc::clone)
}

pub fn scrub_json(value: JsValue) -> JsValue {
    value
}
