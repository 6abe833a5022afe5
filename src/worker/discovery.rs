//! Tells the leader when a site that the user visits describes itself to agents.

use std::cell::RefCell;

use slicc_bridge::address::Address;
use slicc_bridge::chrome::js::{Fields, from_js, object, to_js};
use slicc_bridge::chrome::tabs::{self, TabId};
use slicc_bridge::chrome::{network, storage};
use slicc_bridge::handoff::discovery::{Resource, linked_catalog};
use slicc_bridge::handoff::link::Link;
use slicc_bridge::handoff::outbox::Recent;
use slicc_bridge::protocol::bridge::{DISCOVERY, SET_DISCOVERY};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{AbortController, Response};

use crate::outbox::StoredOutbox;
use crate::wait::within;
use crate::{bridge, leader, settings};

const PROBED_KEY: &str = "probedOrigins";
const PROBE_MS: u32 = 3000;

thread_local! {
    static OUTBOX: StoredOutbox = StoredOutbox::new(DISCOVERY);
    static PROBED: RefCell<Recent<500>> = RefCell::default();
}

pub fn load(session: &JsValue) {
    OUTBOX.with(|outbox| outbox.load(session));
    PROBED.set(from_js(session.field(PROBED_KEY)).unwrap_or_default());
}

pub fn send_again() {
    OUTBOX.with(if settings::get().discovery { StoredOutbox::send_again } else { StoredOutbox::clear });
}

/// The app's only message outside a port. It comes when the user flips the app's own setting.
pub fn on_message(message: &JsValue, sender: &JsValue) {
    if message.has_text("type", SET_DISCOVERY) && leader::admit_sender(sender).is_ok() {
        settings::update(|settings| settings.discovery = message.flag("enabled") != Some(false));
    }
}

pub async fn explore(page: Address, links: Vec<Link>, tab: TabId) {
    // With nobody to tell, a site is not asked, and so keeps its turn for a later visit.
    if !bridge::is_connected() || !is_wanted(&page) || !tabs::get(tab).await.is_ok_and(|tab| !tab.incognito) {
        return;
    }
    if let Some(url) = linked_catalog(&links, &page) {
        report(Resource::AiCatalog, &url, &page);
    }
    if PROBED.with_borrow_mut(|probed| probed.insert(&page.origin)) {
        storage::set_session(PROBED_KEY, PROBED.with_borrow(to_js));
        Resource::ALL.into_iter().for_each(|resource| spawn_local(probe(resource, page.clone())));
    }
}

fn is_wanted(page: &Address) -> bool {
    let settings = settings::get();
    settings.discovery && !settings.paused && !settings.blocks(&page.host)
}

async fn probe(resource: Resource, page: Address) {
    let url = resource.usual_url(&page);
    let Some(response) = head_of(&url).await else { return };
    let content_type = response.headers().get("content-type").ok().flatten().unwrap_or_default();
    if resource.is_found(response.status(), &content_type) {
        report(resource, &url, &page);
    }
}

/// A GET that carries nothing of the user's, leaves nothing behind, and ends before the body.
async fn head_of(url: &str) -> Option<Response> {
    let request = AbortController::new().ok()?;
    let options =
        object! { "credentials": "omit", "redirect": "manual", "cache": "no-store", "signal": request.signal() };
    let response = within(PROBE_MS, network::fetch(url, &options)).await;
    request.abort();
    Some(response?.ok()?.unchecked_into())
}

fn report(resource: Resource, url: &str, page: &Address) {
    if is_wanted(page) {
        OUTBOX.with(|outbox| outbox.send(resource.envelope(url, page)));
    }
}
