//! The options page's port: the user's own way to change secrets.

use slicc_bridge::chrome::js::{Fields, from_js, to_js};
use slicc_bridge::chrome::runtime;
use slicc_bridge::protocol::secrets::{Edit, Listing, OPTIONS_PAGE, Overview};
use slicc_bridge::secrets::Secret;
use wasm_bindgen::JsValue;

use super::{change, current, fault, recover};
use crate::port::Port;

pub async fn serve(port: Port) {
    if !is_options_page(&port.sender()) {
        return;
    }
    while let Some(Edit { delete, save, start_over }) = port.next().await.and_then(from_js) {
        recover(start_over).await;
        let outcome = change(&mut |vault| {
            delete.iter().for_each(|name| vault.user_deletes(name));
            save.iter().try_for_each(|draft| vault.user_saves(draft.clone()))
        })
        .await;
        let keyring = current();
        let in_force = keyring.vault().by_name().into_iter().filter(|secret| keyring.vault().is_in_force(secret));
        let overview = Overview { secrets: in_force.map(listing).collect(), error: outcome.err(), fault: fault() };
        port.post(&to_js(&overview)).ok();
    }
}

/// A content script has its page's origin, and the overlay is a frame with another URL.
fn is_options_page(sender: &JsValue) -> bool {
    let url = sender.text("url").unwrap_or_default();
    sender.field("origin") == runtime::origin()
        && sender.integer("frameId") == Some(0)
        && url.split(['?', '#']).next() == Some(&format!("{}/{OPTIONS_PAGE}", runtime::origin()))
}

fn listing(secret: &Secret) -> Listing {
    Listing {
        name: secret.name.clone(),
        domains: secret.domains.clone(),
        owner: secret.owner,
        lifetime: secret.lifetime,
        in_pages: secret.in_pages,
        is_scrubbed: secret.is_scrubbed(),
        setting: secret.setting().map(String::from),
    }
}
