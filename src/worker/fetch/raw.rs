//! Raw mode: a plain HTTP client's view, with no redirect followed, and with credits for flow control both ways.

use slicc_bridge::chrome::js::{Fields, array, as_items, object};
use slicc_bridge::chrome::network::from_base64;
use slicc_bridge::http::Failure;
use slicc_bridge::http::request::Request;
use slicc_bridge::protocol::fetch::{FORBIDDEN_SECRET, MAX_RAW_BODY, TOO_LARGE, UPSTREAM};
use slicc_bridge::secrets::Keyring;
use wasm_bindgen::JsValue;

use super::body::{Body, Spool};
use super::download::Download;
use super::{report, send};
use crate::port::Port;
use crate::secrets;

/// How many upload chunks may be under way at once.
const UPLOAD_WINDOW: u32 = 8;

pub async fn answer(port: &Port, message: JsValue, admitted: Result<(), Failure>) {
    let keyring = secrets::current();
    let outcome = match admitted {
        Ok(()) if message.has_text("type", "raw-probe") => Ok(probe_reply()),
        Ok(()) => relay(port, &message, &keyring).await.map(|()| object! { "type": "raw-response-end" }),
        Err(refusal) => Err(refusal),
    };
    port.post(&outcome.unwrap_or_else(|failure| error_message(&failure, &keyring))).ok();
}

/// Chrome streams an upload only over HTTP/2, and tells whether a server speaks it only by failing.
fn probe_reply() -> JsValue {
    let reply = object! { "rawFetch": 1, "requestBodyStreaming": false, "maxRequestBodyBytes": MAX_RAW_BODY };
    object! { "type": "raw-probe-reply", "reply": reply }
}

fn error_message(failure: &Failure, keyring: &Keyring) -> JsValue {
    let (code, status) = match failure {
        Failure::TooLarge(_) => TOO_LARGE,
        Failure::Forbidden(_) => FORBIDDEN_SECRET,
        _ => UPSTREAM,
    };
    object! { "type": "raw-response-error", "code": code, "status": status, "error": report(failure, keyring) }
}

async fn relay(port: &Port, message: &JsValue, keyring: &Keyring) -> Result<(), Failure> {
    let request = read_head(&message.field("head"))?;
    let credits = count(message, "credits")?;
    let mut peer = Peer { port, credits };
    if message.number("bodyLength").is_some_and(|length| length > MAX_RAW_BODY.into()) {
        return Err(Failure::TooLarge(MAX_RAW_BODY));
    }
    let body = if message.is_true("hasBody") { peer.receive_body().await? } else { Body::empty() };
    let reply = send(&request, &body, keyring, None).await?;
    drop(body);

    let method = request.method();
    let head = reply.head.for_client(keyring)?.decoded(method)?.for_raw_mode(method);
    let shown = object! {
        "status": head.status,
        "statusText": &head.reason,
        "headers": array(head.headers.iter().map(|(name, value)| array([name, value]))),
        "url": message.field("head").field("url"),
    };
    peer.post(&object! { "type": "raw-response-head", "head": shown, "hasBody": head.has_body(method) })?;
    let mut download = Download::new(reply, keyring.stream_scrubber(request.address()));
    while let Some(piece) = download.next().await? {
        peer.spend_credit().await?;
        peer.post(&object! { "type": "raw-response-chunk", "dataBase64": piece })?;
    }
    Ok(())
}

fn read_head(head: &JsValue) -> Result<Request, Failure> {
    let pair = |pair: &JsValue| match as_items(pair).as_slice() {
        [name, value] => Some((name.as_string()?, value.as_string()?)),
        _ => None,
    };
    let headers: Option<_> = head.items("headers").iter().map(pair).collect();
    let headers = headers.filter(|_| head.field("headers").is_array());
    let headers = headers.ok_or_else(|| Failure::invalid("`headers` must be a list of names and values"))?;
    Request::raw(&head.string("method"), &head.string("url"), headers)
}

fn count(message: &JsValue, field: &str) -> Result<u32, Failure> {
    let count = message.integer(field).and_then(|count| count.try_into().ok());
    count.ok_or_else(|| Failure::Invalid(format!("`{field}` must be a count")))
}

/// The app's end of the port, and how many chunks it has room for.
struct Peer<'a> {
    port: &'a Port,
    credits: u32,
}

impl Peer<'_> {
    async fn receive_body(&mut self) -> Result<Body, Failure> {
        let mut spool = Spool::new(MAX_RAW_BODY);
        self.grant(UPLOAD_WINDOW)?;
        loop {
            let message = self.receive().await?;
            if message.has_text("type", "raw-body-end") {
                return Ok(Body::of(spool.finish()));
            } else if message.has_text("type", "raw-body-chunk") {
                let chunk = from_base64(&message.field("dataBase64"));
                spool.push(&chunk.ok_or_else(|| Failure::invalid("a chunk of the body is not base64"))?)?;
                self.grant(1)?;
            }
        }
    }

    async fn spend_credit(&mut self) -> Result<(), Failure> {
        while self.credits == 0 {
            self.receive().await?;
        }
        self.credits -= 1;
        Ok(())
    }

    /// Counts credits whenever they come.
    async fn receive(&mut self) -> Result<JsValue, Failure> {
        let message = self.port.next().await.ok_or_else(|| Failure::Network("the port was closed".into()))?;
        if message.has_text("type", "raw-credit") {
            self.credits = self.credits.saturating_add(count(&message, "chunks")?);
        }
        Ok(message)
    }

    fn grant(&self, chunks: u32) -> Result<(), Failure> {
        self.post(&object! { "type": "raw-body-credit", "chunks": chunks })
    }

    fn post(&self, message: &JsValue) -> Result<(), Failure> {
        self.port.post(message).map_err(Failure::Network)
    }
}
