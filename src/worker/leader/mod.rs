//! Knows which tab is the leader, and follows what it says about itself.

mod upkeep;

use std::cell::RefCell;

use slicc_bridge::address::Address;
use slicc_bridge::chrome::js::{Fields, from_js, to_js};
use slicc_bridge::chrome::tabs::TabId;
use slicc_bridge::chrome::{runtime, storage};
use slicc_bridge::leader::{Leader, LinkStatus, Page, Refusal, Sender, Site};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::port::Port;
use crate::wait::sleep;
use crate::{cdp, handoff, settings, ui};
pub use upkeep::{adopt_restored, ensure, on_installed, open_settings, replace, retry, show};

const KEY: &str = "leader";
/// A leader that started before the extension was updated gives no sign of readiness again.
const ASSUME_READY_MS: u32 = 15_000;

thread_local! {
    static LEADER: RefCell<Leader> = RefCell::default();
    static BUILT_FOR: Site = Site { origin: origin_in_manifest(), extension_id: runtime::id() };
}

pub fn load(session: &JsValue) {
    LEADER.set(from_js(session.field(KEY)).unwrap_or_default());
}

pub fn site() -> Site {
    let built_for = BUILT_FOR.with(Site::clone);
    Site { origin: settings::get().leader.clone().unwrap_or(built_for.origin), ..built_for }
}

pub fn origin() -> String {
    site().origin
}

/// The build puts its leader first among the origins that may connect.
fn origin_in_manifest() -> String {
    let patterns = runtime::manifest().field("externally_connectable").items("matches");
    let address = patterns.first().and_then(JsValue::as_string).and_then(|pattern| Address::parse(&pattern));
    address.expect("the manifest names a leader").origin
}

pub fn tab() -> Option<TabId> {
    LEADER.with_borrow(Leader::tab)
}

pub fn status() -> LinkStatus {
    if settings::get().moved_to_seven { LinkStatus::MovedToSeven } else { LEADER.with_borrow(Leader::status) }
}

pub fn is_ready() -> bool {
    LEADER.with_borrow(Leader::is_ready)
}

pub fn join_url() -> Option<String> {
    LEADER.with_borrow(|leader| leader.join_url().map(Into::into))
}

pub fn admit(port: &Port) -> Result<(), Refusal> {
    admit_sender(&port.sender()).inspect(|()| port.hold_worker())
}

pub fn admit_sender(sender: &JsValue) -> Result<(), Refusal> {
    let tab = sender.field("tab");
    let sender = Sender {
        origin: sender.string("origin"),
        url: sender.string("url"),
        tab: tab.integer("id"),
        // A prerendered or cached document is not the tab's top frame, whatever its number.
        frame: sender.integer("frameId").filter(|_| sender.has_text("documentLifecycle", "active")),
        document: sender.string("documentId"),
        incognito: tab.is_true("incognito"),
        is_driven: tab.integer("id").is_some_and(cdp::has_session),
    };
    change(|leader| leader.admit(&site(), &sender))
}

pub fn note_ready() {
    change(Leader::became_ready);
}

pub fn note_join_url(url: Option<String>) {
    change(|leader| leader.announced(url));
    let document = LEADER.with_borrow(|leader| leader.document().map(String::from));
    spawn_local(async move {
        sleep(ASSUME_READY_MS).await;
        if LEADER.with_borrow(|leader| leader.document() == document.as_deref()) {
            note_ready();
        }
    });
}

/// Every change goes through here, so that it is stored and its consequences follow.
fn change<T>(edit: impl FnOnce(&mut Leader) -> T) -> T {
    let before = LEADER.with_borrow(Leader::clone);
    let mut after = before.clone();
    let outcome = edit(&mut after);
    if after != before {
        follow(&before, after);
    }
    outcome
}

fn follow(before: &Leader, after: Leader) {
    storage::set_session(KEY, to_js(&after));
    LEADER.set(after.clone());
    if before.document() != after.document() {
        cdp::end_all_sessions();
    }
    if let Some(id) = after.tab().filter(|&id| before.tab() != Some(id)) {
        spawn_local(upkeep::settle_in(id));
    }
    if after.document().is_some() && settings::get().moved_to_seven {
        settings::update(|settings| settings.moved_to_seven = false);
    }
    if after.is_ready() && !before.is_ready() {
        handoff::leader_ready();
    }
    ui::changed();
}

pub fn on_committed(navigation: &JsValue) {
    let (Some(id), Some(0)) = (navigation.integer("tabId"), navigation.integer("frameId")) else { return };
    let url = navigation.string("url");
    match (site().page_at(&url), tab() == Some(id)) {
        (Page::Leader, true) => change(|leader| leader.loaded(id, &navigation.string("documentId"))),
        (Page::Leader, false) => spawn_local(upkeep::on_second_tab(id)),
        (Page::Seven, true) => {
            change(|leader| *leader = Leader::in_tab(id));
            settings::update(|settings| settings.moved_to_seven = true);
        }
        // A tab that was to load the leader and came up blank would stay pinned beside the next one.
        (_, true) if url == "about:blank" && LEADER.with_borrow(|leader| leader.document().is_none()) => {
            spawn_local(upkeep::load_in(id));
        }
        (_, true) => on_removed(id),
        (_, false) => {}
    }
}

pub fn on_failed(navigation: &JsValue) {
    let is_leader = navigation.integer("tabId") == tab() && navigation.integer("frameId") == Some(0);
    if is_leader && navigation.field("error") != "net::ERR_ABORTED" {
        change(Leader::failed_to_load);
    }
}

pub fn on_removed(id: TabId) {
    if tab() == Some(id) {
        change(|leader| *leader = Leader::default());
    }
}

pub fn on_replaced(old: TabId, new: TabId) {
    if tab() == Some(old) {
        change(|leader| *leader = Leader::in_tab(new));
    }
}
