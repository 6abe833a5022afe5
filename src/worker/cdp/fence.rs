//! Has Chrome stop the requests of the agent's tabs to blocked sites, while the user's go through.

use std::cell::{Cell, RefCell};

use slicc_bridge::cdp::{Cause, TabId};
use slicc_bridge::chrome::js::{Fields, Pending, array, now, object};
use slicc_bridge::chrome::rules;
use slicc_bridge::chrome::tabs::{self, Tab};
use slicc_bridge::settings::is_within;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::focus::GESTURE_MS;
use super::{frames, guard, table};
use crate::settings;
use crate::wait::{Lock, sleep};

const RULES: [i32; 5] = [200, 201, 202, 203, 204];
const NO_TAB: TabId = -1;
const REVIEW_MS: u32 = 500;
/// As long as an idle tab stays attached.
const OPENED_MS: f64 = 60_000.0;

thread_local! {
    static FENCE: RefCell<Fence> = RefCell::default();
    /// An earlier worker may have left the rules.
    static MAY_STAND: Cell<bool> = Cell::new(is_needed());
    static IS_REVIEWING: Cell<bool> = const { Cell::new(false) };
    static CHANGING: &'static Lock = Lock::leak();
}

/// What the fence needs to know besides the attached tabs.
#[derive(Default)]
struct Fence {
    /// An attached tab that the user may take to a blocked site. Sending it there afterwards would lose a form's data.
    handed_back: Option<TabId>,
    /// The host of the page in front, if the agent is not on it. A service worker relays its links in its name.
    users_host: Option<String>,
    /// Tabs that the agent has opened, and when.
    opened: Vec<(TabId, f64)>,
    /// A new tab loads before we learn its id. So while one is expected, a rule covers every tab but the known ones.
    before_creation: Option<JsValue>,
    before_gesture: Option<(JsValue, f64)>,
}

pub fn is_needed() -> bool {
    !settings::get().blocked.is_empty()
}

/// Goes ahead of each command in a tab. Callers resume in the order in which they came.
pub async fn close_around(tab: TabId, may_open_a_tab: bool) -> Result<(), Cause> {
    let _turn = CHANGING.with(|lock| *lock).turn().await;
    let known = if may_open_a_tab { Some(known_tabs().await?) } else { None };
    let has_changed = FENCE.with_borrow_mut(|fence| {
        fence.before_gesture = known.map(|known| (known, now())).or(fence.before_gesture.take());
        fence.handed_back.take_if(|&mut other| other == tab).is_some()
            | fence.users_host.take_if(|host| is_on(&[tab], host)).is_some()
    });
    if has_changed || may_open_a_tab { stands().await } else { Ok(()) }
}

/// Fences the tab that `creation` makes, from its first request on.
pub async fn create(creation: impl Future<Output = Result<Tab, Cause>>) -> Result<Tab, Cause> {
    let _turn = CHANGING.with(|lock| *lock).turn().await;
    if is_needed() {
        let known = known_tabs().await?;
        FENCE.with_borrow_mut(|fence| fence.before_creation = Some(known));
    }
    let created = match stands().await {
        Ok(()) => creation.await,
        Err(cause) => Err(cause),
    };
    FENCE.with_borrow_mut(|fence| fence.before_creation = None);
    note_opened(created.as_ref().ok().map(|tab| tab.id));
    created
}

/// A page has opened a tab or a popup.
pub fn on_opened(details: &JsValue) {
    let is_agents =
        |source| FENCE.with_borrow(|fence| fence.before_gesture.is_some() && fence.agents_tabs().contains(&source));
    if details.integer("sourceTabId").is_some_and(is_agents) {
        note_opened(details.integer("tabId"));
    }
}

fn note_opened(tab: Option<TabId>) {
    if let Some(tab) = tab.filter(|_| is_needed()) {
        FENCE.with_borrow_mut(|fence| fence.opened.push((tab, now())));
    }
    update();
}

/// Resolves once the fence stands as it should.
pub async fn stands() -> Result<(), Cause> {
    // An earlier change may still be under way, and Chrome answers this one after it.
    MAY_STAND.set(MAY_STAND.get() || is_needed());
    match update() {
        Some(change) => Ok(change.await.map(drop)?),
        None => Ok(()),
    }
}

pub fn update() -> Option<Pending> {
    if !is_needed() || settings::get().paused {
        FENCE.take();
    }
    let rules = if is_needed() { FENCE.with_borrow(Fence::rules) } else { Vec::new() };
    let stands = !rules.is_empty();
    if stands && !IS_REVIEWING.replace(true) {
        spawn_local(keep_reviewing());
    }
    (MAY_STAND.replace(stands) || stands).then(|| rules::update(&RULES, &rules))
}

