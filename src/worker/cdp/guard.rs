//! Applies `slicc_bridge::cdp::guard` to commands and to attached tabs.

use slicc_bridge::activity::Action;
use slicc_bridge::address::Address;
use slicc_bridge::cdp::guard::{Access, Guard};
use slicc_bridge::cdp::{Cause, TabId, methods};
use slicc_bridge::chrome::js::{Fields, now, object};
use slicc_bridge::chrome::{debugger, tabs};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::{attach, fence, frames, table};
use crate::{activity, leader, settings};

pub fn current() -> Guard {
    Guard { site: leader::site(), settings: settings::get() }
}

pub fn host_of(url: &str) -> String {
    Address::parse(url).map(|address| address.host).unwrap_or_default()
}

/// Checks what a command's parameters reach for, and completes a navigation's URL. Cookies have rules of their own.
pub fn check(tab: TabId, method: &str, params: &JsValue) -> Result<(), Cause> {
    if frames::with(tab, |frames| frames.blocked_frame().is_some()) == Some(true) && !methods::leaves_page(method) {
        return Err(Cause::Refused("the page holds a frame of a blocked site, which a reload leaves out"));
    }
    match method {
        "Input.dispatchDragEvent" if !params.field("data").items("files").is_empty() => Err(methods::LOCAL_FILES),
        "Page.navigate" => current().destination(params.string("url")).map(|url| params.put("url", &url.into())),
        "Page.reload" if params.field("scriptToEvaluateOnLoad").is_truthy() => Err(methods::UNCHECKED_SCRIPT),
        _ if methods::reads_storage(method) => check_storage(params),
        _ if methods::uses_cookies(method) => Ok(()),
        _ => params.text("url").map_or(Ok(()), |url| current().page(&url).check()),
    }
}

/// Every origin that the command names must be open, and it must name one.
fn check_storage(params: &JsValue) -> Result<(), Cause> {
    let holders = [params.clone(), params.field("storageId"), params.field("storageBucket")];
    let keys = ["origin", "securityOrigin", "storageKey"];
    let origins: Vec<_> = holders.iter().flat_map(|holder| keys.iter().filter_map(|key| holder.text(key))).collect();
    if origins.is_empty() || !params.field("cacheId").is_undefined() {
        return Err(methods::BEYOND_TAB);
    }
    let guard = current();
    origins.iter().try_for_each(|origin| guard.storage(origin).check())
}

/// Whether an event tells of a request or a navigation to a blocked site. Its URL alone can be private.
pub fn withholds(tab: TabId, method: &str, params: &JsValue) -> bool {
    if !fence::is_needed() {
        return false;
    }
    let holders = [params.clone(), params.field("request"), params.field("response"), params.field("entry")];
    let is_withheld = holders.iter().filter_map(|holder| holder.text("url")).any(|url| is_blocked(&url));
    if is_withheld && method == "Fetch.requestPaused" {
        let refusal = object! { "requestId": params.field("requestId"), "errorReason": "BlockedByClient" };
        debugger::send(tab, None, "Fetch.failRequest", &refusal);
    }
    is_withheld
}

pub fn veil_history(history: &JsValue) {
    let guard = current();
    for entry in history.items("entries") {
        if let Some(origin) = entry.text("url").and_then(|url| guard.veil(&url)) {
            ["url", "userTypedURL", "title"].iter().for_each(|key| entry.put(key, &origin.as_str().into()));
        }
    }
}

/// The tab has arrived at a guarded page, or was stopped on its way there by the fence.
pub fn let_go(tab: TabId, cause: &Cause, was_stopped: bool) {
    let is_users_doing = !table::read(|table| table.is_agent_acting(tab, now()));
    if let Some(why) = cause.refusal().filter(|_| !is_users_doing) {
        activity::record(Action::Refused(why.into()), &frames::host(tab));
    }
    table::change(|table| table.let_go(tab, cause, now()));
    if was_stopped && is_users_doing {
        spawn_local(async move {
            // The debugger tells of the error page before the tab has it, and a reload then would be of the page before.
            attach::end_of_load(tab).await;
            // The fence is for the agent. The user gets the page that they asked for.
            if fence::stands().await.is_ok() && tabs::get(tab).await.is_ok_and(|tab| tab.active && is_blocked(&tab.url))
            {
                tabs::reload(tab);
            }
        });
    }
}

pub fn is_blocked(url: &str) -> bool {
    current().page(url) == Access::Blocked
}
