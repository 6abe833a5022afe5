//! Reading a JavaScript string of any size through one small buffer.
//!
//! wasm-bindgen copies a string whole, a character at a time, and wasm memory never shrinks.

use std::cell::Cell;

use js_sys::JsString;
use wasm_bindgen::prelude::*;

/// In UTF-16 units, of which each takes at most three bytes.
pub const PIECE_LENGTH: u32 = 32 << 10;

thread_local! {
    static ENCODER: Encoder = Encoder::new();
    static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = TextEncoder)]
    type Encoder;
    type Progress;

    #[wasm_bindgen(constructor, js_class = TextEncoder)]
    fn new() -> Encoder;

    #[wasm_bindgen(method, js_name = encodeInto)]
    fn encode_into(this: &Encoder, text: &JsString, buffer: &mut [u8]) -> Progress;

    #[wasm_bindgen(method, getter)]
    fn written(this: &Progress) -> usize;
}

/// Hands `text` to `take` as UTF-8, in pieces of whole characters.
pub fn read_pieces(text: &JsString, take: &mut dyn FnMut(&[u8])) {
    let mut buffer = BUFFER.take();
    buffer.resize(3 * PIECE_LENGTH as usize, 0);
    let (mut start, length) = (0, text.length());
    while start < length {
        let mut end = length.min(start + PIECE_LENGTH);
        if end < length && is_high_surrogate(text.char_code_at(end - 1) as u16) {
            end -= 1;
        }
        let written = ENCODER.with(|encoder| encoder.encode_into(&text.slice(start, end), &mut buffer)).written();
        take(&buffer[..written]);
        start = end;
    }
    BUFFER.set(buffer);
}

fn is_high_surrogate(unit: u16) -> bool {
    (0xD800..0xDC00).contains(&unit)
}
