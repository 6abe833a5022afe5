//! The worker's side of extension/launcher.js.
//!
//! A content script shares a process with its page, so nothing here changes a guard or gives out the join URL.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::Function;
use slicc_bridge::address::Address;
use slicc_bridge::chrome::cipher::random_uuid;
use slicc_bridge::chrome::js::{Fields, Pending, array, object};
use slicc_bridge::chrome::tabs::{self, TabId};
use slicc_bridge::chrome::{call, storage};
use slicc_bridge::leader::Page;
use slicc_bridge::protocol::view::Cover;
use slicc_bridge::settings::Settings;
use slicc_bridge::view::Mood;
use slicc_bridge::view::place::Place;
use wasm_bindgen::{JsCast, JsValue};

use super::shield;
use crate::{leader, settings};

const KEY: &str = "launcher";

thread_local! {
    static PLACE: Cell<Place> = Cell::default();
    /// What the launchers on screen were last told.
    static TOLD: RefCell<Option<(Mood, Place, Rc<Settings>)>> = const { RefCell::new(None) };
    /// At most one for each tab.
    static TOKENS: RefCell<Vec<(TabId, String)>> = const { RefCell::new(Vec::new()) };
}

pub fn load(local: &JsValue) {
    let stored = local.field(KEY);
    if let (Some(x), Some(y)) = (stored.integer("x"), stored.integer("y")) {
        PLACE.set(Place { x, y });
    }
}

pub async fn on_message(message: JsValue, sender: JsValue, respond: JsValue) {
    let answer = answer(&message, &sender).await;
    respond.unchecked_ref::<Function>().call1(&JsValue::UNDEFINED, &answer.unwrap_or_default()).ok();
}

async fn answer(message: &JsValue, sender: &JsValue) -> Option<JsValue> {
    let tab = sender.field("tab").integer("id").filter(|_| sender.integer("frameId") == Some(0))?;
    let page = ordinary_page(&sender.text("url")?)?;
    let mut token = None;
    match message.text("launcher")?.as_str() {
        "drop" => {
            let [x, y, width, height] = ["x", "y", "width", "height"].map(|key| message.number(key));
            move_to(Place::dropped_at(x?, y?, width?, height?));
        }
        "overlay" => {
            inject(tab, "overlay.js").await.ok()?;
            token = Some(issue_token(tab));
        }
        _ => {}
    }
    let state = state(tab, &page);
    state.put("token", &token.into());
    Some(state)
}

/// The app's own pages get no launcher.
fn ordinary_page(url: &str) -> Option<Address> {
    Address::parse(url).filter(|page| page.is_web() && leader::site().page(page) == Page::Ordinary)
}

fn state(tab: TabId, page: &Address) -> JsValue {
    let (settings, mood, place) = (settings::get(), super::mood(), PLACE.get());
    let (tone, words) =
        if settings.blocks(&page.host) { ("warning", "Blocked from this site") } else { (mood.tone(), mood.words()) };
    object! {
        "shown": settings.shows_launcher(&page.host),
        "status": tone,
        "words": words,
        "cover": shield::cover(tab).map(Cover::name),
        "side": place.side(),
        "x": place.x,
        "y": place.y,
    }
}

fn move_to(place: Place) {
    PLACE.set(place);
    storage::set_local(KEY, object! { "version": 1, "x": place.x, "y": place.y });
    super::changed();
}

/// Has the launchers on screen ask again. The others do so when they become visible.
pub async fn refresh() {
    let current = Some((super::mood(), PLACE.get(), settings::get()));
    if TOLD.replace(current.clone()) != current {
        for tab in tabs::query(object! { "active": true }).await.unwrap_or_default() {
            tell(tab.id, object! { "refresh": true });
        }
    }
}

/// Resolves once the launcher has applied it.
pub fn tell_cover(tab: TabId) -> Pending {
    tell(tab, object! { "cover": shield::cover(tab).map_or("", Cover::name) })
}

fn tell(tab: TabId, message: JsValue) -> Pending {
    call("tabs.sendMessage", &[tab.into(), message, object! { "frameId": 0 }])
}

/// Chrome adds a manifest's content scripts only to pages that load later.
pub async fn add_to_open_pages() {
    for tab in tabs::query(object! {}).await.unwrap_or_default() {
        if !tab.unloaded && ordinary_page(&tab.url).is_some() {
            inject(tab.id, "launcher.js");
        }
    }
}

fn inject(tab: TabId, file: &str) -> Pending {
    call("scripting.executeScript", &[object! { "target": object! { "tabId": tab }, "files": array([file]) }])
}

fn issue_token(tab: TabId) -> String {
    let token = random_uuid();
    TOKENS.with_borrow_mut(|tokens| {
        tokens.retain(|(owner, _)| *owner != tab);
        tokens.push((tab, token.clone()));
    });
    token
}

/// True once for each token, and only in the tab whose launcher asked for it.
pub fn redeem_token(tab: TabId, token: &str) -> bool {
    TOKENS.with_borrow_mut(|tokens| {
        let found = tokens.iter().position(|(owner, issued)| *owner == tab && issued == token);
        found.map(|index| tokens.swap_remove(index)).is_some()
    })
}
