//! The status section.

use std::cell::RefCell;

use gloo_utils::window;
use slicc_bridge::chrome::js::{Fields, Pending, object};
use slicc_bridge::chrome::{call, runtime};
use slicc_bridge::protocol::view::{Command, State};
use slicc_bridge::view::diagnosis::{self, Finding, Fix};
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlElement;

use crate::dom::{self, by_id, find};
use crate::link;

thread_local! {
    static STATE: RefCell<Option<State>> = const { RefCell::new(None) };
    static FINDINGS: RefCell<Vec<Finding>> = const { RefCell::new(Vec::new()) };
}

pub fn start() {
    dom::on_action(&by_id("findings"), |_, index| {
        let fix = FINDINGS.with_borrow(|findings| findings.get(index.parse::<usize>().ok()?)?.button);
        fix.into_iter().for_each(|(_, fix)| apply(fix));
    });
    dom::on_async(&by_id("copy-report"), "click", copy_report);
    // Site access is changed in Chrome's own menus.
    dom::on(&window(), "focus", |_| spawn_local(refresh()));
}

pub fn show(state: State) {
    STATE.set(Some(state));
    spawn_local(refresh());
}

async fn refresh() {
    let has_site_access = site_access("permissions.contains").await.is_ok_and(|holds| holds.is_truthy());
    let Some(state) = STATE.with_borrow(Clone::clone) else { return };
    let version = runtime::manifest().string("version");
    let browser = window().navigator().user_agent().unwrap_or_default();
    dom::set_text(&by_id("report"), &diagnosis::report(&state, has_site_access, &version, &browser));
    let findings = diagnosis::findings(&state, has_site_access);
    if FINDINGS.with_borrow(|shown| *shown != findings) {
        dom::set_children(&by_id("findings"), findings.iter().enumerate().map(row));
        FINDINGS.set(findings);
    }
}

fn row((index, finding): (usize, &Finding)) -> HtmlElement {
    let row = dom::from_template("finding-row");
    dom::set_attribute(&row, "data-key", &index.to_string());
    find(&row, ".dot").set_class_name(&format!("dot {}", finding.tone));
    dom::set_text(&find(&row, "h3"), finding.title);
    dom::set_text(&find(&row, "p"), &finding.advice);
    match finding.button {
        Some((label, _)) => dom::set_text(&find(&row, "button"), label),
        None => find(&row, "button").remove(),
    }
    row
}

fn apply(fix: Fix) {
    match fix {
        Fix::ShowLeader => link::send(Command::ShowLeader),
        Fix::RetryLeader => link::send(Command::RetryLeader),
        Fix::Resume => link::send(Command::Resume),
        Fix::GrantSiteAccess => {
            let asked = site_access("permissions.request");
            spawn_local(async {
                asked.await.ok();
                refresh().await;
            });
        }
    }
}

fn site_access(method: &str) -> Pending {
    call(method, &[object! { "origins": runtime::manifest().field("host_permissions") }])
}

async fn copy_report() {
    let report = by_id("report").text_content().unwrap_or_default();
    let copied = Pending::new(Ok(window().navigator().clipboard().write_text(&report).into())).await;
    let words = if copied.is_ok() { "Copied." } else { "Chrome did not allow copying. Select the report above." };
    dom::set_text(&by_id("report-copied"), words);
}
