//! `alert`, `confirm` and their kin: whose they are. The session table does the rest.

use slicc_bridge::cdp::TabId;
use slicc_bridge::cdp::sessions::{Dialog, Tab};
use slicc_bridge::chrome::js::{Fields, now, object};
use slicc_bridge::chrome::{debugger, tabs};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::{loads, table};
use crate::secrets;

const MAX_MESSAGE_CHARS: usize = 1000;

pub fn on_opened(tab: TabId, params: &JsValue) {
    // Masked before it is cut, or the start of a secret would be left.
    let message = secrets::scrub_json(params.field("message")).as_string().unwrap_or_default();
    let dialog = Dialog {
        kind: params.string("type"),
        message: message.chars().take(MAX_MESSAGE_CHARS).collect(),
        is_agents: table::read(|table| table.is_agent_acting(tab, now())),
    };
    if !dialog.is_agents && table::with_tab(tab, |tab| tab.is_in_use()) == Some(true) {
        spawn_local(claim_if_unseen(tab, dialog.clone()));
    }
    note(tab, dialog);
    loads::end_wait(tab);
}

pub fn on_closed(tab: TabId) {
    table::change(|table| table.dialog_closed(tab, now()));
    table::save();
}

/// A dialog that opened as the last worker stopped can be answered only through that worker's attachment, which is about
/// to end. In a background tab nobody would see it, and it would block the page for good.
pub async fn dismiss_unheard(inherited: &[Tab]) {
    let mut in_doubt = inherited.iter().filter(|tab| tab.is_attached() && tab.dialog().is_none()).peekable();
    if in_doubt.peek().is_none() {
        return;
    }
    let Ok(in_front) = tabs::query(object! { "active": true }).await else { return };
    for tab in in_doubt.filter(|tab| in_front.iter().all(|front| front.id != tab.id)) {
        dismiss(tab.id);
    }
}

pub fn dismiss(tab: TabId) {
    debugger::send(tab, None, "Page.handleJavaScriptDialog", &object! { "accept": false });
}

/// A late dialog in a background tab that the agent is using is not one that the user brought up.
async fn claim_if_unseen(tab: TabId, dialog: Dialog) {
    let is_unseen = tabs::get(tab).await.is_ok_and(|tab| !tab.active);
    if is_unseen && table::with_tab(tab, |tab| tab.dialog() == Some(&dialog)) == Some(true) {
        note(tab, Dialog { is_agents: true, ..dialog });
    }
}

fn note(tab: TabId, dialog: Dialog) {
    table::change(|table| table.dialog_opened(tab, dialog));
    table::save();
}
