//! Events from tabs: what we learn from them, and which of them the agent hears.

use slicc_bridge::cdp::frames::Child;
use slicc_bridge::cdp::guard::Access;
use slicc_bridge::cdp::sessions::Tab;
use slicc_bridge::cdp::{Cause, TabId};
use slicc_bridge::chrome::debugger;
use slicc_bridge::chrome::js::{Fields, now, object};
use slicc_bridge::protocol::bridge::EVENT;
use wasm_bindgen::JsValue;

use super::{SCRIPT_SESSION, capture, contexts, dialogs, frames, guard, loads, table};
use crate::{bridge, control};

const NAVIGATING: &str = "Page.frameStartedNavigating";
const NAVIGATED: &str = "Page.frameNavigated";

pub fn on_event(source: &JsValue, method: &JsValue, params: JsValue) {
    let (Some(tab), Some(method)) = (source.integer("tabId"), method.as_string()) else { return };
    if table::with_tab(tab, |tab| tab.is_attached()) != Some(true) {
        // Either the event was under way when the tab was let go, and may be of the very page that it was let go for,
        // or Chrome refused our detach at a warning page.
        debugger::detach(tab);
    } else if digest(tab, &source.text("sessionId"), &method, &params) {
        forward(tab, &method, params);
    }
}

/// Whether the event is one for the agent.
fn digest(tab: TabId, child: &Child, method: &str, params: &JsValue) -> bool {
    let session = || params.string("sessionId");
    if matches!(method, NAVIGATING | "Page.frameStoppedLoading") {
        follow_navigation(tab, method == NAVIGATING, params);
    }
    match method {
        _ if method.starts_with("Runtime.") => return contexts::translate(tab, child, method, params),
        _ if guard::withholds(tab, method, params) => {}
        "Target.attachedToTarget" => frames::on_child_attached(tab, session()),
        // On this event the app would close its port, and lose every session.
        "Target.detachedFromTarget" => {
            contexts::announce_gone(
                tab,
                frames::with(tab, |frames| frames.remove_child(&session())).unwrap_or_default(),
            );
        }
        "Inspector.targetCrashed" if child.is_none() => {
            table::with_tab(tab, |tab| tab.has_crashed = true);
            table::change(|table| table.lost(tab, &Cause::Crashed, now()));
        }
        // The app dismisses every dialog that it hears of, the user's own too.
        "Page.javascriptDialogOpening" => dialogs::on_opened(tab, params),
        "Page.javascriptDialogClosed" => dialogs::on_closed(tab),
        NAVIGATED => return on_navigated(tab, child, &params.field("frame")),
        "Page.frameDetached" => {
            frames::with(tab, |frames| frames.remove_frame(child, &params.string("frameId")));
            return params.field("reason") != "swap";
        }
        loads::LOADED if child.is_none() => loads::on_loaded(tab, params.clone()),
        "Page.frameAttached" => return true,
        "Page.screencastFrame" | "Page.screencastVisibilityChanged" => return capture::is_agents_screencast(tab),
        _ => return child.is_none() && !method.starts_with("Target.") && !method.starts_with("Inspector."),
    }
    false
}

fn follow_navigation(tab: TabId, has_begun: bool, params: &JsValue) {
    let is_top = frames::with(tab, |frames| frames.top().is_some_and(|top| params.has_text("frameId", &top.id)));
    let stays = ["sameDocument", "historySameDocument"].iter().any(|kind| params.has_text("navigationType", kind));
    if is_top == Some(true) && !stays {
        table::change(|table| table.navigating(tab, has_begun, now()));
    }
}

fn on_navigated(tab: TabId, child: &Child, frame: &JsValue) -> bool {
    if child.is_none() && frame.field("parentId").is_undefined() {
        table::change(|table| table.navigating(tab, false, now()));
        frames::with(tab, |frames| frames.clear_own_frames());
    }
    // Until the tab is up, `on_committed` speaks for it.
    frames::note_frame(tab, child, frame) == Access::Open && table::with_tab(tab, |tab| tab.is_up()) == Some(true)
}

/// `Page` and `Runtime` are always on for our own sake, so their events follow what the agent asked for.
pub fn forward(tab: TabId, method: &str, params: JsValue) {
    let is_wanted = |tab: &Tab| match method.split('.').next() {
        Some("Page") => tab.setup.has("Page.enable"),
        Some("Runtime") => tab.setup.has("Runtime.enable") || method == "Runtime.bindingCalled",
        _ => true,
    };
    if let Some(Some(session)) =
        table::with_tab(tab, |tab| (tab.is_attached() && is_wanted(tab)).then_some(tab.first_id))
    {
        push(session.to_string(), method, params);
    }
}

/// The app's cached contexts may be of a document that came and went while we were not attached.
pub fn announce_new_attachment(tab: TabId) {
    forward(tab, "Runtime.executionContextsCleared", object! {});
}

/// Announces a navigation that no debugger reports, so that the app can run its `.bsh` scripts there.
pub fn on_committed(navigation: &JsValue) {
    let (Some(tab), Some(0)) = (navigation.integer("tabId"), navigation.integer("frameId")) else { return };
    // Whoever loaded the tab has mended it. Loading it again could lose what they have typed.
    table::with_tab(tab, |tab| tab.has_crashed = false);
    let url = navigation.string("url");
    let is_reported = table::with_tab(tab, |tab| tab.is_up() && tab.setup.has("Page.enable")) == Some(true);
    let is_open = url.starts_with("http") && control::check(tab).is_ok() && guard::current().page(&url) == Access::Open;
    if is_open && !is_reported {
        let frame = object! { "id": navigation.field("documentId"), "url": url };
        push(format!("{tab}{SCRIPT_SESSION}"), NAVIGATED, object! { "frame": frame, "type": "Navigation" });
    }
}

fn push(session: String, method: &str, params: JsValue) {
    bridge::push(EVENT, object! { "method": method, "params": params, "sessionId": session });
}