async fn keep_reviewing() {
    while MAY_STAND.get() {
        sleep(REVIEW_MS).await;
        review().await;
    }
    IS_REVIEWING.set(false);
}

/// The tab in front is the user's again once the agent has left it alone.
async fn review() {
    let _turn = CHANGING.with(|lock| *lock).turn().await;
    let found = tabs::query(object! { "active": true, "lastFocusedWindow": true }).await.unwrap_or_default();
    let (in_front, now) = (found.first(), now());
    let has_changed = FENCE.with_borrow_mut(|fence| {
        let before = (fence.handed_back, fence.users_host.take(), fence.opened.len(), fence.before_gesture.is_some());
        fence.handed_back = in_front.map(|tab| tab.id).filter(|&id| table::read(|table| table.is_left_alone(id, now)));
        let host = in_front.map(|tab| guard::host_of(&tab.url));
        fence.users_host = host.filter(|host| !host.is_empty() && !is_on(&fence.agents_tabs(), host));
        let is_seen = |id| in_front.is_some_and(|tab| tab.id == id && !tab.is_loading);
        fence.opened.retain(|&(id, at)| now - at < OPENED_MS && !is_seen(id));
        fence.before_gesture.take_if(|(_, at)| now - *at >= GESTURE_MS);
        before != (fence.handed_back, fence.users_host.clone(), fence.opened.len(), fence.before_gesture.is_some())
    });
    if has_changed {
        update();
    }
}

async fn known_tabs() -> Result<JsValue, Cause> {
    let mut known: Vec<_> = tabs::query(object! {}).await?.iter().map(|tab| tab.id).collect();
    known.push(NO_TAB);
    Ok(array(known))
}

impl Fence {
    fn rules(&self) -> Vec<JsValue> {
        let blocked = array(settings::get().blocked.as_slice());
        let users = array([&settings::get().blocked, self.users_host.as_slice()].concat().as_slice());
        let opened = || self.opened.iter().map(|&(id, _)| id);
        let (mut all, mut agents) = (table::attached_tabs(), self.agents_tabs());
        let openers = self.before_gesture.as_ref().filter(|_| !agents.is_empty()).map(|(known, _)| {
            let hosts = Some(hosts_in(&agents)).filter(|hosts| !hosts.is_empty() && !hosts.contains(&String::new()));
            object! { "excludedTabIds": known, "initiatorDomains": hosts.as_deref().map(array), "resourceTypes": pages() }
        });
        all.extend(opened());
        agents.extend(opened());
        let conditions = [
            // A rule that names no resource type covers all but the top document. The site's own page may go on loading.
            (!all.is_empty()).then(|| object! { "tabIds": array(all.clone()), "excludedInitiatorDomains": &blocked }),
            (!agents.is_empty()).then(|| object! { "tabIds": array(agents), "resourceTypes": pages() }),
            // What a service worker relays belongs to no tab. A blocked site's own worker serves the user.
            (!all.is_empty()).then(|| object! { "tabIds": array(vec![NO_TAB]), "excludedInitiatorDomains": users }),
            self.before_creation.as_ref().map(|known| object! { "excludedTabIds": known, "resourceTypes": pages() }),
            openers,
        ];
        let mut rules = Vec::new();
        for (&id, condition) in RULES.iter().zip(&conditions) {
            let Some(condition) = condition else { continue };
            condition.put("requestDomains", &blocked);
            rules.push(object! { "id": id, "action": object! { "type": "block" }, "condition": condition });
        }
        rules
    }

    fn agents_tabs(&self) -> Vec<TabId> {
        let mut tabs = table::attached_tabs();
        tabs.retain(|&tab| Some(tab) != self.handed_back);
        tabs
    }
}

fn pages() -> JsValue {
    array(["main_frame", "sub_frame"])
}

/// The hosts of the tabs' documents. That of a `data:` page or a sandboxed frame is empty.
fn hosts_in(tabs: &[TabId]) -> Vec<String> {
    let mut hosts = Vec::new();
    for &tab in tabs {
        frames::with(tab, |frames| {
            let documents = frames.contexts().iter().filter(|context| context.is_default);
            documents.for_each(|context| hosts.push(guard::host_of(&context.origin)));
        });
    }
    hosts
}

fn is_on(tabs: &[TabId], site: &str) -> bool {
    hosts_in(tabs).iter().any(|host| is_within(host, site))
}
