use wasm_bindgen::JsValue;

use super::js::{Fields, Pending, as_items, object};
use super::{call, windows};

pub type TabId = i32;

#[derive(Clone, Debug)]
pub struct Tab {
    pub id: TabId,
    pub window: windows::WindowId,
    /// The pending URL while the tab has no other.
    pub url: String,
    pub title: String,
    pub active: bool,
    pub pinned: bool,
    pub auto_discardable: bool,
    pub incognito: bool,
    /// Discarded, crashed, or restored and never loaded.
    pub unloaded: bool,
    pub frozen: bool,
    pub is_loading: bool,
    pub has_size: bool,
}

impl Tab {
    pub fn read(tab: &JsValue) -> Self {
        let is = |key| tab.is_true(key);
        Self {
            id: tab.integer("id").unwrap_or(-1),
            window: tab.integer("windowId").unwrap_or(-1),
            url: tab.text("url").filter(|url| !url.is_empty()).or_else(|| tab.text("pendingUrl")).unwrap_or_default(),
            title: tab.string("title"),
            active: is("active"),
            pinned: is("pinned"),
            auto_discardable: is("autoDiscardable"),
            incognito: is("incognito"),
            unloaded: is("discarded") || tab.has_text("status", "unloaded"),
            frozen: is("frozen"),
            is_loading: tab.has_text("status", "loading"),
            has_size: tab.integer("width") != Some(0),
        }
    }
}

pub fn query(filter: JsValue) -> impl Future<Output = Result<Vec<Tab>, String>> {
    let tabs = call("tabs.query", &[filter]);
    async { Ok(as_items(&tabs.await?).iter().map(Tab::read).collect()) }
}

pub fn get(id: TabId) -> impl Future<Output = Result<Tab, String>> {
    read(call("tabs.get", &[id.into()]))
}

pub fn create(properties: JsValue) -> impl Future<Output = Result<Tab, String>> {
    read(call("tabs.create", &[properties]))
}

pub fn update(id: TabId, properties: JsValue) -> impl Future<Output = Result<Tab, String>> {
    read(call("tabs.update", &[id.into(), properties]))
}

pub fn reload(id: TabId) -> Pending {
    call("tabs.reload", &[id.into()])
}

pub fn remove(id: TabId) -> Pending {
    call("tabs.remove", &[id.into()])
}

/// Activates the tab and focuses its window.
pub async fn raise(id: TabId) -> Result<(), String> {
    let tab = update(id, object! { "active": true }).await?;
    windows::update(tab.window, object! { "focused": true }).await.map(drop)
}

async fn read(tab: Pending) -> Result<Tab, String> {
    Ok(Tab::read(&tab.await?))
}
