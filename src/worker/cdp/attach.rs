//! Making an attachment: waking the tab, attaching, and restoring what the agent had switched on.

use slicc_bridge::cdp::sessions::Ticket;
use slicc_bridge::cdp::{Cause, TabId};
use slicc_bridge::chrome::js::{Fields, Pending, array, now, object};
use slicc_bridge::chrome::{self, debugger, tabs};
use wasm_bindgen::JsValue;

use super::command::Command;
use super::{events, fence, focus, frames, guard, switches, table};
use crate::control;
use crate::wait::{sleep, within};

pub const AT_WARNING: &str = "Cannot attach to this target";
const LOAD_WAIT_MS: u32 = 10_000;
const EVICT_WAIT_MS: u32 = 2000;

pub async fn run(tab: TabId, attempt: Ticket) {
    let mut outcome = attach(tab, attempt).await;
    if outcome == Err(Cause::ForeignFrame) {
        evict_foreign_frames(tab).await;
        outcome = attach(tab, attempt).await;
    }
    if outcome == Err(Cause::WarningPage) && is_asked_to_leave(tab) {
        load(tab, go_blank(tab)).await;
        outcome = attach(tab, attempt).await;
    }
    if outcome == Err(Cause::Crashed) {
        outcome = attach(tab, attempt).await;
    }
    table::change(|table| table.attached(tab, attempt, outcome, now()));
}

async fn attach(id: TabId, attempt: Ticket) -> Result<(), Cause> {
    let still_wanted = || table::read(|table| table.is_attaching(id, attempt)).then_some(()).ok_or(Cause::Interrupted);
    control::check(id)?;
    let tab = tabs::get(id).await.map_err(|_| Cause::TabClosed)?;
    guard::current().page(&tab.url).check()?;
    if table::with_tab(id, |tab| std::mem::take(&mut tab.has_crashed)) == Some(true) || tab.unloaded {
        // A tab that crashed before its first page came has nothing to reload.
        load(id, if tab.url.is_empty() { go_blank(id) } else { tabs::reload(id) }).await;
    }
    if !tab.has_size {
        focus::give_size(&tab).await;
    }
    fence::stands().await?;
    still_wanted()?;
    // An attachment that we do not know of would be in the way.
    debugger::detach(id);
    debugger::attach(id).await.map_err(explain)?;
    still_wanted()?;
    if tab.frozen {
        thaw(id);
    }
    events::announce_new_attachment(id);
    frames::watch(id, None).await.map_err(explain)?;
    frames::settled(id).await;
    still_wanted()?;
    switches::restore(id).await;
    Ok(())
}

fn explain(error: String) -> Cause {
    match error.as_str() {
        _ if error.contains("different extension") => Cause::ForeignFrame,
        _ if error.contains(AT_WARNING) => Cause::WarningPage,
        _ if error.contains("No tab with") => Cause::TabClosed,
        _ if error.contains("crashed") => Cause::Crashed,
        _ if error.contains("Detached while") => Cause::Interrupted,
        _ => Cause::Forbidden(error),
    }
}

fn is_asked_to_leave(tab: TabId) -> bool {
    let is_open = |url: String| guard::current().destination(url).is_ok();
    let leaves = |Command { method, params }: &Command| {
        method == "Page.navigate" && params.text("frameId").is_none() && params.text("url").is_some_and(is_open)
    };
    table::read(|table| table.waiting(tab).any(leaves))
}

fn go_blank(id: TabId) -> Pending {
    chrome::call("tabs.update", &[id.into(), object! { "url": "about:blank" }])
}

async fn load(id: TabId, start: Pending) {
    start.await.ok();
    end_of_load(id).await;
}

/// A crash ends a load too.
pub async fn end_of_load(id: TabId) {
    let end = async {
        while tabs::get(id).await.is_ok_and(|tab| tab.is_loading) {
            sleep(25).await;
        }
    };
    within(LOAD_WAIT_MS, end).await;
}

/// Chrome refuses a tab that holds another extension's frame, such as a password manager's menu.
async fn evict_foreign_frames(tab: TabId) {
    let target = object! { "tabId": tab, "allFrames": true };
    let injection = object! { "target": target, "files": array(["evict.js"]), "injectImmediately": true };
    within(EVICT_WAIT_MS, chrome::call("scripting.executeScript", &[injection])).await;
}

fn thaw(tab: TabId) {
    debugger::send(tab, None, "Page.setWebLifecycleState", &object! { "state": "active" });
}

/// A hidden page paints nothing, so it drops clicks and stalls on wheel events, unless it believes that it has focus.
pub fn rouse(tab: TabId, is_roused: bool) {
    debugger::send(tab, None, "Emulation.setFocusEmulationEnabled", &object! { "enabled": is_roused });
}

pub async fn probe(id: TabId) {
    match tabs::get(id).await {
        Ok(tab) if tab.unloaded => return table::change(|table| table.lost(id, &Cause::Interrupted, now())),
        Ok(tab) if tab.frozen => thaw(id),
        _ => {}
    }
    if ping(id).await.is_ok() {
        table::change(|table| table.heard(id, now()));
    }
}

/// A round trip to the page. Once it is answered, we have heard every event that came before.
pub async fn ping(tab: TabId) -> Result<JsValue, String> {
    debugger::send(tab, None, "Runtime.evaluate", &object! { "expression": "0" }).await
}
