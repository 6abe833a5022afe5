//! The options page's port: the user's own way to change secrets.

use slicc_bridge::chrome::js::{Fields, from_js, to_js};
use slicc_bridge::chrome::runtime;
use slicc_bridge::protocol::secrets::{Edit, OPTIONS_PAGE, Overview};
use wasm_bindgen::JsValue;

use super::{change, current, fault, recover};
use crate::port::Port;

pub async fn serve(port: Port) {
    if !is_options_page(&port.sender()) {
        return;
    }
    while let Some(edit) = port.next().await.and_then(from_js::<Edit>) {
        recover(edit.start_over).await;
        let error = change(&mut |vault| vault.user_edits(&edit)).await.err();
        let overview = Overview { secrets: current().vault().listings(), error, fault: fault() };
        port.post(&to_js(&overview)).ok();
    }
}

/// A content script has its page's origin, and the overlay is a frame with another URL.
fn is_options_page(sender: &JsValue) -> bool {
    let url = sender.string("url");
    sender.field("origin") == runtime::origin()
        && sender.integer("frameId") == Some(0)
        && url.split(['?', '#']).next() == Some(&format!("{}/{OPTIONS_PAGE}", runtime::origin()))
}
