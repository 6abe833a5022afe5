//! Keeps Chrome's rules in step with `slicc_bridge::cdp::fence`.

use std::cell::{Cell, RefCell};

use slicc_bridge::cdp::fence::{Attached, Choice, Fence, InFront, Rule};
use slicc_bridge::cdp::{Cause, TabId};
use slicc_bridge::chrome::js::{Fields, Pending, array, now, object};
use slicc_bridge::chrome::rules;
use slicc_bridge::chrome::tabs::{self, Tab};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::{frames, guard, table};
use crate::settings;
use crate::wait::{Lock, sleep};

const RULES: [i32; 5] = [200, 201, 202, 203, 204];
const REVIEW_MS: u32 = 500;

thread_local! {
    static FENCE: RefCell<Fence> = RefCell::default();
    /// An earlier worker may have left the rules.
    static MAY_STAND: Cell<bool> = Cell::new(is_needed());
    static IS_REVIEWING: Cell<bool> = const { Cell::new(false) };
    static CHANGING: &'static Lock = Lock::leak();
}

pub fn is_needed() -> bool {
    !settings::get().blocked.is_empty()
}

/// Goes ahead of each command in a tab. Callers resume in the order in which they came.
pub async fn close_around(tab: TabId, may_open_a_tab: bool) -> Result<(), Cause> {
    let _turn = CHANGING.with(|lock| *lock).turn().await;
    if may_open_a_tab {
        let known = known_tabs().await?;
        FENCE.with_borrow_mut(|fence| fence.expect_popup(known, now()));
    }
    let has_changed = FENCE.with_borrow_mut(|fence| fence.close_around(&describe(tab)));
    if has_changed || may_open_a_tab { stands().await } else { Ok(()) }
}

/// Fences the tab that `creation` makes, from its first request on.
pub async fn create(creation: impl Future<Output = Result<Tab, Cause>>) -> Result<Tab, Cause> {
    let turn = if is_needed() { Some(CHANGING.with(|lock| *lock).turn().await) } else { None };
    if turn.is_some() {
        let known = known_tabs().await?;
        FENCE.with_borrow_mut(|fence| fence.expect_creation(Some(known)));
    }
    let created = match stands().await {
        Ok(()) => creation.await,
        Err(cause) => Err(cause),
    };
    if turn.is_some() {
        FENCE.with_borrow_mut(|fence| fence.expect_creation(None));
    }
    note_opened(created.as_ref().ok().map(|tab| tab.id));
    created
}

/// A page has opened a tab or a popup.
pub fn on_opened(details: &JsValue) {
    let source = details.integer("sourceTabId").filter(|source| table::attached_tabs().contains(source));
    if source.is_some_and(|source| FENCE.with_borrow(|fence| fence.claims_popup_of(source))) {
        note_opened(details.integer("tabId"));
    }
}

fn note_opened(tab: Option<TabId>) {
    if let Some(tab) = tab {
        FENCE.with_borrow_mut(|fence| fence.note_opened(tab, now()));
    }
    update();
}

/// Resolves once the fence stands as it should.
pub async fn stands() -> Result<(), Cause> {
    // An earlier change may still be under way, and Chrome answers this one after it.
    MAY_STAND.set(MAY_STAND.get() || is_needed());
    match update() {
        Some(change) => Ok(change.await.map(drop)?),
        None => Ok(()),
    }
}

pub fn update() -> Option<Pending> {
    if !is_needed() || settings::get().paused {
        FENCE.take();
    }
    let mut rules = Vec::new();
    if is_needed() {
        let wanted = FENCE.with_borrow(|fence| fence.rules(&attached(), &settings::get().blocked));
        rules.extend(RULES.iter().zip(&wanted).map(|(&id, rule)| for_chrome(id, rule)));
    }
    let stands = !rules.is_empty();
    if stands && !IS_REVIEWING.replace(true) {
        spawn_local(keep_reviewing());
    }
    (MAY_STAND.replace(stands) || stands).then(|| rules::update(&RULES, &rules))
}

fn for_chrome(id: i32, rule: &Rule) -> JsValue {
    let condition = object! {
        "requestDomains": array(settings::get().blocked.as_slice()),
        "resourceTypes": rule.is_for_pages.then(|| array(["main_frame", "sub_frame"])),
    };
    let (key, tabs) = match &rule.tabs {
        Choice::Only(tabs) => ("tabIds", tabs),
        Choice::AllBut(tabs) => ("excludedTabIds", tabs),
    };
    condition.put(key, &array(tabs.clone()));
    let (key, hosts) = match &rule.initiators {
        Choice::Only(hosts) => ("initiatorDomains", hosts),
        Choice::AllBut(hosts) => ("excludedInitiatorDomains", hosts),
    };
    condition.put(key, &array(hosts.as_slice()));
    object! { "id": id, "action": object! { "type": "block" }, "condition": condition }
}

async fn keep_reviewing() {
    while MAY_STAND.get() {
        sleep(REVIEW_MS).await;
        review().await;
    }
    IS_REVIEWING.set(false);
}

async fn review() {
    let _turn = CHANGING.with(|lock| *lock).turn().await;
    let found = tabs::query(object! { "active": true, "lastFocusedWindow": true }).await.unwrap_or_default();
    let in_front = found.first().map(|tab| InFront {
        id: tab.id,
        host: guard::host_of(&tab.url),
        is_loading: tab.is_loading,
        is_left_alone: table::read(|table| table.is_left_alone(tab.id, now())),
    });
    if FENCE.with_borrow_mut(|fence| fence.review(&attached(), in_front.as_ref(), now())) {
        update();
    }
}

async fn known_tabs() -> Result<Vec<TabId>, Cause> {
    Ok(tabs::query(object! {}).await?.iter().map(|tab| tab.id).collect())
}

fn attached() -> Vec<Attached> {
    table::attached_tabs().into_iter().map(describe).collect()
}

fn describe(id: TabId) -> Attached {
    let mut hosts = Vec::new();
    frames::with(id, |frames| {
        let documents = frames.contexts().iter().filter(|context| context.is_default);
        documents.for_each(|context| hosts.push(guard::host_of(&context.origin)));
    });
    Attached { id, hosts }
}
