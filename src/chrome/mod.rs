//! Typed bindings to `chrome.*`. A failure is Chrome's own error text.
//!
//! A binding starts its call at once, not when it is awaited: calls reach Chrome in the order in
//! which they are made, and one whose outcome does not matter needs no task.

pub mod cipher;
pub mod connection;
pub mod debugger;
pub mod js;
pub mod keystore;
pub mod network;
pub mod notifications;
mod reader;
pub mod rules;
pub mod runtime;
pub mod storage;
pub mod tabs;
pub mod text;
pub mod windows;

use js_sys::{Array, Function, Reflect};
use wasm_bindgen::{JsCast, JsValue};

use js::{Fields, Pending};

/// Calls `chrome.<path>`, such as `tabs.query`.
pub fn call(path: &str, arguments: &[JsValue]) -> Pending {
    let (api, method) = path.rsplit_once('.').expect("a path names an API and its method");
    let api = api.split('.').fold(js_sys::global().field("chrome"), |parent, name| parent.field(name));
    let arguments: Array = arguments.iter().collect();
    Pending::new(Reflect::apply(api.field(method).unchecked_ref::<Function>(), &api, &arguments))
}
