//! An outbox that lasts for the browser session, and empties into the bridge.

use std::cell::RefCell;

use slicc_bridge::chrome::js::{Fields, from_js, object_from, to_js};
use slicc_bridge::chrome::storage;
use slicc_bridge::handoff::outbox::{Envelope, Outbox};
use wasm_bindgen::JsValue;

use crate::{bridge, leader, settings};

pub struct StoredOutbox {
    /// The kind of message, which is also the key in storage.
    kind: &'static str,
    waiting: RefCell<Outbox>,
}

impl StoredOutbox {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, waiting: RefCell::default() }
    }

    pub fn load(&self, session: &JsValue) {
        self.waiting.replace(from_js(session.field(self.kind)).unwrap_or_default());
    }

    pub fn send(&self, envelope: Envelope) {
        if !self.deliver(&envelope) {
            self.change(|waiting| waiting.keep(envelope));
        }
    }

    pub fn send_again(&self) {
        if !self.waiting.borrow().is_empty() {
            self.change(|waiting| waiting.flush(|envelope| self.deliver(envelope)));
        }
    }

    pub fn clear(&self) {
        self.change(|waiting| *waiting = Outbox::default());
    }

    /// Whether the envelope is done with. Its site may have been blocked while it waited.
    fn deliver(&self, envelope: &Envelope) -> bool {
        let fields: Vec<_> = envelope.fields.iter().map(|(name, value)| (name.as_str(), value.into())).collect();
        envelope.is_blocked(&settings::get()) || (bridge::push(self.kind, object_from(&fields)) && leader::is_ready())
    }

    fn change(&self, edit: impl FnOnce(&mut Outbox)) {
        let mut waiting = self.waiting.borrow_mut();
        edit(&mut waiting);
        storage::set_session(self.kind, to_js(&*waiting));
    }
}
