//! Scrubs JavaScript values where they are. Wasm memory stays flat, and a clean value comes back untouched.

use js_sys::{Array, JSON, JsString, Object, Reflect};
use slicc_bridge::chrome::text::{PIECE_LENGTH, read_pieces};
use slicc_bridge::secrets::Keyring;
use wasm_bindgen::{JsCast, JsValue};

/// Checking an object as one JSON text is far quicker than visiting its parts. It is done only this far down, since
/// each level reads its parts again.
const SKIMMED_LEVELS: u32 = 4;

/// Takes any CDP result or event, or a string. An object is changed in place.
pub fn scrub_json(value: JsValue) -> JsValue {
    let keyring = super::current();
    if !keyring.has_values_to_scrub() {
        return value;
    }
    replacement(&keyring, &value, 0).unwrap_or(value)
}

/// What should stand in place of `value`, if not itself.
fn replacement(keyring: &Keyring, value: &JsValue, level: u32) -> Option<JsValue> {
    if value.is_object() {
        let is_clean = || JSON::stringify(value).is_ok_and(|json| !holds_value(keyring, &json));
        if level >= SKIMMED_LEVELS || !is_clean() {
            scrub_fields(keyring, value.unchecked_ref(), level + 1);
        }
        None
    } else if value.as_f64().is_some() {
        // A value made of digits can come back as a number.
        scrubbed(keyring, &JSON::stringify(value).ok()?)
    } else {
        scrubbed(keyring, value.dyn_ref()?)
    }
}

fn scrub_fields(keyring: &Keyring, object: &Object, level: u32) {
    for key in Object::keys(object) {
        let field = Reflect::get(object, &key).unwrap_or_default();
        let new_field = replacement(keyring, &field, level);
        if let Some(new_key) = replacement(keyring, &key, level) {
            Reflect::delete_property(object, &key).ok();
            Reflect::set(object, &new_key, &new_field.unwrap_or(field)).ok();
        } else if let Some(new_field) = new_field {
            Reflect::set(object, &key, &new_field).ok();
        }
    }
}

fn holds_value(keyring: &Keyring, text: &JsString) -> bool {
    // A whole text seldom needs what a stream does, which takes milliseconds to build after a wake.
    if text.length() <= PIECE_LENGTH {
        let mut holds = false;
        read_pieces(text, &mut |whole| holds = keyring.holds_value(whole));
        return holds;
    }
    let mut scrubber = keyring.patient_scrubber();
    read_pieces(text, &mut |piece| drop(scrubber.push(piece)));
    scrubber.finish();
    scrubber.has_matched()
}

fn scrubbed(keyring: &Keyring, text: &JsString) -> Option<JsValue> {
    if !holds_value(keyring, text) {
        return None;
    }
    let (mut scrubber, pieces) = (keyring.patient_scrubber(), Array::new());
    // The scrubber cuts only where a value could begin, which is never within a character.
    let keep = |piece: &[u8]| _ = pieces.push(&JsValue::from_str(&String::from_utf8_lossy(piece)));
    read_pieces(text, &mut |piece| keep(&scrubber.push(piece)));
    keep(&scrubber.finish());
    Some(pieces.join("").into())
}
