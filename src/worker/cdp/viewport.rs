//! A discarded tab that wakes in the background has no size until it is shown, so every click would miss.

use slicc_bridge::cdp::TabId;
use slicc_bridge::chrome::js::object;
use slicc_bridge::chrome::{debugger, tabs};

/// Gives such a tab the size of the one in front of it, for as long as we are attached.
pub async fn lend_size(id: TabId) -> Option<()> {
    let tab = tabs::get(id).await.ok().filter(|tab| tab.width == 0)?;
    let front = tabs::query(object! { "active": true, "windowId": tab.window }).await.ok()?.pop()?;
    let metrics = object! { "width": front.width, "height": front.height, "deviceScaleFactor": 0, "mobile": false };
    debugger::send(id, None, "Emulation.setDeviceMetricsOverride", &metrics).await.ok().map(drop)
}
