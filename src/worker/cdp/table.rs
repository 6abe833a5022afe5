//! Owns the session table, stores it, and carries out its effects.

use std::cell::{Cell, RefCell};

use gloo_timers::callback::Interval;
use slicc_bridge::cdp::sessions::{Effect, Sessions, Tab};
use slicc_bridge::cdp::{Cause, TabId};
use slicc_bridge::chrome::js::{Fields, from_js, now, object, to_js};
use slicc_bridge::chrome::{debugger, storage};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::command::{self, Command};
use super::{answer, attach, dialogs, fence, loads};
use crate::bridge::Reply;
use crate::ui;

const KEY: &str = "sessions";
const TICK_MS: u32 = 1000;

type Table = Sessions<Command, Reply>;

thread_local! {
    static TABLE: RefCell<Table> = RefCell::default();
    static TICKER: Cell<Option<Interval>> = const { Cell::new(None) };
}

pub async fn load(session: &JsValue) {
    let tabs: Vec<Tab> = from_js(session.field(KEY)).unwrap_or_default();
    dialogs::dismiss_unheard(&tabs).await;
    change(|table| *table = Sessions::restore(tabs, now()));
    fence::update();
}

pub fn save() {
    storage::set_session(KEY, TABLE.with_borrow(|table| to_js(table.tabs())));
}

pub fn read<T>(look: impl FnOnce(&Table) -> T) -> T {
    TABLE.with_borrow(look)
}

pub fn with_tab<T>(id: TabId, edit: impl FnOnce(&mut Tab) -> T) -> Option<T> {
    TABLE.with_borrow_mut(|table| table.tab(id).map(edit))
}

pub fn change<T>(edit: impl FnOnce(&mut Table) -> T) -> T {
    let outcome = TABLE.with_borrow_mut(edit);
    carry_out_effects();
    outcome
}

fn carry_out_effects() {
    let effects = TABLE.with_borrow_mut(Table::take_effects);
    let changes_attachments = effects.iter().any(|effect| matches!(effect, Effect::Attach(..) | Effect::Detach(_)));
    for effect in effects {
        match effect {
            Effect::Run(tab, ticket, command) => spawn_local(command::run(tab, ticket, command)),
            Effect::Answer(reply, outcome) => answer(reply, outcome.map(|()| object! {}), ""),
            Effect::Attach(tab, attempt) => spawn_local(attach::run(tab, attempt)),
            Effect::Dismiss(tab) => dialogs::dismiss(tab),
            Effect::Detach(tab) => drop(debugger::detach(tab)),
            Effect::Rouse(tab, is_roused) => attach::rouse(tab, is_roused),
            Effect::Probe(tab) => spawn_local(attach::probe(tab)),
        }
    }
    if changes_attachments {
        note_attachments();
    }
}

fn note_attachments() {
    let start = || Interval::new(TICK_MS, || spawn_local(async { change(|table| table.tick(now())) }));
    TICKER.set(read(Table::needs_ticks).then(|| TICKER.take().unwrap_or_else(start)));
    fence::update();
    loads::release_held();
    save();
    ui::changed();
}

/// The tab that a `targetId` or `sessionId` stands for.
pub fn tab_named(name: &str) -> Option<TabId> {
    let id = name.parse().ok()?;
    Some(read(|table| table.tabs().iter().find(|tab| tab.first_id == id).map_or(id, |tab| tab.id)))
}

pub fn name_of(tab: TabId) -> String {
    with_tab(tab, |tab| tab.first_id).unwrap_or(tab).to_string()
}

/// The tab's sessions keep their ids.
pub fn rename(old: TabId, new: TabId) {
    change(|table| table.let_go(old, &Cause::Interrupted, now()));
    with_tab(old, |tab| tab.id = new);
    save();
}

pub fn has_session(tab: TabId) -> bool {
    with_tab(tab, |tab| tab.has_session()) == Some(true)
}

pub fn attached_tabs() -> Vec<TabId> {
    read(|table| table.tabs().iter().filter(|tab| tab.is_attached()).map(|tab| tab.id).collect())
}
