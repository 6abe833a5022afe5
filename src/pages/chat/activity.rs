//! The activity view: the tabs under control, those that the user released, and the log.

use std::cell::RefCell;

use gloo_utils::{body, document};
use js_sys::Date;
use slicc_bridge::activity::{Action, Entry};
use slicc_bridge::chrome::js::object;
use slicc_bridge::protocol::view::{Activity, Command, TabLabel};
use web_sys::HtmlElement;

use crate::dom::{self, by_id, find};
use crate::link;

thread_local! {
    static SHOWN: RefCell<Activity> = RefCell::default();
}

pub fn toggle() {
    let is_open = !is_open();
    by_id("activity").set_hidden(!is_open);
    by_id("chat").set_inert(is_open);
    dom::set_attribute(&by_id("activity-toggle"), "aria-expanded", &is_open.to_string());
    subscribe();
}

fn is_open() -> bool {
    !by_id("activity").hidden()
}

/// The worker sends the log only while it is being looked at.
pub fn subscribe() {
    link::send(Command::WatchActivity(is_open()));
}

/// Lists that have not changed keep their elements, so that a busy agent cannot move a button from under a click.
pub fn show(activity: Activity) {
    let before = SHOWN.replace(activity.clone());
    let had_focus = by_id("activity").matches(":focus-within") == Ok(true);
    show_tabs("controlled", &before.controlled, &activity.controlled, ("Release", "release"));
    show_tabs("released", &before.released, &activity.released, ("Allow", "allow"));
    by_id("released-section").set_hidden(activity.released.is_empty());
    if before.log != activity.log {
        dom::set_children(&by_id("log"), activity.log.iter().rev().map(log_row));
    }
    if had_focus && document().active_element() == Some(body().into()) {
        dom::focus(&by_id("activity"));
    }
}

fn show_tabs(id: &str, before: &[TabLabel], tabs: &[TabLabel], (verb, action): (&str, &str)) {
    let list = by_id(id);
    if !before.iter().map(|tab| tab.id).eq(tabs.iter().map(|tab| tab.id)) {
        dom::set_children(&list, tabs.iter().map(|_| dom::from_template("tab-row")));
    }
    for (index, tab) in tabs.iter().enumerate() {
        let row = find(&list, &format!(":scope > :nth-child({})", index + 1));
        dom::set_attribute(&row, "data-key", &tab.id.to_string());
        dom::set_text(&find(&row, ".title"), &tab.title);
        dom::set_text(&find(&row, ".host"), &tab.host);
        dom::set_attribute(&find(&row, ".show"), "aria-label", &format!("Show {}", tab.title));
        let change = find(&row, ".change");
        dom::set_text(&change, verb);
        dom::set_attribute(&change, "data-action", action);
        dom::set_attribute(&change, "aria-label", &format!("{verb} {}", tab.title));
    }
}

fn log_row(entry: &Entry) -> HtmlElement {
    let row = dom::from_template("log-row");
    let repeats = if entry.count > 1 { format!(" ({} times)", entry.count) } else { String::new() };
    dom::set_text(&find(&row, ".words"), &format!("{entry}{repeats}"));
    let time =
        Date::new(&entry.at.into()).to_locale_time_string_with_options("default", &object! { "timeStyle": "short" });
    dom::set_text(&find(&row, "time"), &String::from(time));
    if matches!(entry.action, Action::Refused(_)) {
        row.set_class_name("danger");
    }
    row
}
