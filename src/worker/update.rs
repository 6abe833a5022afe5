//! Lets a new version of the extension in at a quiet moment. An update closes every port and empties `storage.session`.

use slicc_bridge::chrome::runtime;
use slicc_bridge::protocol;
use slicc_bridge::secrets::Lifetime;

use crate::wait::sleep;
use crate::{activity, cdp, control, port, secrets};

const QUIET_MS: f64 = 5.0 * 60_000.0;
const LOOK_EVERY_MS: u32 = 2000;

/// If no such moment comes, Chrome updates the extension when it next starts.
pub async fn apply_when_quiet() {
    while !is_quiet() {
        // Chrome would take a stopped worker for that moment.
        runtime::stay_awake();
        sleep(LOOK_EVERY_MS).await;
    }
    runtime::reload();
}

fn is_quiet() -> bool {
    let would_lose_secrets =
        secrets::current().vault().secrets().iter().any(|secret| secret.lifetime == Lifetime::Session);
    let is_in_use =
        port::is_any_open(&[protocol::fetch::PORT, protocol::view::PORT]) || !cdp::attached_tabs().is_empty();
    activity::quiet_ms() >= QUIET_MS && !is_in_use && !would_lose_secrets && control::released_tabs().is_empty()
}
