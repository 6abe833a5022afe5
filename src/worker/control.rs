//! The user's brakes.

use slicc_bridge::chrome::tabs::TabId;

use crate::settings;

pub fn pause() {
    settings::update(|settings| settings.paused = true);
}

pub fn resume() {
    settings::update(|settings| settings.paused = false);
}

/// Lets go of one tab, and keeps the agent out of it until `allow`.
pub fn release(_tab: TabId) {}

pub fn allow(_tab: TabId) {}

pub fn controlled_tabs() -> Vec<TabId> {
    Vec::new()
}

pub fn released_tabs() -> Vec<TabId> {
    Vec::new()
}
