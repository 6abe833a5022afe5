//! Keeps the agent's tabs out of the user's way: in one group, and behind what the user is looking at.

use std::cell::Cell;

use slicc_bridge::activity::Action;
use slicc_bridge::cdp::TabId;
use slicc_bridge::cdp::fence::GESTURE_MS;
use slicc_bridge::cdp::guard::BLOCKED;
use slicc_bridge::chrome::js::{Fields, Pending, as_items, now, object};
use slicc_bridge::chrome::tabs::{self, Tab};
use slicc_bridge::chrome::{self, windows};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::guard;
use crate::activity;
use crate::wait::Lock;

const GROUP_TITLE: &str = "slicc";
/// In a tab that the user is looking at, a later opening is more likely their own click.
const WATCHED_GESTURE_MS: f64 = 1000.0;

thread_local! {
    static GESTURE: Cell<Option<Gesture>> = const { Cell::new(None) };
    static GROUPING: &'static Lock = Lock::leak();
}

/// The agent's latest click or key, and what was in front then. Afterwards Chrome can no longer tell.
struct Gesture {
    tab: TabId,
    at: f64,
    active_tabs: Pending,
    window: Pending,
}

pub fn may_open_a_tab(action: &Action, params: &JsValue) -> bool {
    match action {
        Action::Clicked => true,
        Action::Typed => params.has_text("key", "Enter") || params.has_text("key", " "),
        _ => params.is_true("userGesture"),
    }
}

pub fn note_gesture(tab: TabId) {
    let active_tabs = chrome::call("tabs.query", &[object! { "active": true }]);
    GESTURE.set(Some(Gesture { tab, at: now(), active_tabs, window: chrome::call("windows.getLastFocused", &[]) }));
}

/// A page has opened a tab or a popup.
pub fn on_opened(details: &JsValue) {
    match (GESTURE.take(), details.integer("tabId")) {
        (Some(gesture), Some(opened)) if details.integer("sourceTabId") == Some(gesture.tab) => {
            spawn_local(put_behind(opened, details.string("url"), gesture));
        }
        (unrelated, _) => GESTURE.set(unrelated),
    }
}

async fn put_behind(opened: TabId, url: String, gesture: Gesture) {
    let delay = now() - gesture.at;
    let were_active: Vec<_> = as_items(&gesture.active_tabs.await.unwrap_or_default()).iter().map(Tab::read).collect();
    let is_watched = were_active.iter().any(|tab| tab.id == gesture.tab);
    let is_agents = delay < if is_watched { WATCHED_GESTURE_MS } else { GESTURE_MS };
    let (true, Ok(tab)) = (is_agents, tabs::get(opened).await) else { return };
    if let Some(earlier) = were_active.iter().find(|earlier| tab.active && earlier.window == tab.window) {
        tabs::update(earlier.id, object! { "active": true }).await.ok();
    }
    let window = gesture.window.await.unwrap_or_default();
    if let Some(id) = window.integer("id").filter(|&id| id != tab.window && window.is_true("focused")) {
        windows::update(id, object! { "focused": true });
    }
    if guard::is_blocked(&url) {
        activity::record(Action::Refused(BLOCKED.into()), &guard::host_of(&url));
        tabs::remove(opened);
    } else {
        activity::record(Action::Opened, &guard::host_of(&url));
        group(tab).await;
    }
}

/// A discarded tab is 0 by 0 until it is shown, so clicks miss and screenshots never come. Emulating a size cures only
/// the clicks. So the tab is in front for an instant: both calls are made before either is awaited.
pub async fn give_size(tab: &Tab) {
    let in_front = tabs::query(object! { "active": true, "windowId": tab.window }).await.unwrap_or_default();
    if let Some(front) = in_front.first() {
        let [_shown, put_back] = [tab.id, front.id].map(|id| tabs::update(id, object! { "active": true }));
        put_back.await.ok();
    }
}

/// In turns, so that tabs opened at once do not each make a group. A popup window has none.
pub async fn group(tab: Tab) {
    let _turn = GROUPING.with(|lock| *lock).turn().await;
    let groups = chrome::call("tabGroups.query", &[object! { "windowId": tab.window, "title": GROUP_TITLE }]).await;
    let existing = as_items(&groups.unwrap_or_default()).first().and_then(|group| group.integer("id"));
    let new = existing.is_none().then(|| object! { "windowId": tab.window });
    let grouped =
        chrome::call("tabs.group", &[object! { "tabIds": tab.id, "groupId": existing, "createProperties": new }]).await;
    if let (Ok(group), None) = (grouped, existing) {
        chrome::call("tabGroups.update", &[group, object! { "title": GROUP_TITLE, "color": "purple" }]).await.ok();
    }
}
