//! Reading and making JavaScript values, without copying what is only passed on.

use std::cell::Cell;
use std::pin::Pin;
use std::task::{Context, Poll};

use js_sys::{Array, Object, Promise, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use super::reader::Reader;

/// A plain object: `object! { "url": url, "active": false }`.
#[macro_export]
macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {{
        let object = $crate::chrome::js::empty_object();
        $(let object = $crate::chrome::js::with_field(object, $key, $value);)*
        object
    }};
}
pub use object;

pub fn object_from(fields: &[(&str, JsValue)]) -> JsValue {
    fields.iter().fold(empty_object(), |object, (key, value)| with_field(object, key, value))
}

pub fn empty_object() -> JsValue {
    Object::new().into()
}

/// Not inlined, as there are hundreds of calls.
#[inline(never)]
pub fn with_field(object: JsValue, key: &str, value: impl Into<JsValue>) -> JsValue {
    object.put(key, &value.into());
    object
}

pub fn array<T: Into<JsValue>>(items: impl IntoIterator<Item = T>) -> JsValue {
    items.into_iter().map(Into::into).collect::<Array>().into()
}

/// Access to values of unknown shape: what is missing or of another type reads as absent.
pub trait Fields {
    fn field(&self, key: &str) -> JsValue;

    /// Does nothing to a value that is no object.
    fn put(&self, key: &str, value: &JsValue);

    fn text(&self, key: &str) -> Option<String> {
        self.field(key).as_string()
    }

    /// Empty if absent.
    fn string(&self, key: &str) -> String {
        self.text(key).unwrap_or_default()
    }

    fn has_text(&self, key: &str, expected: &str) -> bool {
        self.field(key) == expected
    }

    fn is_true(&self, key: &str) -> bool {
        self.flag(key) == Some(true)
    }

    fn number(&self, key: &str) -> Option<f64> {
        self.field(key).as_f64()
    }

    fn integer(&self, key: &str) -> Option<i32> {
        as_integer(&self.field(key))
    }

    fn flag(&self, key: &str) -> Option<bool> {
        self.field(key).as_bool()
    }

    fn items(&self, key: &str) -> Vec<JsValue> {
        as_items(&self.field(key))
    }
}

impl Fields for JsValue {
    fn field(&self, key: &str) -> JsValue {
        if self.is_object() {
            with_key(key, &|key| Reflect::get(self, key).unwrap_or_default())
        } else {
            JsValue::UNDEFINED
        }
    }

    fn put(&self, key: &str, value: &JsValue) {
        with_key(key, &|key| Reflect::set(self, key, value).map_or(JsValue::FALSE, JsValue::from));
    }
}

/// Making a JavaScript string costs more than the lookup that it is for, so the latest keys are kept.
fn with_key(key: &str, work: &dyn Fn(&JsValue) -> JsValue) -> JsValue {
    type Slot = Cell<Option<(Box<str>, JsValue)>>;
    thread_local! {
        static KEYS: [Slot; 256] = const { [const { Cell::new(None) }; 256] };
    }
    let hash = key.bytes().fold(0u8, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte));
    KEYS.with(|keys| {
        let slot = &keys[usize::from(hash)];
        let entry = slot.take().filter(|(text, _)| **text == *key).unwrap_or_else(|| (key.into(), key.into()));
        let outcome = work(&entry.1);
        slot.set(Some(entry));
        outcome
    })
}

pub fn as_integer(value: &JsValue) -> Option<i32> {
    value.as_f64().filter(|&number| f64::from(number as i32) == number).map(|number| number as i32)
}

pub fn as_items(value: &JsValue) -> Vec<JsValue> {
    value.dyn_ref::<Array>().map(Array::to_vec).unwrap_or_default()
}

/// The own fields of an object, in order. As in JSON, one that is undefined is absent.
pub fn entries(value: &JsValue) -> Vec<(String, JsValue)> {
    let keys = if value.is_object() { Object::keys(value.unchecked_ref::<Object>()).to_vec() } else { Vec::new() };
    keys.iter()
        .filter_map(|key| {
            Some((key.as_string()?, Reflect::get(value, key).ok().filter(|field| !field.is_undefined())?))
        })
        .collect()
}

/// A shallow copy of an object, with `changes` on top. Chrome's APIs take an undefined field as absent.
pub fn amended(object: &JsValue, changes: &JsValue) -> JsValue {
    let copy = Object::assign(&Object::new(), object.unchecked_ref());
    Object::assign(&copy, changes.unchecked_ref()).into()
}

pub fn to_json(value: &JsValue) -> String {
    js_sys::JSON::stringify(value).ok().and_then(|text| text.as_string()).unwrap_or_default()
}

/// Makes plain objects, as Chrome's messaging and storage need.
pub fn to_js<T: Serialize + ?Sized>(value: &T) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Option<T> {
    T::deserialize(Reader(value)).ok()
}

pub fn error_text(error: JsValue) -> String {
    error.text("message").or_else(|| error.as_string()).unwrap_or_else(|| "unknown error".into())
}

pub fn now() -> f64 {
    js_sys::Date::now()
}

/// A call that is under way. Dropping it ignores the outcome.
pub struct Pending(JsFuture);

impl Pending {
    /// Takes what a function returned or threw.
    pub fn new(outcome: Result<JsValue, JsValue>) -> Self {
        Self(JsFuture::from(outcome.map_or_else(|error| Promise::reject(&error), |value| Promise::resolve(&value))))
    }
}

impl Future for Pending {
    type Output = Result<JsValue, String>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Self::Output> {
        Pin::new(&mut self.0).poll(context).map_err(error_text)
    }
}
