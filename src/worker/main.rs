//! The service worker. `extension/worker.js` calls `start` once, then `dispatch` for every event.

// Rust's own start-up code has nothing to do in wasm, and would only add to its size.
#![cfg_attr(target_arch = "wasm32", no_main)]

mod activity;
mod bridge;
mod cdp;
mod control;
mod discovery;
mod fault;
mod fetch;
mod handoff;
mod leader;
mod mount;
mod outbox;
mod port;
mod secrets;
mod settings;
mod ui;
mod update;
mod wait;

use slicc_bridge::chrome::js::{Fields, as_integer};
use slicc_bridge::protocol;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use port::Port;

/// Smaller and faster than the default allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[cfg(not(target_arch = "wasm32"))]
fn main() {}

/// Takes all of `storage.session` and `storage.local`, and what ended the previous instance, if anything did.
#[wasm_bindgen]
pub async fn start(session: JsValue, local: JsValue, fault: Option<String>) {
    fault::report_panics();
    settings::load(&local);
    secrets::load(&session, &local).await;
    let has_just_failed = fault.is_some();
    fault::load(&session, fault);
    activity::load(&session);
    leader::load(&session);
    control::load(&session);
    handoff::load(&session);
    cdp::load(&session).await;
    fetch::sweep_soon();
    ui::load(&session, &local, has_just_failed);
}

#[wasm_bindgen]
pub fn dispatch(event: &str, first: JsValue, second: JsValue, third: JsValue) {
    let id = || as_integer(&first).unwrap_or(-1);
    match event {
        "port.message" => port::deliver(id(), second),
        "port.closed" => port::note_closed(id()),
        "port.external" => serve_leader(Port::open(id(), second, third)),
        "port.internal" => serve_page(Port::open(id(), second, third)),
        "debugger.event" => cdp::on_event(&first, &second, third),
        "debugger.detached" => cdp::on_detached(&first, &second),
        "navigation.committed" => {
            leader::on_committed(&first);
            cdp::on_committed(&first);
        }
        "navigation.opened" => cdp::on_opened(&first),
        "navigation.failed" => leader::on_failed(&first),
        "navigation.response" => handoff::on_response(&first),
        "notification.clicked" => spawn_local(handoff::on_notification_clicked(first.as_string().unwrap_or_default())),
        "message.external" => discovery::on_message(&first, &second),
        "tab.removed" => {
            leader::on_removed(id());
            cdp::on_removed(id());
        }
        "tab.replaced" => {
            let old = as_integer(&second).unwrap_or(-1);
            leader::on_replaced(old, id());
            cdp::on_replaced(old, id());
        }
        "launcher" => spawn_local(ui::launcher::on_message(first, second, third)),
        "menu" => ui::menus::on_clicked(&first, &second),
        "command" => ui::menus::on_command(&first),
        "installed" => {
            settings::protect();
            ui::on_installed();
            spawn_local(leader::on_installed(first.has_text("reason", "install")));
        }
        "startup" => spawn_local(leader::adopt_restored()),
        "update" => spawn_local(update::apply_when_quiet()),
        _ => unreachable!("the loader and this table name the same events"),
    }
}

/// Ports from web pages. A port that nobody takes is dropped, which closes it.
fn serve_leader(port: Port) {
    let admitted = leader::admit(&port);
    match port.name().as_str() {
        protocol::secrets::PORT => spawn_local(secrets::crud::serve(port, admitted)),
        protocol::bridge::PORT => spawn_local(bridge::serve(port, admitted)),
        protocol::fetch::PORT => spawn_local(fetch::serve(port, admitted)),
        protocol::mount::PORT => spawn_local(mount::serve(port, admitted)),
        _ => {}
    }
}

/// Ports from our own pages and content scripts. Each handler checks which of them it is.
fn serve_page(port: Port) {
    match port.name().as_str() {
        protocol::view::PORT => spawn_local(ui::views::serve(port)),
        protocol::secrets::OPTIONS_PORT => spawn_local(secrets::options::serve(port)),
        _ => {}
    }
}
