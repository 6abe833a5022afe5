//! The secrets section. It sends values to the worker, and never gets one back.

mod dialog;
mod editor;
mod import;
mod list;

use std::cell::RefCell;
use std::rc::Rc;

use gloo_utils::window;
use js_sys::Promise;
use slicc_bridge::chrome::connection::Connection;
use slicc_bridge::chrome::js::{Pending, from_js, to_js};
use slicc_bridge::protocol::secrets::{Edit, Listing, OPTIONS_PORT, Overview};
use slicc_bridge::secrets::entry::Profile;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::dom::{self, by_id};

/// SLICC starts its main agent's shell before it can ask us for the masks, so no reload fills that shell's variables.
const WHEN_USABLE: &str = "Tell the agent to read a secret's stand-in with “secret get NAME”: its $NAME may be empty.";

thread_local! {
    static LISTED: RefCell<Rc<[Listing]>> = RefCell::default();
}

pub fn start() {
    dialog::start();
    import::start();
    dom::on_action(&by_id("secrets"), act);
    // The leader can set secrets while the user is in another tab.
    dom::on(&window(), "focus", |_| refresh());
    refresh();
}

fn act(action: &str, name: String) {
    match action {
        "add-secret" => editor::open_secret(None),
        "add-profile" => editor::open_profile(None),
        "edit-secret" => editor::open_secret(listed().iter().find(|secret| secret.name == name)),
        "edit-profile" => editor::open_profile(Some(Profile { name: &name, secrets: &listed() })),
        "delete-secret" => dialog::confirm_deletion(&name, vec![name.clone()]),
        "delete-profile" => {
            dialog::confirm_deletion(&name, Profile { name: &name, secrets: &listed() }.names().collect())
        }
        "import" => import::choose_file(),
        "start-over" => dialog::confirm_starting_over(),
        "refresh" => refresh(),
        _ => unreachable!("the markup and this table name the same actions"),
    }
}

fn listed() -> Rc<[Listing]> {
    LISTED.with_borrow(Rc::clone)
}

fn announce(news: &str) {
    dom::set_text(&by_id("secrets-news"), news);
}

fn refresh() {
    spawn_local(async {
        match ask(&Edit::default()).await {
            Ok(overview) => show(overview),
            Err(error) => announce(&error),
        }
    });
}

async fn apply(edit: &Edit) -> Result<(), String> {
    let mut overview = ask(edit).await?;
    let error = overview.error.take();
    show(overview);
    error.map_or(Ok(()), |error| Err(format!("Not saved: {error}")))
}

fn show(Overview { secrets, fault, .. }: Overview) {
    by_id("vault").set_hidden(fault.is_some());
    by_id("vault-fault").set_hidden(fault.is_none());
    dom::set_text(&by_id("vault-fault-cause"), &fault.unwrap_or_default());
    // New rows would swallow the click that brought the window to the front.
    if *listed() != secrets {
        list::show(&secrets);
        LISTED.set(secrets.into());
    }
}

/// A port for each question, so that it does not matter whether the worker has stopped since the last.
async fn ask(edit: &Edit) -> Result<Overview, String> {
    let mut connection = None;
    let answer = Promise::new(&mut |resolve, reject| {
        let on_message = move |message| drop(resolve.call1(&JsValue::UNDEFINED, &message));
        let on_closed = move || drop(reject.call0(&JsValue::UNDEFINED));
        connection = Connection::open(OPTIONS_PORT, on_message, on_closed).ok();
    });
    let overview = async {
        connection.as_ref()?.port.post(&to_js(edit)).ok()?;
        from_js(Pending::new(Ok(answer.into())).await.ok()?)
    };
    Ok(overview.await.ok_or("The extension did not answer. Reload this page and try again.")?)
}
