//! Runs one command in an attached tab.

use slicc_bridge::cdp::sessions::{Kind, Ticket};
use slicc_bridge::cdp::{Cause, TabId, methods, setup};
use slicc_bridge::chrome::js::{Fields, now, object};
use slicc_bridge::chrome::{debugger, tabs};
use wasm_bindgen::JsValue;

use super::route::{self, NO_CONTEXT};
use super::{
    Outcome, answer, attach, capture, contexts, cookies, dialogs, fence, focus, frames, guard, loads, switches, table,
    unmask,
};
use crate::activity;
use crate::ui::shield::{self, Cover};

/// A page can replace its document between our choice of a context and the command's arrival, but not forever.
const CONTEXT_TRIES: u32 = 4;

pub struct Command {
    pub method: String,
    pub params: JsValue,
}

pub async fn run(tab: TabId, ticket: Ticket, command: Command) {
    match perform(tab, ticket, &command).await {
        Err(Cause::Other(error)) if never_arrived(&error) => {
            table::change(|table| table.bounced(ticket, command, now()))
        }
        outcome => {
            let result = outcome.as_ref().ok().cloned();
            // A worker that is stopped can miss a dialog's end, and the tab would wait for it for good.
            let has_no_dialog = matches!(&outcome, Err(Cause::Other(error)) if error.contains("No dialog is showing"));
            if let Some(reply) = table::change(|table| table.finish(ticket, now())) {
                let place = if result.is_some() { String::new() } else { frames::host(tab) };
                answer(reply, outcome.map_err(explain), &place);
            }
            if has_no_dialog {
                dialogs::on_closed(tab);
            }
            if command.method == "Page.navigate" {
                loads::on_answered(tab, result);
            }
        }
    }
}

fn never_arrived(error: &str) -> bool {
    ["Debugger is not attached", "Cannot access a chrome-extension://", attach::AT_WARNING]
        .iter()
        .any(|start| error.starts_with(start))
}

fn explain(cause: Cause) -> Cause {
    match cause {
        Cause::Other(error) if error.starts_with("Detached while") => Cause::Interrupted,
        Cause::Other(error) if error.contains("target navigated") => Cause::Navigated,
        cause => cause,
    }
}

async fn perform(tab: TabId, ticket: Ticket, Command { method, params }: &Command) -> Outcome {
    let kind = methods::kind(method);
    guard::check(tab, method, params)?;
    let action = methods::action(method, || params.text("type"));
    let is_gesture = action.as_ref().is_some_and(|action| focus::may_open_a_tab(action, params));
    if fence::is_needed() {
        fence::close_around(tab, is_gesture).await?;
    }
    let cover = (kind == Kind::Input).then_some(Cover::Input).or(methods::captures(method).then_some(Cover::Capture));
    let _shield = match cover {
        Some(cover) => Some(shield::raise(tab, cover).await?),
        None => None,
    };
    // A command that has been answered with an error must not act later.
    if !table::read(|table| table.is_pending(ticket)) {
        return Err(Cause::Interrupted);
    }
    if is_gesture {
        focus::note_gesture(tab);
    }
    if let Some(action) = action {
        activity::record(action, &params.text("url").map_or_else(|| frames::host(tab), |url| guard::host_of(&url)));
    }
    match method.as_str() {
        "Page.bringToFront" => Ok(tabs::raise(tab).await.map(|()| object! {})?),
        "Page.getFrameTree" => frames::tree(tab).await,
        "Page.getNavigationHistory" => send(tab, method, params).await.inspect(guard::veil_history),
        "Page.navigate" => {
            loads::expect(tab);
            send(tab, method, params).await
        }
        "Page.captureScreenshot" => capture::screenshot(tab, params).await,
        "Input.insertText" => unmask::insert_text(tab, params).await,
        _ if kind == Kind::Script => run_script(tab, method, params).await,
        _ if methods::uses_cookies(method) => cookies::run(tab, method, params).await,
        _ if setup::concerns(method) => switches::change(tab, method, params).await,
        _ => send(tab, method, params).await,
    }
}

pub async fn send(tab: TabId, method: &str, params: &JsValue) -> Outcome {
    let route = frames::with(tab, |frames| route::find(frames, method, params)).ok_or(Cause::TabClosed)??;
    unmask::script(method, &route);
    let result = debugger::send(tab, route.child.as_deref(), method, &route.params).await?;
    if method == "Page.createIsolatedWorld" && !contexts::rename(tab, &route.child, &result) {
        return Err(NO_CONTEXT.into());
    }
    if let Some(child) = &route.child {
        route::mark_objects(child, &result);
    }
    Ok(result)
}

/// Script whose context had gone did not run, so it may be tried in the next one. Only a frame's script can end its own
/// context as it runs, and that is bound to the context by name.
async fn run_script(tab: TabId, method: &str, params: &JsValue) -> Outcome {
    for _ in 0..CONTEXT_TRIES {
        match send(tab, method, params).await {
            Err(Cause::Other(error)) if error.contains(NO_CONTEXT) || error.contains("uniqueContextId not found") => {
                attach::ping(tab).await?;
            }
            outcome => return outcome,
        }
    }
    Err(NO_CONTEXT.into())
}
