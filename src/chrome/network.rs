//! `fetch`, `chrome.webRequest`, and the browser's own base64.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;

use super::call;
use super::js::{Fields, Pending, array};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = fetch)]
    fn start_fetch(url: &str, options: &JsValue) -> Result<JsValue, JsValue>;

    type Stream;

    #[wasm_bindgen(method, js_name = getReader)]
    fn reader(this: &Stream) -> BodyReader;

    pub type BodyReader;

    #[wasm_bindgen(method)]
    fn read(this: &BodyReader) -> Promise;

    #[wasm_bindgen(catch, js_namespace = Uint8Array, js_name = fromBase64)]
    fn decode(text: &JsValue) -> Result<Uint8Array, JsValue>;

    #[wasm_bindgen(js_namespace = ["Uint8Array", "prototype", "toBase64"], js_name = call)]
    pub fn array_to_base64(bytes: &Uint8Array) -> JsValue;

    /// Reads wasm memory in place.
    #[wasm_bindgen(js_namespace = ["Uint8Array", "prototype", "toBase64"], js_name = call)]
    pub fn to_base64(bytes: &[u8]) -> JsValue;

    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"])]
    fn digest(algorithm: &str, bytes: &Uint8Array) -> Result<JsValue, JsValue>;
}

pub fn fetch(url: &str, options: &JsValue) -> Pending {
    Pending::new(start_fetch(url, options))
}

impl BodyReader {
    pub fn of(response: &JsValue) -> Option<Self> {
        Some(response.field("body")).filter(JsValue::is_object).map(|body| body.unchecked_into::<Stream>().reader())
    }

    pub async fn next(&self) -> Result<Option<Uint8Array>, String> {
        Ok(Pending::new(Ok(self.read().into())).await?.field("value").dyn_into().ok())
    }

    /// Reads the end of the body unwatched, so that Chrome lets go of the request.
    pub fn finish(self) {
        Pending::new(Ok(self.read().into()));
    }
}

pub fn from_base64(text: &JsValue) -> Option<Uint8Array> {
    decode(text).ok()
}

pub async fn sha256(bytes: &Uint8Array) -> Result<Vec<u8>, String> {
    Ok(Uint8Array::new(&Pending::new(digest("SHA-256", bytes)).await?).to_vec())
}

/// A listener on an event of `chrome.webRequest`.
#[must_use = "dropping this stops the events"]
pub struct Subscription {
    event: &'static str,
    listener: Closure<dyn FnMut(JsValue)>,
}

impl Subscription {
    pub fn new(event: &'static str, filter: &JsValue, extras: &[&str], listener: fn(JsValue)) -> Self {
        let listener = Closure::new(listener);
        let arguments = [listener.as_ref().clone(), filter.clone(), array(extras.iter().copied())];
        call(&format!("webRequest.{event}.addListener"), &arguments);
        Self { event, listener }
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        call(&format!("webRequest.{}.removeListener", self.event), &[self.listener.as_ref().clone()]);
    }
}
