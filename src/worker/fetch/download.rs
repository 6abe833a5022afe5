//! A response body as scrubbed pieces of base64.

use std::borrow::Cow;

use js_sys::Uint8Array;
use slicc_bridge::chrome::network::to_base64;
use slicc_bridge::http::Failure;
use slicc_bridge::protocol::fetch::MAX_CHUNK;
use slicc_bridge::secrets::StreamScrubber;
use wasm_bindgen::JsValue;

use super::exchange::Reply;

pub struct Download {
    reply: Reply,
    /// `None` after the end.
    scrubber: Option<StreamScrubber>,
    /// What Chrome gave us, and how much of it is scrubbed.
    received: (Uint8Array, u32),
    /// What is scrubbed, and how much of it is passed on.
    ready: (Vec<u8>, usize),
}

impl Download {
    pub fn new(reply: Reply, scrubber: StreamScrubber) -> Self {
        Self { reply, scrubber: Some(scrubber), received: (Uint8Array::new_with_length(0), 0), ready: (Vec::new(), 0) }
    }

    /// Reads from the network only when all before is passed on. If the body breaks off, what the scrubber holds back
    /// is dropped: it may be most of a secret.
    pub async fn next(&mut self) -> Result<Option<JsValue>, Failure> {
        while self.ready.1 == self.ready.0.len() {
            let Some(scrubber) = &mut self.scrubber else { return Ok(None) };
            let (received, taken) = &mut self.received;
            if *taken < received.length() {
                let piece = received.subarray(*taken, *taken + MAX_CHUNK).to_vec();
                *taken += piece.len() as u32;
                self.ready = match &mut self.reply.window {
                    Some(window) => (window.push(scrubber, &piece), 0),
                    None => (scrub(scrubber, piece), 0),
                };
            } else if let Some(chunk) = self.reply.next_chunk().await? {
                self.received = (chunk, 0);
            } else {
                self.ready = match &mut self.reply.window {
                    Some(window) => (window.finish(scrubber), 0),
                    None => (scrubber.finish(), 0),
                };
                self.scrubber = None;
            }
        }
        let (ready, sent) = &mut self.ready;
        let piece = &ready[*sent..ready.len().min(*sent + MAX_CHUNK as usize)];
        *sent += piece.len();
        Ok(Some(to_base64(piece)))
    }
}

fn scrub(scrubber: &mut StreamScrubber, mut piece: Vec<u8>) -> Vec<u8> {
    match scrubber.push(&piece) {
        Cow::Owned(scrubbed) => scrubbed,
        Cow::Borrowed(start) => {
            piece.truncate(start.len());
            piece
        }
    }
}
