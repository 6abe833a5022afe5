//! The leader's long-lived port: the handshake, CDP requests in, responses and events out.

use std::cell::RefCell;
use std::rc::Rc;

use slicc_bridge::chrome::js::{Fields, object};
use slicc_bridge::leader::Refusal;
use slicc_bridge::protocol::bridge::{HELLO, JOIN_URL, REJECTED, REQUEST, RESPONSE, VERSION, WELCOME};
use wasm_bindgen::JsValue;

use crate::port::Port;
use crate::{cdp, handoff, leader, secrets, ui};

thread_local! {
    static CURRENT: RefCell<Option<Rc<Channel>>> = const { RefCell::new(None) };
}

struct Channel {
    port: Port,
    id: JsValue,
}

/// The way back for one request. Sending consumes it, so nothing is answered twice.
pub struct Reply {
    channel: Rc<Channel>,
    id: JsValue,
}

pub async fn serve(port: Port, admitted: Result<(), Refusal>) {
    let Some(channel) = shake_hands(port, admitted).await else { return };
    if let Some(earlier) = CURRENT.replace(Some(channel.clone())) {
        earlier.port.close();
    }
    cdp::on_port_opened();
    handoff::leader_connected();
    ui::changed();
    while let Some(message) = channel.port.next().await {
        if message.field("channelId") == channel.id && message.integer("bridge") == Some(VERSION) {
            receive(&channel, &message);
        }
    }
    if CURRENT.with_borrow_mut(|current| current.take_if(|current| Rc::ptr_eq(current, &channel))).is_some() {
        cdp::on_port_lost();
        ui::changed();
    }
}

/// Even a refusal waits for the hello, as the app hears only what carries its `channelId`.
async fn shake_hands(port: Port, admitted: Result<(), Refusal>) -> Option<Rc<Channel>> {
    let first = loop {
        let message = port.next().await?;
        if message.number("bridge").is_some() && message.field("channelId").is_string() {
            break message;
        }
    };
    let channel = Channel { port, id: first.field("channelId") };
    let reason = match admitted {
        Err(refusal) => refusal.to_string(),
        Ok(()) if first.integer("bridge") != Some(VERSION) => "version-mismatch".into(),
        Ok(()) if first.field("kind") != HELLO => "expected-hello-first".into(),
        Ok(()) => return channel.post(WELCOME, object! {}).ok().map(|()| Rc::new(channel)),
    };
    channel.post(REJECTED, object! { "reason": reason }).ok();
    None
}

fn receive(channel: &Rc<Channel>, message: &JsValue) {
    match message.text("kind").as_deref() {
        Some(REQUEST) if message.number("id").is_some() => {
            cdp::on_request(message, Reply { channel: channel.clone(), id: message.field("id") });
        }
        Some(JOIN_URL) if message.field("joinUrl").is_null() => leader::note_join_url(None),
        Some(JOIN_URL) if message.field("joinUrl").is_string() => leader::note_join_url(message.text("joinUrl")),
        _ => {}
    }
}

pub fn is_connected() -> bool {
    CURRENT.with_borrow(Option::is_some)
}

/// Sends `fields` unasked, with secrets masked. False if no leader is connected.
pub fn push(kind: &str, fields: JsValue) -> bool {
    let channel = CURRENT.with_borrow(Clone::clone);
    channel.is_some_and(|channel| channel.post(kind, secrets::scrub_json(fields)).is_ok())
}

impl Reply {
    pub fn send(self, outcome: Result<JsValue, String>) {
        let post = |key, value| {
            let fields = object! { "id": &self.id };
            fields.put(key, &secrets::scrub_json(value));
            self.channel.post(RESPONSE, fields)
        };
        let posted = match outcome {
            Ok(result) => post(
                "result",
                if result.is_object() {
                    result
                } else {
                    object! {}
                },
            ),
            Err(error) => post("error", error.into()),
        };
        if posted.is_err() {
            post("error", "The reply is too large: Chrome limits a message to 64 MiB. Ask for it in parts.".into())
                .ok();
        }
    }
}

impl Channel {
    fn post(&self, kind: &str, fields: JsValue) -> Result<(), String> {
        fields.put("bridge", &VERSION.into());
        fields.put("channelId", &self.id);
        fields.put("kind", &kind.into());
        self.port.post(&fields)
    }
}
