//! The toolbar icon: its badge, its tooltip, and what a click does.

use slicc_bridge::chrome::call;
use slicc_bridge::chrome::js::object;
use slicc_bridge::settings::Toolbar;
use slicc_bridge::view::Mood;

use super::notes;
use crate::settings;

/// The mood, whether a handoff is unseen, and what a click does.
pub type Look = (Mood, bool, Toolbar);

pub fn look() -> Look {
    (super::mood(), notes::get().handoff_is_unseen, settings::get().toolbar)
}

pub fn refresh() {
    let look @ (mood, has_handoff, toolbar) = look();
    if notes::get().shown == Some(look) {
        return;
    }
    notes::update(|notes| notes.shown = Some(look));
    let (badge, colour) = match mood {
        _ if has_handoff => ("!", "#b3261e"),
        Mood::Paused => ("II", "#855200"),
        Mood::Working => ("•••", "#1f66d6"),
        _ => ("", "#575e6d"),
    };
    let news = if has_handoff { ", with a new handoff" } else { "" };
    call("action.setBadgeText", &[object! { "text": badge }]);
    call("action.setBadgeBackgroundColor", &[object! { "color": colour }]);
    call("action.setTitle", &[object! { "title": format!("SLICC: {}{news}", mood.words()) }]);
    // Chrome then opens the panel by itself, without waiting for the worker.
    call("sidePanel.setPanelBehavior", &[object! { "openPanelOnActionClick": toolbar == Toolbar::Panel }]);
}
