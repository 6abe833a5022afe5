//! What the chat does only over a page: it talks to extension/overlay.js, and it shields itself from the agent.

use std::cell::RefCell;

use futures_lite::future::or;
use gloo_timers::future::TimeoutFuture;
use gloo_utils::{body, document, window};
use js_sys::Promise;
use slicc_bridge::chrome::js::{Fields, Pending};
use slicc_bridge::protocol::view::{Command, Cover};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{KeyboardEvent, MessageEvent, MessagePort};

use super::follower;
use crate::dom::{self, by_id};
use crate::link;

const STARTED: &str = "started";
pub const CLOSE: &str = "close";
/// The launcher then opens the side panel.
pub const FAILED: &str = "failed";
/// A frame that the page has moved out of sight paints nothing.
const PAINT_MS: u32 = 150;

thread_local! {
    static LAUNCHER: RefCell<Option<MessagePort>> = const { RefCell::new(None) };
}

pub fn is_overlay() -> bool {
    window().parent() != Ok(Some(window()))
}

/// The page can send this same greeting, but not with a token that the worker knows.
pub fn start() {
    by_id("close").set_hidden(false);
    dom::on(&document(), "keydown", |event| {
        if event.unchecked_ref::<KeyboardEvent>().key() == "Escape" && !body().inert() {
            tell_launcher(CLOSE);
        }
    });
    spawn_local(async {
        let Ok(greeting) = Pending::new(Ok(window().field("firstMessage"))).await else { return };
        let Ok(port) = greeting.field("ports").field("0").dyn_into::<MessagePort>() else { return };
        link::open(greeting.field("data").text("token"), super::handle);
        dom::on(&port, "message", |event| set_open(event.unchecked_ref::<MessageEvent>().data() == "opened"));
        port.start();
        LAUNCHER.set(Some(port));
        tell_launcher(STARTED);
    });
}

/// A closed overlay keeps its chat, but not its port.
fn set_open(is_open: bool) {
    link::set_suspended(!is_open);
    if is_open {
        link::send(Command::Reopened);
    }
}

/// Does nothing in the side panel.
pub fn tell_launcher(word: &str) {
    LAUNCHER.with_borrow(|port| port.as_ref().map(|port| port.post_message(&word.into())));
}

pub fn obey_shield(cover: Option<Cover>) {
    dom::set_attribute(&body(), "data-cover", cover.map_or("", Cover::name));
    let follower_obeyed = shield(cover.is_some());
    if cover.is_none() {
        return follower::offer_focus();
    }
    let reply = link::replier();
    spawn_local(async {
        or(painted(), TimeoutFuture::new(PAINT_MS)).await;
        follower_obeyed.await.ok();
        reply(Command::Shielded);
    });
}

/// Without a port, nobody would warn us of the agent's input.
pub fn shield_until_told() {
    if is_overlay() {
        shield(true);
    }
}

fn shield(is_raised: bool) -> Pending {
    body().set_inert(is_raised);
    follower::shield(is_raised)
}

/// Chrome routes input by what was last painted.
async fn painted() {
    for _ in 0..2 {
        let frame = Promise::new(&mut |resolve, _| drop(window().request_animation_frame(&resolve)));
        Pending::new(Ok(frame.into())).await.ok();
    }
}
