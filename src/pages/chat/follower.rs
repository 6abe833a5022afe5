//! The frame with SLICC's chat, and the messages that pass between it and us.

use std::cell::RefCell;

use gloo_utils::{body, document, window};
use js_sys::Promise;
use slicc_bridge::chrome::js::{Fields, Pending, array, object, object_from};
use slicc_bridge::protocol::cherry::{self, FOLLOWER_PATH, HIDDEN_FEATURES, VERSIONS};
use slicc_bridge::protocol::view::Command;
use slicc_bridge::view::handshake::{Answer, Handshake};
use slicc_bridge::view::notice::Follower;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlIFrameElement, MessageChannel, MessageEvent};

use super::{overlay, stage};
use crate::dom::{self, by_id};
use crate::link;

/// What extension/follower.js says.
const GUARDED: &str = "guarded";
const ESCAPE: &str = "escape";

thread_local! {
    static FRAME: RefCell<Option<Frame>> = const { RefCell::new(None) };
}

struct Frame {
    element: HtmlIFrameElement,
    origin: String,
    join_url: String,
    handshake: Handshake,
    /// Whether follower.js runs in it. Over a page, a frame without it gets no welcome.
    is_guarded: bool,
}

pub fn listen() {
    dom::on(&window(), "message", |event| receive(event.unchecked_ref()));
}

/// Leaves a frame with the same join URL alone, and says whether it did not.
pub fn join(origin: &str, join_url: Option<&str>) -> bool {
    let is_same = FRAME.with_borrow(|frame| frame.as_ref().map(|frame| frame.join_url.as_str()) == join_url);
    if !is_same {
        FRAME.set(join_url.map(|join_url| Frame::load(origin, join_url)));
    }
    !is_same
}

pub fn reload() {
    FRAME.set(FRAME.take().map(|frame| Frame::load(&frame.origin, &frame.join_url)));
}

/// Passes on a focus that this page has, and that none of its controls is using.
pub fn offer_focus() {
    let is_free = document().has_focus() == Ok(true) && document().active_element() == Some(body().into());
    if let Some(element) = FRAME.with_borrow(|frame| Some(frame.as_ref()?.element.clone())).filter(|_| is_free) {
        dom::focus(&element);
    }
}

/// Resolves once the frame has obeyed. One that is still loading starts shielded, and needs no word.
pub fn shield(is_raised: bool) -> Pending {
    let obeyed = FRAME.with_borrow(|frame| frame.as_ref().filter(|frame| frame.is_guarded)?.shield(is_raised));
    Pending::new(Ok(obeyed.into()))
}

fn receive(event: &MessageEvent) {
    let message = event.data();
    let progress = FRAME.with_borrow_mut(|frame| frame.as_mut().filter(|frame| frame.sent(event))?.receive(&message));
    if let Some(follower) = progress {
        stage::set_follower(follower);
    }
}

impl Frame {
    fn load(origin: &str, join_url: &str) -> Self {
        let element: HtmlIFrameElement = dom::from_template("follower-frame").unchecked_into();
        element.set_src(&format!("{origin}{FOLLOWER_PATH}"));
        // In a shadow root it is not among `window.frames`, through which an outer page could navigate or focus it.
        let root = by_id("follower").shadow_root().expect("the markup declares a shadow root");
        root.append_child(&element).expect("a shadow root takes an element");
        Self {
            element,
            origin: origin.into(),
            join_url: join_url.into(),
            handshake: Handshake::default(),
            is_guarded: false,
        }
    }

    fn sent(&self, event: &MessageEvent) -> bool {
        event.origin() == self.origin && self.element.content_window().map(Into::into) == event.source()
    }

    fn receive(&mut self, message: &JsValue) -> Option<Follower> {
        if *message == ESCAPE {
            overlay::tell_launcher(overlay::CLOSE);
        } else if *message == GUARDED {
            self.is_guarded = true;
            self.shield(body().inert());
        }
        let (version, channel) = (message.integer("cherry")?, message.text("channelId")?);
        let kind = message.text("kind")?;
        if kind == cherry::HELLO && (self.is_guarded || !overlay::is_overlay()) {
            return self.greet(version, &channel);
        }
        if !self.handshake.has_welcomed(&channel) {
            return None;
        }
        match (kind.as_str(), message.text("name").as_deref()) {
            (cherry::EVENT, Some(cherry::READY)) => return Some(Follower::Live),
            (cherry::EVENT, Some(cherry::DISCONNECTED)) => return Some(Follower::Reconnecting),
            (cherry::EVENT, Some(cherry::OPEN_LEADER)) => link::send(Command::OpenLeaderSettings),
            (cherry::EVENT, Some(cherry::FOCUS_LEADER)) => link::send(Command::ShowLeader),
            (cherry::CDP_REQUEST, _) => {
                let error = object! { "code": cherry::METHOD_NOT_FOUND, "message": "This host only shows the chat." };
                self.post(
                    version,
                    &channel,
                    cherry::CDP_RESPONSE,
                    object! { "id": message.field("id"), "error": error },
                );
            }
            _ => {}
        }
        None
    }

    fn shield(&self, is_raised: bool) -> Option<Promise> {
        let channel = MessageChannel::new().ok()?;
        let (message, reply) = (object! { "shield": is_raised }, array([channel.port2()]));
        self.element.content_window()?.post_message_with_transfer(&message, &self.origin, &reply).ok()?;
        Some(Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve))))
    }

    fn greet(&mut self, version: i32, channel: &str) -> Option<Follower> {
        if self.handshake.hello(channel, version)? == Answer::Mismatch {
            self.post(VERSIONS[0], channel, cherry::VERSION_MISMATCH, object! { "peerVersion": version });
            return None;
        }
        let features = object_from(&HIDDEN_FEATURES.map(|name| (name, JsValue::FALSE)));
        self.post(version, channel, cherry::WELCOME, object! { "joinUrl": &self.join_url, "features": features });
        Some(Follower::Live)
    }

    fn post(&self, version: i32, channel: &str, kind: &str, fields: JsValue) {
        fields.put("cherry", &version.into());
        fields.put("channelId", &channel.into());
        fields.put("kind", &kind.into());
        if let Some(window) = self.element.content_window() {
            window.post_message(&fields, &self.origin).ok();
        }
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        self.element.remove();
    }
}
