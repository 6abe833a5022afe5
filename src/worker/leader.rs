//! Keeps exactly one pinned leader tab, and follows what it says about itself.

use std::cell::RefCell;

use slicc_bridge::address::Address;
use slicc_bridge::chrome::js::{Fields, array, from_js, object, to_js};
use slicc_bridge::chrome::tabs::{self, Tab, TabId};
use slicc_bridge::chrome::{runtime, storage, windows};
use slicc_bridge::leader::{Leader, LinkStatus, Page, Refusal, Sender, Site};
use slicc_bridge::protocol::bridge::OPEN_SETTINGS;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::port::Port;
use crate::wait::{Lock, sleep};
use crate::{bridge, cdp, handoff, settings, ui};

const KEY: &str = "leader";
/// A leader that started before the extension was updated gives no sign of readiness again.
const ASSUME_READY_MS: u32 = 15_000;

thread_local! {
    static LEADER: RefCell<Leader> = RefCell::default();
    static UPKEEP: &'static Lock = Lock::leak();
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
    if after.tab().is_some() && before.tab() != after.tab() {
        spawn_local(adopt_restored());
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
        (Page::Leader, false) => spawn_local(adopt_restored()),
        (Page::Seven, true) => {
            change(|leader| *leader = Leader::in_tab(id));
            settings::update(|settings| settings.moved_to_seven = true);
        }
        // A tab that was to load the leader and came up blank would stay pinned beside the next one.
        (_, true) if url == "about:blank" && LEADER.with_borrow(|leader| leader.document().is_none()) => {
            spawn_local(load_in(id));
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

/// An update opens no leader that the user had closed.
pub async fn on_installed(is_first_install: bool) {
    if is_first_install { ensure().await } else { adopt_restored().await }
}

pub async fn adopt_restored() {
    let _turn = UPKEEP.with(|lock| *lock).turn().await;
    keep_one().await;
}

/// The user wants the chat: there is a running leader after this. One that runs already is left alone.
pub async fn ensure() {
    let _turn = UPKEEP.with(|lock| *lock).turn().await;
    let kept = keep_one().await;
    match kept {
        _ if settings::get().moved_to_seven => {}
        None => open().await,
        Some(tab) if tab.unloaded || status() == LinkStatus::Unreachable || lacks_our_id(&tab) => restart(&tab).await,
        Some(_) => {}
    }
}

/// The user asks to mend the link. Only a leader that has no working one is loaded again.
pub async fn retry() {
    let _turn = UPKEEP.with(|lock| *lock).turn().await;
    match keep_one().await {
        None => open().await,
        Some(tab) if status() == LinkStatus::Connected && bridge::is_connected() && !tab.unloaded => {}
        Some(tab) => restart(&tab).await,
    }
}

pub async fn show() {
    ensure().await;
    if let Some(id) = tab() {
        tabs::raise(id).await.ok();
    }
}

pub async fn open_settings() {
    show().await;
    // The app loses the message while it starts.
    for _ in 0..120 {
        if tab().is_none() || (is_ready() && bridge::push(OPEN_SETTINGS, object! {})) {
            return;
        }
        sleep(250).await;
    }
}

/// The user chose another leader.
pub async fn replace() {
    let old = tab();
    change(|leader| *leader = Leader::default());
    settings::update(|settings| settings.moved_to_seven = false);
    ensure().await;
    // Last, since closing a window's only tab would close the window.
    old.map(tabs::remove);
}

/// Picks the leader among the open tabs, pins it, and closes the others.
async fn keep_one() -> Option<Tab> {
    let site = site();
    let mut found = tabs::query(object! {}).await.ok()?;
    let recorded = tab();
    found.retain(|tab| {
        Some(tab.id) == recorded
            || (site.page_at(&tab.url) == Page::Leader && !tab.incognito && !cdp::has_session(tab.id))
    });
    let kept = found.iter().min_by_key(|tab| (Some(tab.id) != recorded, tab.unloaded, !tab.pinned)).cloned();
    if kept.as_ref().map(|tab| tab.id) != recorded {
        change(|leader| *leader = kept.as_ref().map_or_else(Leader::default, |tab| Leader::in_tab(tab.id)));
    }
    let kept = kept?;
    for extra in found.iter().filter(|tab| tab.id != kept.id) {
        tabs::remove(extra.id).await.ok();
    }
    if !kept.pinned || kept.auto_discardable {
        tabs::update(kept.id, object! { "pinned": true, "autoDiscardable": false }).await.ok();
    }
    Some(kept)
}

async fn open() {
    let url = site().leader_url();
    let id = match tabs::create(object! { "url": &url, "pinned": true, "active": false }).await {
        Ok(tab) => Some(tab.id),
        // Chrome can run without a window.
        Err(_) => {
            let window = windows::create(object! { "url": array([url]), "focused": false }).await.unwrap_or_default();
            window.items("tabs").first().and_then(|tab| tab.integer("id"))
        }
    };
    if let (Some(id), None) = (id, tab()) {
        change(|leader| *leader = Leader::in_tab(id));
    }
    keep_one().await;
}

async fn restart(tab: &Tab) {
    let site = site();
    change(|leader| *leader = Leader::in_tab(tab.id));
    // A reload keeps the parameters that the app has added.
    if site.page_at(&tab.url) == Page::Leader && !lacks_our_id(tab) {
        tabs::reload(tab.id).await.ok();
    } else {
        load_in(tab.id).await;
    }
}

async fn load_in(id: TabId) {
    tabs::update(id, object! { "url": site().leader_url() }).await.ok();
}

/// Without `ext`, the app never contacts an extension.
fn lacks_our_id(tab: &Tab) -> bool {
    !bridge::is_connected() && Address::parse(&tab.url).is_some_and(|address| address.parameter("ext").is_none())
}
