//! Screenshots of tabs that Chrome is not drawing.

use futures_lite::future::or;
use slicc_bridge::cdp::TabId;
use slicc_bridge::cdp::setup::SCREENCAST;
use slicc_bridge::chrome::debugger;
use slicc_bridge::chrome::js::object;
use wasm_bindgen::JsValue;

use super::{Outcome, command, table};
use crate::wait::sleep;

/// A tab that is being drawn has usually answered by then, and is spared the screencast.
const PATIENCE_MS: u32 = 250;

/// A minimised window draws only for a video capture, so a late screenshot gets a tiny one to go with it.
pub async fn screenshot(tab: TabId, params: &JsValue) -> Outcome {
    let mut is_casting = false;
    let make_it_draw = async {
        sleep(PATIENCE_MS).await;
        if !is_agents_screencast(tab) {
            is_casting = true;
            debugger::send(tab, None, SCREENCAST, &object! { "format": "jpeg", "maxWidth": 16, "maxHeight": 16 });
        }
        std::future::pending().await
    };
    let outcome = or(command::send(tab, "Page.captureScreenshot", params), make_it_draw).await;
    if is_casting {
        debugger::send(tab, None, "Page.stopScreencast", &object! {});
    }
    outcome
}

pub fn is_agents_screencast(tab: TabId) -> bool {
    table::with_tab(tab, |tab| tab.setup.has(SCREENCAST)) == Some(true)
}
