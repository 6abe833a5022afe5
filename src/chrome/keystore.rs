//! Keeps `CryptoKey`s in IndexedDB, the only store that takes one.
//!
//! The manifest's `unlimitedStorage` stops Chrome from evicting it when the disk fills up.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::js::{Fields, Pending, error_text, object};

const DATABASE: &str = "keystore";
const STORE: &str = "keys";

#[wasm_bindgen]
extern "C" {
    type Database;
    type Transaction;
    type Store;

    #[wasm_bindgen(js_namespace = indexedDB, js_name = open, catch)]
    fn open_database(name: &str, version: u32) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, js_name = createObjectStore)]
    fn create_store(this: &Database, name: &str);

    #[wasm_bindgen(method, catch)]
    fn transaction(this: &Database, store: &str, mode: &str, options: JsValue) -> Result<Transaction, JsValue>;

    #[wasm_bindgen(method)]
    fn close(this: &Database);

    #[wasm_bindgen(method, js_name = objectStore)]
    fn store(this: &Transaction, name: &str) -> Store;

    #[wasm_bindgen(method, catch)]
    fn get(this: &Store, name: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn add(this: &Store, value: &JsValue, name: &str) -> Result<JsValue, JsValue>;
}

pub async fn get(name: &str) -> Result<Option<JsValue>, String> {
    let key = transact("readonly", &|store| store.get(name)).await?;
    Ok(key.is_object().then_some(key))
}

/// Resolves once the key is on disk. Never replaces one.
pub async fn add(name: &str, key: &JsValue) -> Result<(), String> {
    transact("readwrite", &|store| store.add(key, name)).await.map(drop)
}

async fn transact(mode: &str, make_request: &dyn Fn(Store) -> Result<JsValue, JsValue>) -> Result<JsValue, String> {
    let opening = open_database(DATABASE, 1).map_err(error_text)?;
    let set_up =
        |event: JsValue| event.field("target").field("result").unchecked_into::<Database>().create_store(STORE);
    let set_up = Closure::<dyn FnMut(JsValue)>::new(set_up);
    opening.put("onupgradeneeded", set_up.as_ref());
    settled(&opening, "onsuccess", "onerror").await?;

    let database: Database = opening.field("result").unchecked_into();
    let transaction = database.transaction(STORE, mode, object! { "durability": "strict" });
    // This waits for the transaction.
    database.close();
    let transaction = transaction.map_err(error_text)?;
    let request = make_request(transaction.store(STORE)).map_err(error_text)?;
    settled(&transaction, "oncomplete", "onabort").await?;
    Ok(request.field("result"))
}

async fn settled(work: &JsValue, on_success: &str, on_failure: &str) -> Result<JsValue, String> {
    let outcome = Promise::new(&mut |resolve, reject| {
        work.put(on_success, &resolve);
        work.put(on_failure, &reject);
    });
    Pending::new(Ok(outcome.into())).await.map_err(|_| error_text(work.field("error")))
}
