//! Commands with a lasting effect on a tab, which a new attachment has to repeat.

use js_sys::JSON;
use slicc_bridge::cdp::TabId;
use slicc_bridge::cdp::setup::{ADD_SCRIPT, REMOVE_SCRIPT};
use slicc_bridge::chrome::debugger;
use slicc_bridge::chrome::js::{Fields, amended, object, to_json};
use wasm_bindgen::JsValue;

use super::command::send;
use super::{Outcome, frames, guard, table};

pub async fn change(tab: TabId, method: &str, params: &JsValue) -> Outcome {
    let name = match method {
        ADD_SCRIPT => table::with_tab(tab, |tab| tab.setup.name_script()),
        _ => params.text("name").or_else(|| params.text("identifier")),
    };
    let name = name.unwrap_or_default();
    let note = || {
        let once = object! { "runImmediately": JsValue::UNDEFINED };
        if table::with_tab(tab, |tab| tab.setup.note(method, &name, || to_json(&amended(params, &once)))) == Some(true)
        {
            table::save();
        }
    };
    match method {
        // The app repeats these before most commands.
        "Runtime.enable" | "DOM.enable" if table::with_tab(tab, |tab| tab.setup.has(method)) == Some(true) => {}
        "Runtime.enable" => {
            note();
            replay_runtime(tab).await?;
        }
        _ => return apply(tab, method, &name, params).await.inspect(|_| note()),
    }
    Ok(object! {})
}

/// `Runtime` is on already. Switching it off and on makes Chrome report its contexts and its console, as the agent expects.
async fn replay_runtime(tab: TabId) -> Outcome {
    let replay = |child: Option<&str>| {
        debugger::send(tab, child, "Runtime.disable", &object! {});
        debugger::send(tab, child, "Runtime.enable", &object! {})
    };
    table::with_tab(tab, |tab| tab.heard_until = 0.0);
    let own = replay(None);
    frames::ask_children(tab, &replay).await;
    Ok(own.await?)
}

pub async fn restore(tab: TabId) {
    for step in table::with_tab(tab, |tab| tab.setup.steps().to_vec()).unwrap_or_default() {
        // A setting that no longer applies must not cost the session.
        apply(tab, &step.method, &step.name, &JSON::parse(&step.params).unwrap_or_default()).await.ok();
    }
}

async fn apply(tab: TabId, method: &str, name: &str, params: &JsValue) -> Outcome {
    match method {
        // The guards need these two, so they only decide what the agent hears.
        "Page.enable" | "Page.disable" | "Runtime.enable" | "Runtime.disable" => Ok(object! {}),
        ADD_SCRIPT => {
            let source = guard::current().fence_script(&to_json(&params.field("source")));
            let added = send(tab, method, &amended(params, &object! { "source": source })).await?;
            table::with_tab(tab, |tab| tab.scripts.push((name.into(), added.string("identifier"))));
            Ok(object! { "identifier": name })
        }
        REMOVE_SCRIPT => {
            let chromes = table::with_tab(tab, |tab| tab.scripts.extract_if(.., |(ours, _)| ours == name).next());
            send(tab, method, &object! { "identifier": chromes.flatten().ok_or("Script not found")?.1 }).await
        }
        _ => send(tab, method, params).await,
    }
}
