//! AES-256-GCM through WebCrypto, with a key that script cannot read.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::js::{Pending, array, object};

pub type Nonce = [u8; 12];

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = randomUUID)]
    pub fn random_uuid() -> String;

    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &mut [u8]);

    #[wasm_bindgen(js_namespace = ["crypto", "subtle"], js_name = generateKey, catch)]
    fn generate_key(algorithm: JsValue, extractable: bool, usages: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_namespace = ["crypto", "subtle"], catch)]
    fn encrypt(algorithm: JsValue, key: &JsValue, data: &[u8]) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_namespace = ["crypto", "subtle"], catch)]
    fn decrypt(algorithm: JsValue, key: &JsValue, data: &[u8]) -> Result<JsValue, JsValue>;
}

pub fn new_key() -> Pending {
    Pending::new(generate_key(object! { "name": "AES-GCM", "length": 256 }, false, array(["encrypt", "decrypt"])))
}

pub async fn seal(key: &JsValue, plain: &[u8]) -> Result<(Nonce, Vec<u8>), String> {
    let mut nonce = Nonce::default();
    fill_randomly(&mut nonce);
    let sealed = Pending::new(encrypt(algorithm(&nonce), key, plain)).await?;
    Ok((nonce, Uint8Array::new(&sealed).to_vec()))
}

/// `None` if the key is another, or a byte has changed.
pub async fn open(key: &JsValue, nonce: &[u8], sealed: &[u8]) -> Option<Vec<u8>> {
    let plain = Pending::new(decrypt(algorithm(nonce), key, sealed)).await.ok()?;
    Some(Uint8Array::new(&plain).to_vec())
}

fn algorithm(nonce: &[u8]) -> JsValue {
    object! { "name": "AES-GCM", "iv": Uint8Array::from(nonce) }
}
