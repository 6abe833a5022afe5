//! Request bodies. They stay in JavaScript's memory, and wasm sees a piece at a time.

use std::ops::Range;

use js_sys::Uint8Array;
use slicc_bridge::chrome::js::array;
use slicc_bridge::chrome::network::from_base64;
use slicc_bridge::http::request::Hop;
use slicc_bridge::http::{Failure, pieces};
use slicc_bridge::secrets::Keyring;
use wasm_bindgen::JsValue;
use web_sys::Blob;

/// Small enough to stay in the processor's cache between being copied and being searched.
pub const PIECE_BYTES: u32 = 256 << 10;

#[derive(Clone)]
pub struct Body {
    bytes: Uint8Array,
    holds_secret: bool,
}

impl Body {
    pub fn empty() -> Self {
        Self::of(Uint8Array::new_with_length(0))
    }

    pub fn of(bytes: Uint8Array) -> Self {
        Self { bytes, holds_secret: false }
    }

    /// `null` and `undefined` are no body.
    pub fn from_base64(text: &JsValue, limit: u32) -> Result<Self, Failure> {
        if text.is_null_or_undefined() {
            return Ok(Self::empty());
        }
        let bytes = from_base64(text).ok_or_else(|| Failure::invalid("the body is not base64"))?;
        if bytes.length() > limit { Err(Failure::TooLarge(limit)) } else { Ok(Self::of(bytes)) }
    }

    pub fn bytes(&self) -> &Uint8Array {
        &self.bytes
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.length() == 0
    }

    /// With the values of the secrets that belong on this hop.
    pub fn unmasked(&self, keyring: &Keyring, hop: &mut Hop) -> Result<Self, Failure> {
        let to = &hop.address;
        if self.is_empty() || !keyring.vault().secrets().iter().any(|secret| secret.belongs_on(&to.host)) {
            return Ok(self.clone());
        }
        let longest_mask = keyring.masked_entries().iter().map(|(_, mask)| mask.len() as u32).max().unwrap_or(0);
        let holds_mask = |range| keyring.unmask_body(&self.read(range), to, &mut Vec::new()).is_some();

        let (mut unmasked, mut copied) = (Spool::new(u32::MAX), 0);
        for piece in pieces::uncut(self.bytes.length(), PIECE_BYTES, longest_mask, holds_mask) {
            if let Some(changed) = keyring.unmask_body(&self.read(piece.clone()), to, &mut hop.secrets_used) {
                unmasked.push(&self.bytes.subarray(copied, piece.start))?;
                unmasked.push(&changed.as_slice().into())?;
                copied = piece.end;
            }
        }
        if copied == 0 {
            return Ok(self.clone());
        }
        unmasked.push(&self.bytes.subarray(copied, self.bytes.length()))?;
        Ok(Self { bytes: unmasked.finish(), holds_secret: true })
    }

    /// What to give `fetch`. It sends a large blob a third faster than bytes, but Chrome may page a blob out to disk.
    pub fn payload(&self) -> JsValue {
        if self.is_empty() {
            JsValue::NULL
        } else if self.holds_secret || self.bytes.length() < PIECE_BYTES {
            self.bytes.clone().into()
        } else {
            Blob::new_with_u8_array_sequence(&array([&self.bytes])).expect("bytes always make a blob").into()
        }
    }

    fn read(&self, range: Range<u32>) -> Vec<u8> {
        self.bytes.subarray(range.start, range.end).to_vec()
    }
}

/// `bytes` in views of at most `size`.
pub fn split(bytes: &Uint8Array, size: u32) -> impl Iterator<Item = Uint8Array> {
    (0..bytes.length()).step_by(size as usize).map(move |start| bytes.subarray(start, start + size))
}

/// Collects chunks outside wasm memory.
pub struct Spool {
    chunks: Vec<Uint8Array>,
    size: u32,
    limit: u32,
}

impl Spool {
    pub fn new(limit: u32) -> Self {
        Self { chunks: Vec::new(), size: 0, limit }
    }

    pub fn push(&mut self, chunk: &Uint8Array) -> Result<(), Failure> {
        let size = self.size.checked_add(chunk.length()).filter(|&size| size <= self.limit);
        self.size = size.ok_or(Failure::TooLarge(self.limit))?;
        self.chunks.push(chunk.clone());
        Ok(())
    }

    pub fn finish(self) -> Uint8Array {
        let (whole, mut filled) = (Uint8Array::new_with_length(self.size), 0);
        for chunk in self.chunks {
            whole.set(&chunk, filled);
            filled += chunk.length();
        }
        whole
    }
}
