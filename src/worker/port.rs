//! A port as something to await, so that each is served by one plain `async fn`.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use gloo_timers::callback::Interval;
use js_sys::Function;
use slicc_bridge::chrome::runtime;
use wasm_bindgen::{JsCast, JsValue};

use crate::wait::Signal;

/// Well within the 30 s after which Chrome stops a silent worker.
const HEARTBEAT_MS: u32 = 20_000;

thread_local! {
    /// The loader counts upwards, so this is sorted by id.
    static OPEN: RefCell<Vec<(i32, Weak<Shared>)>> = const { RefCell::new(Vec::new()) };
    static HEARTBEAT: RefCell<Weak<Interval>> = RefCell::default();
}

/// Closes when its last clone is dropped.
#[derive(Clone)]
pub struct Port(Rc<Shared>);

struct Shared {
    id: i32,
    chrome: runtime::Port,
    /// Tells the loader of a close on our side, for which Chrome fires no event.
    forget: Function,
    inbox: RefCell<VecDeque<JsValue>>,
    is_closed: Cell<bool>,
    changed: Signal,
    heartbeat: Cell<Option<Rc<Interval>>>,
}

impl Port {
    pub fn open(id: i32, port: JsValue, forget: JsValue) -> Self {
        let shared = Rc::new(Shared {
            id,
            chrome: port.unchecked_into(),
            forget: forget.unchecked_into(),
            inbox: RefCell::default(),
            is_closed: Cell::new(false),
            changed: Signal::default(),
            heartbeat: Cell::new(None),
        });
        OPEN.with_borrow_mut(|open| open.push((id, Rc::downgrade(&shared))));
        Self(shared)
    }

    pub fn name(&self) -> String {
        self.0.chrome.name()
    }

    pub fn sender(&self) -> JsValue {
        self.0.chrome.sender()
    }

    /// The next message. `None` once the port has closed and all that came before is read.
    pub async fn next(&self) -> Option<JsValue> {
        let next = || self.next_if_any().map(Some).or(self.is_closed().then_some(None));
        self.0.changed.until(next).await
    }

    pub fn next_if_any(&self) -> Option<JsValue> {
        self.0.inbox.borrow_mut().pop_front()
    }

    pub async fn closed(&self) {
        self.0.changed.until(|| self.is_closed().then_some(())).await;
    }

    pub fn is_closed(&self) -> bool {
        self.0.is_closed.get()
    }

    /// Fails if the port has closed or the message is over Chrome's 64 MiB.
    pub fn post(&self, message: &JsValue) -> Result<(), String> {
        self.0.chrome.post(message)
    }

    pub fn close(&self) {
        self.0.close();
    }

    /// Keeps the worker running while this port is open. Neither a silent port nor a pending fetch does.
    pub fn hold_worker(&self) {
        let heartbeat = HEARTBEAT.with_borrow(Weak::upgrade);
        let heartbeat = heartbeat.unwrap_or_else(|| Rc::new(Interval::new(HEARTBEAT_MS, runtime::stay_awake)));
        HEARTBEAT.set(Rc::downgrade(&heartbeat));
        self.0.heartbeat.set(Some(heartbeat));
    }
}

impl PartialEq for Port {
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

impl Shared {
    fn close(&self) {
        if !self.is_closed.replace(true) {
            OPEN.with_borrow_mut(|open| open.retain(|(id, _)| *id != self.id));
            self.chrome.disconnect();
            self.forget.call0(&JsValue::UNDEFINED).ok();
            self.heartbeat.take();
            self.changed.notify();
        }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.close();
    }
}

pub fn deliver(id: i32, message: JsValue) {
    if let Some(port) = find(id) {
        port.inbox.borrow_mut().push_back(message);
        port.changed.notify();
    }
}

pub fn note_closed(id: i32) {
    if let Some(port) = find(id) {
        port.close();
    }
}

pub fn is_any_open(names: &[&str]) -> bool {
    OPEN.with_borrow(|open| {
        open.iter().filter_map(|(_, port)| port.upgrade()).any(|port| names.contains(&&*port.chrome.name()))
    })
}

fn find(id: i32) -> Option<Rc<Shared>> {
    OPEN.with_borrow(|open| open[open.binary_search_by_key(&id, |(id, _)| *id).ok()?].1.upgrade())
}
