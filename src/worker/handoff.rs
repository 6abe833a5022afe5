//! Watches the responses to navigations, and passes what pages offer to the leader.

use std::cell::RefCell;

use js_sys::Uint8Array;
use slicc_bridge::address::Address;
use slicc_bridge::chrome::js::{Fields, from_js, to_js};
use slicc_bridge::chrome::tabs::{self, TabId};
use slicc_bridge::chrome::{notifications, storage};
use slicc_bridge::handoff::outbox::Recent;
use slicc_bridge::handoff::{self, Handoff, link};
use slicc_bridge::protocol::bridge::LICK;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::outbox::StoredOutbox;
use crate::{discovery, leader, settings, ui};

const ANNOUNCED_KEY: &str = "announcedHandoffs";
const NOTIFICATION_PREFIX: &str = "handoff:";

thread_local! {
    static OUTBOX: StoredOutbox = StoredOutbox::new(LICK);
    static ANNOUNCED: RefCell<Recent<100>> = RefCell::default();
}

pub fn load(session: &JsValue) {
    OUTBOX.with(|outbox| outbox.load(session));
    ANNOUNCED.set(from_js(session.field(ANNOUNCED_KEY)).unwrap_or_default());
    discovery::load(session);
}

pub fn leader_connected() {
    OUTBOX.with(StoredOutbox::send_again);
    discovery::send_again();
}

pub fn leader_ready() {
    leader_connected();
}

/// Takes the details of `webRequest.onHeadersReceived` for a main frame.
pub fn on_response(response: &JsValue) {
    let Some(page) = response.text("url").and_then(|url| handoff::visited(&url)) else { return };
    // The app's own pages have nothing to tell it, but for the one that exists to carry handoffs.
    let is_app = page.origin == leader::origin();
    if is_app && page.path != "/handoff" {
        return;
    }
    let tab = response.integer("tabId").unwrap_or(-1);
    let headers = response.items("responseHeaders");
    let links = link::parse(&headers.iter().filter_map(link_value).collect::<Vec<_>>());
    if let Some(handoff) = Handoff::find(&links, &page) {
        spawn_local(pass_on(handoff, page.clone(), tab));
    }
    if !is_app {
        spawn_local(discovery::explore(page, links, tab));
    }
}

pub async fn on_notification_clicked(id: String) {
    if id.starts_with(NOTIFICATION_PREFIX) {
        notifications::clear(&id);
        ui::set_handoff_unseen(false);
        leader::show().await;
    }
}

fn link_value(header: &JsValue) -> Option<String> {
    header.text("name").filter(|name| name.eq_ignore_ascii_case("link"))?;
    // Chrome gives bytes for a value that is not UTF-8. HTTP's own encoding is Latin-1.
    let latin1 = || Uint8Array::new(&header.field("binaryValue")).to_vec().into_iter().map(char::from).collect();
    Some(header.text("value").unwrap_or_else(latin1))
}

async fn pass_on(handoff: Handoff, page: Address, tab: TabId) {
    // The tab may still show the page before this one, whose title is not ours to pass on.
    let tab =
        tabs::get(tab).await.ok().filter(|tab| Address::parse(&tab.url).is_some_and(|at| at.origin == page.origin));
    let envelope = handoff.envelope(&page, tab.as_ref().map(|tab| tab.title.as_str()));
    if !envelope.is_blocked(&settings::get()) {
        OUTBOX.with(|outbox| outbox.send(envelope));
        announce(&handoff, &page);
    }
}

fn announce(handoff: &Handoff, page: &Address) {
    let identity = handoff.identity();
    if ANNOUNCED.with_borrow_mut(|announced| announced.insert(&identity)) {
        storage::set_session(ANNOUNCED_KEY, ANNOUNCED.with_borrow(to_js));
        let (title, text) = handoff.notice(page);
        notifications::show(&[NOTIFICATION_PREFIX, &identity].concat(), &title, &text);
        ui::set_handoff_unseen(true);
    }
}
