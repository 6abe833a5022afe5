//! `Runtime` events: keeps the table of script contexts, and puts each event in the agent's terms.

use slicc_bridge::cdp::TabId;
use slicc_bridge::cdp::frames::{Child, Context};
use slicc_bridge::cdp::guard::Access;
use slicc_bridge::chrome::js::{Fields, object};
use wasm_bindgen::JsValue;

use super::{events, frames, guard, route, table};

const DESTROYED: &str = "Runtime.executionContextDestroyed";

/// Whether the agent may hear the event, which this has changed in place.
pub fn translate(tab: TabId, child: &Child, method: &str, params: &JsValue) -> bool {
    match method {
        "Runtime.executionContextCreated" => note_created(tab, child, &params.field("context")),
        DESTROYED => {
            let unique_id = params.string("executionContextUniqueId");
            remove(tab, &|context| context.unique_id == unique_id);
            false
        }
        "Runtime.executionContextsCleared" if child.is_none() => {
            frames::with(tab, |frames| frames.remove_contexts(&|context| context.child.is_none()));
            true
        }
        // Passed on as it is, this would tell the app that the top frame's contexts are gone too.
        "Runtime.executionContextsCleared" => {
            remove(tab, &|context| context.child == *child);
            false
        }
        "Runtime.exceptionThrown" => is_news(tab, params) && rename(tab, child, &params.field("exceptionDetails")),
        _ => is_news(tab, params) && rename(tab, child, params),
    }
}

fn note_created(tab: TabId, child: &Child, described: &JsValue) -> bool {
    let context = Context {
        number: described.integer("id").unwrap_or_default(),
        unique_id: described.string("uniqueId"),
        child: child.clone(),
        frame: described.field("auxData").string("frameId"),
        origin: described.string("origin"),
        is_default: described.field("auxData").is_true("isDefault"),
    };
    // A content script's world, our launcher's among them, has its extension's origin.
    let is_open = guard::current().origin(&context.origin) == Access::Open;
    let id = is_open.then(|| frames::with(tab, |frames| frames.add_context(context))).flatten().flatten();
    id.inspect(|&id| described.put("id", &id.into())).is_some()
}

fn remove(tab: TabId, is_gone: &dyn Fn(&Context) -> bool) {
    announce_gone(tab, frames::with(tab, |frames| frames.remove_contexts(is_gone)).unwrap_or_default());
}

pub fn announce_gone(tab: TabId, contexts: Vec<Context>) {
    for context in contexts {
        let ids = object! { "executionContextId": context.public_id(), "executionContextUniqueId": context.unique_id };
        events::forward(tab, DESTROYED, ids);
    }
}

/// Chrome repeats the console's history to each new attachment.
fn is_news(tab: TabId, params: &JsValue) -> bool {
    params.number("timestamp").is_none_or(|at| table::with_tab(tab, |tab| at > tab.heard_until) == Some(true))
}

/// False if the value comes from a context that is kept from the agent.
pub fn rename(tab: TabId, child: &Child, value: &JsValue) -> bool {
    // Zero stands for a context that has since gone.
    let Some(number) = value.integer("executionContextId").filter(|&number| number != 0) else { return true };
    let id = frames::with(tab, |frames| frames.by_number(child, number).map(Context::public_id)).flatten();
    if let (Some(id), Some(child)) = (id, child) {
        value.put("executionContextId", &id.into());
        route::mark_objects(child, value);
    }
    id.is_some()
}
