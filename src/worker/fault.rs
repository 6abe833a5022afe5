//! Our own bugs. The loader replaces a failed wasm instance; the last fault is kept for the status page.

use std::cell::RefCell;

use slicc_bridge::chrome::js::Fields;
use slicc_bridge::chrome::storage;
use wasm_bindgen::{JsValue, throw_str};

const KEY: &str = "fault";

thread_local! {
    static LAST: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Reports where, and not what: a panic's message can quote a secret.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let (file, line) = panic.location().map_or(("?", 0), |place| (place.file(), place.line()));
        throw_str(&format!("slicc-bridge panicked at {file}:{line}"));
    }));
}

pub fn load(session: &JsValue, fresh: Option<String>) {
    let fresh = fresh.and_then(|text| crate::secrets::scrub_json(text.into()).as_string());
    if let Some(text) = &fresh {
        storage::set_session(KEY, text.into());
    }
    LAST.set(fresh.or_else(|| session.text(KEY)));
}

pub fn last() -> Option<String> {
    LAST.with_borrow(Clone::clone)
}
