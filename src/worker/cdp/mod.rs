//! Browser control: the driver around the session table of `slicc_bridge::cdp`.

mod attach;
mod capture;
mod command;
mod contexts;
mod cookies;
mod dialogs;
mod events;
mod fence;
mod focus;
mod frames;
mod guard;
mod loads;
mod route;
mod switches;
mod table;
mod targets;
mod unmask;
mod windows;

use slicc_bridge::activity::Action;
use slicc_bridge::cdp::{Cause, TabId, methods};
use slicc_bridge::chrome::js::{Fields, now, object};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::bridge::Reply;
use crate::{activity, control, leader, settings};
use command::Command;
pub use events::{on_committed, on_event};
pub use table::{attached_tabs, has_session, load};

type Outcome = Result<JsValue, Cause>;

/// Marks the session of a navigation that we announced in a tab without one. It serves `.bsh` scripts.
const SCRIPT_SESSION: &str = ".script";

pub fn on_request(message: &JsValue, reply: Reply) {
    let method = message.string("method");
    let params = Some(message.field("params")).filter(JsValue::is_object).unwrap_or_else(|| object! {});
    let command = Command { method, params };
    match message.text("sessionId").or_else(|| cookies::borrowed_session(&command.method)) {
        Some(session) => on_tab_request(&session, command, reply),
        None => spawn_local(async move { answer(reply, targets::run(&command).await, "") }),
    }
}

fn on_tab_request(session: &str, command: Command, reply: Reply) {
    let is_for_script = session.ends_with(SCRIPT_SESSION);
    let Some(tab) = table::tab_named(session.strip_suffix(SCRIPT_SESSION).unwrap_or(session)) else {
        return answer(reply, Err(Cause::NoSession(session.into())), "");
    };
    let method = command.method.as_str();
    if Some(tab) == leader::tab() {
        return spawn_local(async move { answer(reply, targets::run_on_leader(tab, &command.method).await, "") });
    }
    let outcome = match method {
        // A script needs no events, and no debugger before its code comes.
        "Runtime.enable" if is_for_script => Ok(object! {}),
        _ if !(has_session(tab) || is_for_script && method == "Runtime.evaluate") => {
            Err(Cause::NoSession(session.into()))
        }
        _ => match control::check(tab).and_then(|()| methods::refusal(method).map_or(Ok(()), Err)) {
            Ok(()) => {
                return table::change(|table| table.submit(tab, methods::kind(&command.method), command, reply, now()));
            }
            Err(cause) => Err(cause),
        },
    };
    answer(reply, outcome, &frames::host(tab));
}

fn answer(reply: Reply, outcome: Outcome, place: &str) {
    if let Some(why) = outcome.as_ref().err().and_then(Cause::refusal) {
        activity::record(Action::Refused(why.into()), place);
    }
    reply.send(outcome.map_err(|cause| cause.to_string()));
}

pub fn on_detached(source: &JsValue, reason: &JsValue) {
    if *reason == "canceled_by_user" {
        control::pause();
    } else if let Some(tab) = source.integer("tabId") {
        loads::end_wait(tab);
        table::change(|table| table.lost(tab, &Cause::Interrupted, now()));
    }
}

pub fn on_removed(tab: TabId) {
    table::change(|table| table.end(tab, &Cause::TabClosed));
    table::save();
    control::allow(tab);
}

/// Chrome may give a tab another id when it discards it.
pub fn on_replaced(old: TabId, new: TabId) {
    table::rename(old, new);
    control::rename(old, new);
}

pub fn on_opened(details: &JsValue) {
    fence::on_opened(details);
    focus::on_opened(details);
}

pub fn on_port_opened() {
    if !settings::get().paused {
        table::change(|table| table.resume_recording(now()));
    }
}

pub fn on_port_lost() {
    table::change(|table| table.port_lost(now()));
}

/// Every tab is judged anew when it is attached again.
pub fn on_guards_changed() {
    let cause = if settings::get().paused { Cause::Paused } else { Cause::Interrupted };
    table::change(|table| table.let_go_of_all(&cause, now()));
    fence::update();
    on_port_opened();
}

pub fn release(tab: TabId) {
    table::change(|table| table.let_go(tab, &Cause::Released, now()));
}

pub fn end_all_sessions() {
    table::change(|table| table.end_all());
    table::save();
}
