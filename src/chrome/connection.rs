//! A page's end of a port to the worker.

use wasm_bindgen::prelude::*;

use super::js::{Fields, error_text, object};
use super::runtime::Port;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["chrome", "runtime"])]
    fn connect(info: &JsValue) -> Result<Port, JsValue>;

    type Event;

    #[wasm_bindgen(method, js_name = addListener)]
    fn add_listener(this: &Event, listener: &Listener);
}

type Listener = Closure<dyn FnMut(JsValue)>;

#[must_use = "dropping this closes the port"]
pub struct Connection {
    pub port: Port,
    _listeners: [Listener; 2],
}

impl Connection {
    /// `on_closed` is not called for a close on our side.
    pub fn open(
        name: &str,
        on_message: impl FnMut(JsValue) + 'static,
        on_closed: impl Fn() + 'static,
    ) -> Result<Self, String> {
        let port = connect(&object! { "name": name }).map_err(error_text)?;
        let on_disconnect = move |_| {
            // Chrome logs an error that nobody has read.
            js_sys::global().field("chrome").field("runtime").field("lastError");
            on_closed();
        };
        let listeners = [Listener::new(on_message), Listener::new(on_disconnect)];
        for (event, listener) in ["onMessage", "onDisconnect"].into_iter().zip(&listeners) {
            port.field(event).unchecked_ref::<Event>().add_listener(listener);
        }
        Ok(Self { port, _listeners: listeners })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.port.disconnect();
    }
}
