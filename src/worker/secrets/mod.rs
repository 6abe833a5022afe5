//! Holds the keyring, and changes it one edit at a time, each only once it is safely stored.

pub mod crud;
pub mod options;
mod scrub;
mod store;

use std::cell::RefCell;
use std::rc::Rc;

use slicc_bridge::secrets::{Keyring, Rejection, Vault};
use wasm_bindgen::JsValue;

use crate::ui;
use crate::wait::Lock;
pub use scrub::scrub_json;

thread_local! {
    /// The keyring, or why the stored vault cannot be opened.
    static STATE: RefCell<Result<Rc<Keyring>, String>> = RefCell::new(Ok(Rc::default()));
    static WRITING: &'static Lock = Lock::leak();
}

pub async fn load(session: &JsValue, local: &JsValue) {
    adopt(match store::cached(session) {
        Some(vault) => Ok(vault),
        None => store::open(local).await,
    });
}

/// Empty while the vault cannot be opened, so that nothing is unmasked.
pub fn current() -> Rc<Keyring> {
    STATE.with_borrow(|state| state.as_ref().cloned().unwrap_or_default())
}

/// Why the stored vault cannot be opened.
pub fn fault() -> Option<String> {
    STATE.with_borrow(|state| state.as_ref().err().cloned())
}

/// Fails while the vault cannot be opened: values that we do not know cannot be kept from the agent.
fn opened() -> Result<Rc<Keyring>, String> {
    let explain = |fault| format!("The saved secrets cannot be opened: {fault}. See the extension's options page.");
    STATE.with_borrow(Clone::clone).map_err(explain)
}

async fn change(edit: &mut dyn FnMut(&mut Vault) -> Result<(), Rejection>) -> Result<(), String> {
    let _turn = WRITING.with(|lock| lock.turn()).await;
    let before = opened()?;
    let mut vault = before.vault().clone();
    edit(&mut vault).map_err(|rejection| rejection.to_string())?;
    if vault != *before.vault() {
        store::save(before.vault(), &vault).await.map_err(|error| format!("the secrets were not saved: {error}"))?;
        adopt(Ok(vault));
    }
    Ok(())
}

/// Tries a vault that would not open again, or with `start_over` puts it aside.
async fn recover(start_over: bool) {
    let _turn = WRITING.with(|lock| lock.turn()).await;
    if fault().is_some() {
        adopt(store::reopen(start_over).await);
        ui::changed();
    }
}

fn adopt(vault: Result<Vault, String>) {
    STATE.set(vault.map(|vault| Rc::new(Keyring::new(vault))));
}
