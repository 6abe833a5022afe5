//! Header rules, which set what `fetch` cannot.
//!
//! A rule matches by the URL's fragment, which Chrome sees and the server does not. So it touches only the requests
//! that name it, however many others go to the same URL.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use slicc_bridge::chrome::js::{Fields, array, as_items, object};
use slicc_bridge::chrome::{rules, runtime};
use slicc_bridge::http::Failure;
use slicc_bridge::http::delivery::{Coding, Rule};
use wasm_bindgen::JsValue;

use super::shared::SharedWork;

/// Lower ids belong to other parts of the worker.
const FIRST_ID: i32 = 1000;
/// Chrome compiles all rules again for each change, so few are kept.
const MAX_KEPT: usize = 32;
const SWEEP_AFTER_MS: u32 = 50;

thread_local! {
    static SWEEP: SharedWork = SharedWork::begin(remove_leftovers());
    static LAST_ID: Cell<i32> = const { Cell::new(FIRST_ID) };
    /// Rules without a credential, most recently used last.
    static KEPT: RefCell<Vec<Rc<Installed>>> = RefCell::default();
}

/// Dropping this removes the rule.
pub struct Installed {
    id: i32,
    rule: Rule,
    adding: SharedWork,
}

/// Rules outlive a worker that is stopped in mid-request. This removes them, once.
fn sweep() -> SharedWork {
    SWEEP.with(SharedWork::clone)
}

/// Not at once: whoever woke the worker is waiting.
pub fn sweep_soon() {
    Timeout::new(SWEEP_AFTER_MS, || drop(sweep())).forget();
}

/// Gives the rule once it is in force. One that is `reusable` stays, which spares later requests two calls to Chrome.
pub async fn install(rule: Rule, reusable: bool) -> Result<Rc<Installed>, Failure> {
    let failure = |cause| Failure::Network(format!("Chrome refused the request's headers: {cause}"));
    sweep().outcome().await.map_err(failure)?;
    let installed = if reusable { reuse(rule) } else { add(rule) };
    if let Err(cause) = installed.adding.outcome().await {
        KEPT.with_borrow_mut(|kept| kept.retain(|other| other.id != installed.id));
        return Err(failure(cause));
    }
    Ok(installed)
}

impl Installed {
    /// What a request's fragment must end with.
    pub fn mark(&self) -> String {
        mark(self.id)
    }
}

impl Drop for Installed {
    fn drop(&mut self) {
        rules::update(&[self.id], &[]);
    }
}

fn reuse(rule: Rule) -> Rc<Installed> {
    KEPT.with_borrow_mut(|kept| {
        let known = kept.iter().position(|installed| installed.rule == rule);
        let installed = known.map_or_else(|| add(rule), |index| kept.remove(index));
        if kept.len() == MAX_KEPT {
            kept.remove(0);
        }
        kept.push(installed.clone());
        installed
    })
}

fn add(rule: Rule) -> Rc<Installed> {
    let id = LAST_ID.get().checked_add(1).unwrap_or(FIRST_ID);
    LAST_ID.set(id);
    let adding = SharedWork::begin(rules::update(&[], &[describe(id, &rule)]));
    Rc::new(Installed { id, rule, adding })
}

fn describe(id: i32, rule: &Rule) -> JsValue {
    // Without `no-store`, Chrome reads a body into the worker's memory however slowly we take it.
    let mut response_edits = vec![edit("cache-control", Some("no-store"))];
    if rule.coding == Coding::Verbatim {
        response_edits.push(edit("content-encoding", None));
    }
    object! {
        "id": id,
        "condition": object! {
            "urlFilter": format!("#*{}|", mark(id)),
            "initiatorDomains": array([runtime::id()]),
            "resourceTypes": array(["xmlhttprequest"]),
        },
        "action": object! {
            "type": "modifyHeaders",
            "requestHeaders": array(rule.edits.iter().map(|(name, value)| edit(name, value.as_deref()))),
            "responseHeaders": array(response_edits),
        },
    }
}

fn edit(name: &str, value: Option<&str>) -> JsValue {
    match value {
        Some(value) => object! { "header": name, "operation": "set", "value": value },
        None => object! { "header": name, "operation": "remove" },
    }
}

fn mark(id: i32) -> String {
    format!(".rule{id}")
}

async fn remove_leftovers() -> Result<(), String> {
    let present = as_items(&rules::list().await?);
    let ours: Vec<i32> = present.iter().filter_map(|rule| rule.integer("id")).filter(|&id| id >= FIRST_ID).collect();
    if !ours.is_empty() {
        rules::update(&ours, &[]).await?;
    }
    Ok(())
}
