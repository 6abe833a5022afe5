//! The commands that come without a session. Chrome refuses them to extensions, so we answer from `chrome.tabs`.

use slicc_bridge::activity::Action;
use slicc_bridge::cdp::guard::Guard;
use slicc_bridge::cdp::{Cause, TabId};
use slicc_bridge::chrome::js::{Fields, array, object};
use slicc_bridge::chrome::tabs::{self, Tab};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::command::Command;
use super::{Outcome, fence, focus, guard, table, windows};
use crate::wait::within;
use crate::{activity, control, leader};

/// Chrome does not answer while a page asks "Leave site?".
const CLOSE_WAIT_MS: u32 = 5000;

pub async fn run(Command { method, params }: &Command) -> Outcome {
    match method.as_str() {
        "Target.getTargets" => list().await,
        "Target.getTargetInfo" => Ok(object! { "targetInfo": describe(&guard::current(), &find(params).await?) }),
        "Target.attachToTarget" => attach(params).await,
        "Target.detachFromTarget" => Ok(detach(params)),
        "Target.createTarget" => create(params).await,
        "Target.closeTarget" => close(params).await,
        "Browser.getWindowForTarget" => windows::of_tab(&find(params).await?).await,
        "Browser.getWindowBounds" => windows::bounds(params).await,
        "Browser.setWindowBounds" => windows::set_bounds(params).await,
        // On success the app would attach to every tab.
        "Target.setDiscoverTargets" => Err("Target discovery is not offered. Use Target.getTargets.".into()),
        _ => Err(Cause::NoSession("(none)".into())),
    }
}

/// The app attaches to its own tab to come back to the front. That needs no debugger.
pub async fn run_on_leader(tab: TabId, method: &str) -> Outcome {
    match method {
        "Page.enable" => {}
        "Page.bringToFront" => control::check(tab).map(|()| tabs::raise(tab))?.await?,
        _ => return Err(Cause::Refused("the leader tab can only be brought to the front")),
    }
    Ok(object! {})
}

async fn list() -> Outcome {
    let in_front = tabs::query(object! { "active": true, "lastFocusedWindow": true });
    let all = tabs::query(object! {}).await?;
    let in_front = in_front.await?.first().map(|tab| tab.id);
    let guard = guard::current();
    let entry = |tab: &Tab| {
        let entry = describe(&guard, tab);
        entry.put("active", &(Some(tab.id) == in_front).into());
        entry
    };
    Ok(object! { "targetInfos": array(all.iter().map(entry)) })
}

fn describe(guard: &Guard, tab: &Tab) -> JsValue {
    // The app finds its own tab by its URL.
    let veil = guard.veil(&tab.url).filter(|_| Some(tab.id) != leader::tab());
    object! {
        "targetId": table::name_of(tab.id),
        "type": "page",
        "title": veil.as_ref().unwrap_or(&tab.title),
        "url": veil.as_ref().unwrap_or(&tab.url),
        "attached": table::has_session(tab.id),
        "canAccessOpener": false,
    }
}

async fn find(params: &JsValue) -> Result<Tab, Cause> {
    const NO_TARGET: &str = "No target with given id found";
    let id = params.text("targetId").and_then(|name| table::tab_named(&name)).ok_or(NO_TARGET)?;
    tabs::get(id).await.map_err(|_| NO_TARGET.into())
}

fn check(tab: &Tab) -> Result<(), Cause> {
    control::check(tab.id)?;
    guard::current().page(&tab.url).check()
}

async fn attach(params: &JsValue) -> Outcome {
    let tab = find(params).await?;
    if Some(tab.id) != leader::tab() {
        check(&tab)?;
        table::change(|table| table.open(tab.id));
        table::save();
    }
    Ok(object! { "sessionId": table::name_of(tab.id) })
}

fn detach(params: &JsValue) -> JsValue {
    if let Some(tab) = params.text("sessionId").and_then(|name| table::tab_named(&name)) {
        table::change(|table| table.close(tab));
        table::save();
    }
    object! {}
}

async fn create(params: &JsValue) -> Outcome {
    let url = params.text("url").filter(|url| !url.is_empty()).unwrap_or_else(|| "about:blank".into());
    control::check_not_paused()?;
    let url = guard::current().destination(url)?;
    activity::record(Action::Opened, &guard::host_of(&url));
    let creation = async {
        match params.flag("newWindow") {
            Some(true) => windows::open(&url, params).await,
            _ => Ok(tabs::create(object! { "url": &url, "active": false }).await?),
        }
    };
    let tab = fence::create(creation).await?;
    let result = object! { "targetId": tab.id.to_string() };
    spawn_local(focus::group(tab));
    Ok(result)
}

async fn close(params: &JsValue) -> Outcome {
    let tab = find(params).await?;
    check(&tab)?;
    if Some(tab.id) == leader::tab() {
        return Err(Cause::Refused("the leader tab cannot be closed"));
    }
    activity::record(Action::Closed, &guard::host_of(&tab.url));
    let closed = within(CLOSE_WAIT_MS, tabs::remove(tab.id)).await;
    closed.ok_or("The tab is still open: its page asks whether to leave. Try dialog-accept.")??;
    Ok(object! { "success": true })
}
