//! The blocked sites and the settings. Each control takes effect at once.

use std::cell::RefCell;

use slicc_bridge::chrome::call;
use slicc_bridge::chrome::js::{Fields, as_items, object};
use slicc_bridge::protocol::view::{Change, Command, SiteList, Update};
use slicc_bridge::settings::{Settings, Toolbar, site_from_typed};
use slicc_bridge::view::choices::leader_from_typed;
use wasm_bindgen_futures::spawn_local;

use super::status;
use crate::dom::{self, by_id, find, input};
use crate::link::{self, Event};

thread_local! {
    static SHOWN: RefCell<Option<Settings>> = const { RefCell::new(None) };
}

pub fn start() {
    on_change("launcher", Change::Launcher);
    on_change("discovery", Change::Discovery);
    on_change("toolbar-panel", |_| Change::Toolbar(Toolbar::Panel));
    on_change("toolbar-leader", |_| Change::Toolbar(Toolbar::Leader));
    edit_sites("blocked", SiteList::Blocked);
    edit_sites("no-launcher", SiteList::WithoutLauncher);
    on_typed("leader", |typed| leader_from_typed(typed).map(|origin| Change::Leader(Some(origin))));
    dom::on(&by_id("leader-reset"), "click", |_| {
        change(Change::Leader(None));
        dom::focus(&by_id("leader"));
    });
    dom::on(&by_id("edit-shortcuts"), "click", |_| {
        call("tabs.create", &[object! { "url": "chrome://extensions/shortcuts" }]);
    });
    link::open(None, |event| match event {
        Event::Up => spawn_local(show_shortcuts()),
        Event::Update(Update::State(state)) => {
            show(&state.settings);
            dom::set_text(&by_id("leader-now"), &state.leader);
            status::show(state);
        }
        Event::Update(Update::NotSaved(why)) => {
            dom::set_text(
                &by_id("not-saved"),
                &format!("The change applies now, but Chrome could not store it: {why}"),
            );
        }
        _ => {}
    });
}

fn change(change: Change) {
    dom::set_text(&by_id("not-saved"), "");
    link::send(Command::Change(change));
}

fn on_change(id: &'static str, meaning: fn(bool) -> Change) {
    dom::on(&input(id), "change", move |_| change(meaning(input(id).checked())));
}

/// For a field `#id` in a form `#id-form`, with a message `#id-error`. What cannot be understood stays in the field.
fn on_typed(id: &'static str, meaning: impl Fn(&str) -> Result<Change, &'static str> + 'static) {
    dom::on(&by_id(&format!("{id}-form")), "submit", move |event| {
        event.prevent_default();
        let field = input(id);
        let understood = meaning(&field.value());
        dom::set_attribute(&field, "aria-invalid", &understood.is_err().to_string());
        dom::set_text(&by_id(&format!("{id}-error")), understood.as_ref().err().unwrap_or(&""));
        if let Ok(understood) = understood {
            field.set_value("");
            change(understood);
        }
    });
}

fn edit_sites(id: &'static str, list: SiteList) {
    on_typed(id, move |typed| {
        site_from_typed(typed).map(|site| Change::AddSite(list, site)).ok_or("Enter one site, such as example.com.")
    });
    dom::on_action(&by_id(&format!("{id}-list")), move |_, site| {
        change(Change::RemoveSite(list, site));
        dom::focus(&by_id(id));
    });
}

fn show(settings: &Settings) {
    if SHOWN.replace(Some(settings.clone())).as_ref() == Some(settings) {
        return;
    }
    input("launcher").set_checked(settings.launcher);
    input("discovery").set_checked(settings.discovery);
    input("toolbar-panel").set_checked(settings.toolbar == Toolbar::Panel);
    input("toolbar-leader").set_checked(settings.toolbar == Toolbar::Leader);
    by_id("leader-reset").set_hidden(settings.leader.is_none());
    show_sites("blocked-list", &settings.blocked);
    show_sites("no-launcher-list", &settings.launcher_off);
}

fn show_sites(id: &str, sites: &[String]) {
    let rows = sites.iter().map(|site| {
        let row = dom::from_template("site-row");
        dom::set_attribute(&row, "data-key", site);
        dom::set_text(&find(&row, "span"), site);
        dom::set_attribute(&find(&row, "button"), "aria-label", &format!("Remove {site}"));
        row
    });
    dom::set_children(&by_id(id), rows);
}

/// Chrome leaves a shortcut unset if something else has it, and the user may have changed it.
async fn show_shortcuts() {
    let commands = as_items(&call("commands.getAll", &[]).await.unwrap_or_default());
    let rows = commands.iter().filter_map(|command| {
        let said = |key| command.text(key).filter(|text| !text.is_empty());
        let row = dom::from_template("shortcut-row");
        dom::set_text(&find(&row, "span"), &said("description")?);
        dom::set_text(&find(&row, "kbd"), said("shortcut").as_deref().unwrap_or("not set"));
        Some(row)
    });
    dom::set_children(&by_id("shortcuts"), rows);
}
