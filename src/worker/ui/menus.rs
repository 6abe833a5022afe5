//! The context menu and the keyboard shortcuts. Those that open the chat need a user gesture, and are in worker.js.

use slicc_bridge::chrome::call;
use slicc_bridge::chrome::js::{Fields, array, object};
use slicc_bridge::protocol::view::{Change, SiteList};
use slicc_bridge::view::choices;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::{control, settings};

const ITEMS: [(&str, &str, SiteList); 2] = [
    ("block-site", "Block SLICC from this site", SiteList::Blocked),
    ("hide-launcher", "Hide the launcher on this site", SiteList::WithoutLauncher),
];

/// Chrome keeps the menu until the next update.
pub fn create() {
    call("contextMenus.removeAll", &[]);
    for (id, title, _) in ITEMS {
        let (contexts, pages) = (array(["page", "action"]), array(["http://*/*", "https://*/*"]));
        let item = object! { "id": id, "title": title, "contexts": contexts, "documentUrlPatterns": pages };
        call("contextMenus.create", &[item]);
    }
}

pub fn on_clicked(click: &JsValue, tab: &JsValue) {
    let item = ITEMS.iter().find(|(id, ..)| click.field("menuItemId") == *id);
    let site = tab.text("url").and_then(|url| choices::site_of_page(&url));
    if let (Some(&(.., list)), Some(site)) = (item, site) {
        settings::update(|settings| choices::apply(Change::AddSite(list, site), settings));
    }
}

pub fn on_command(name: &JsValue) {
    match name.as_string().as_deref() {
        Some("show-leader") => spawn_local(super::show_leader()),
        Some("toggle-pause") if settings::get().paused => control::resume(),
        Some("toggle-pause") => control::pause(),
        _ => {}
    }
}
