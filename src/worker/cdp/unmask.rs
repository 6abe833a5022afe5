//! Secrets on their way into a page. Each is judged by the script context that receives it, and sent to that one alone.

use slicc_bridge::activity::Action;
use slicc_bridge::address::Address;
use slicc_bridge::cdp::TabId;
use slicc_bridge::chrome::debugger;
use slicc_bridge::chrome::js::{Fields, array, object};
use slicc_bridge::secrets::{Syntax, script_field};
use wasm_bindgen::JsValue;

use super::route::Route;
use super::{Outcome, attach, command, frames, guard};
use crate::{activity, secrets};

const WITHHELD: &str = "the page got only the mask of a secret. In Options, check its domains and allow it in pages";

/// `Input.insertText` goes wherever the focus is when it arrives. This types only in the document that runs it.
const TYPE_IF_FOCUSED: &str = "(text) => {
  let field = document.activeElement;
  while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
  return document.hasFocus() && !('contentWindow' in field) && document.execCommand('insertText', false, text);
}";

/// Unmasks the route's own copy of the parameters.
pub fn script(method: &str, route: &Route) {
    let Some((list, key)) = script_field(method) else { return };
    let syntax = if list.is_some() { Syntax::Plain } else { Syntax::JavaScript };
    for holder in list.map_or_else(|| vec![route.params.clone()], |list| route.params.items(list)) {
        let Some(text) = holder.text(key).filter(|text| secrets::current().holds_mask(text)) else { continue };
        let origin = route.origin.as_deref().unwrap_or_default();
        match Unmasked::new(&text, syntax, origin) {
            Some(unmasked) => {
                holder.put(key, &unmasked.text.as_str().into());
                unmasked.record();
            }
            None => record_withheld(&guard::host_of(origin)),
        }
    }
}

pub async fn insert_text(tab: TabId, params: &JsValue) -> Outcome {
    if let Some(text) = params.text("text").filter(|text| secrets::current().holds_mask(text)) {
        attach::ping(tab).await?;
        let contexts = frames::with(tab, |frames| frames.contexts().to_vec()).unwrap_or_default();
        for context in contexts.iter().filter(|context| context.is_default) {
            let Some(unmasked) = Unmasked::new(&text, Syntax::Plain, &context.origin) else { continue };
            let call = object! {
                "functionDeclaration": TYPE_IF_FOCUSED,
                "arguments": array([object! { "value": &unmasked.text }]),
                "uniqueContextId": &context.unique_id,
            };
            let typed = debugger::send(tab, context.child.as_deref(), "Runtime.callFunctionOn", &call).await;
            if typed.is_ok_and(|answer| answer.field("result").is_true("value")) {
                unmasked.record();
                return Ok(object! {});
            }
        }
        record_withheld(&frames::host(tab));
    }
    command::send(tab, "Input.insertText", params).await
}

/// The command goes on with the mask, so this is how the user learns why a login fails.
fn record_withheld(host: &str) {
    activity::record(Action::Refused(WITHHELD.into()), host);
}

struct Unmasked {
    text: String,
    host: String,
    names: Vec<String>,
}

impl Unmasked {
    /// `None` if the text holds no mask whose value may go to that origin.
    fn new(text: &str, syntax: Syntax, origin: &str) -> Option<Self> {
        let (keyring, frame) = (secrets::current(), Address::parse(origin)?);
        let mut names = Vec::new();
        Some(Self { text: keyring.unmask_for_page(text, syntax, &frame, &mut names)?, host: frame.host, names })
    }

    fn record(self) {
        self.names.into_iter().for_each(|name| activity::record(Action::SecretUsed(name), &self.host));
    }
}
