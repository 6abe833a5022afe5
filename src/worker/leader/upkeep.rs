//! Keeps exactly one pinned leader tab. A leader that may be working is never loaded again.

use slicc_bridge::address::Address;
use slicc_bridge::chrome::js::{Fields, array, as_items, object};
use slicc_bridge::chrome::tabs::{self, Tab, TabId};
use slicc_bridge::chrome::{self, windows};
use slicc_bridge::leader::{Leader, LinkStatus, Page};
use slicc_bridge::protocol::bridge::OPEN_SETTINGS;

use super::{change, is_ready, site, status, tab};
use crate::wait::{Lock, sleep, within};
use crate::{bridge, cdp, settings};

const PROBE_MS: u32 = 1000;
/// A tab that closes before it shows anything looks like a crash.
const SECOND_TAB_MS: u32 = 1000;
const FIRST_LOAD_CHECKS: u32 = 40;
/// Only once, so that a slow network gets all the time that it needs.
const HANGING_AT_CHECK: u32 = 12;

thread_local! {
    static UPKEEP: &'static Lock = Lock::leak();
}

/// An update opens no leader that the user had closed.
pub async fn on_installed(is_first_install: bool) {
    if is_first_install { ensure().await } else { adopt_restored().await }
}

/// A tab has become the leader. While Chrome starts, it can cancel a tab's first load or leave it hanging for good.
/// The tab then has no URL of its own, and so no page that could be at work.
pub async fn settle_in(id: TabId) {
    adopt_restored().await;
    for check in 0..FIRST_LOAD_CHECKS {
        match chrome::call("tabs.get", &[id.into()]).await {
            Ok(found) if tab() == Some(id) && found.has_text("url", "") => {
                if check == HANGING_AT_CHECK || found.has_text("status", "complete") {
                    load_in(id).await;
                }
            }
            _ => return,
        }
        sleep(250).await;
    }
}

/// Another tab has loaded the leader's URL. If that tab has to go, a user who looks at it is taken to the leader.
pub async fn on_second_tab(id: TabId) {
    if tab().is_some() {
        sleep(SECOND_TAB_MS).await;
    }
    let was_shown = tabs::get(id).await.is_ok_and(|second| second.active);
    adopt_restored().await;
    if let Some(leader) = tab().filter(|_| was_shown)
        && tabs::get(id).await.is_err()
    {
        tabs::update(leader, object! { "active": true }).await.ok();
    }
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
        Some(tab) if tab.unloaded || tab.url.is_empty() || status() == LinkStatus::Unreachable => restart(&tab).await,
        Some(tab) if cannot_connect(&tab).await => restart(&tab).await,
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
    old.filter(|&id| tab() != Some(id)).map(tabs::remove);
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
    // Chrome can cancel the loads of pinned tabs as it starts, before we run, and then forgets their URLs. Unless such
    // a tab is used again, each start would leave another.
    let pinned = tabs::query(object! { "pinned": true }).await.unwrap_or_default();
    let opening = match pinned.iter().find(|tab| tab.url.is_empty() && !tab.incognito) {
        Some(empty) => tabs::update(empty.id, object! { "url": &url }).await,
        None => tabs::create(object! { "url": &url, "pinned": true, "active": false }).await,
    };
    let id = match opening {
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

pub async fn load_in(id: TabId) {
    tabs::update(id, object! { "url": site().leader_url() }).await.ok();
}

/// Whether the page will never dial us, however long we wait.
async fn cannot_connect(tab: &Tab) -> bool {
    let lacks_runtime = async {
        let probe = object! { "target": object! { "tabId": tab.id }, "files": array(["probe.js"]), "world": "MAIN" };
        let frames = as_items(&chrome::call("scripting.executeScript", &[probe]).await.unwrap_or_default());
        frames.first().is_some_and(|frame| frame.flag("result") == Some(false))
    };
    !bridge::is_connected()
        && (lacks_our_id(tab) || !tab.is_loading && within(PROBE_MS, lacks_runtime).await == Some(true))
}

/// Without `ext`, the app never contacts an extension.
fn lacks_our_id(tab: &Tab) -> bool {
    Address::parse(&tab.url).is_some_and(|address| address.parameter("ext").is_none())
}
