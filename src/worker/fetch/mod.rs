//! The port `fetch-proxy.fetch`: the leader's HTTP requests, with secrets unmasked going out and scrubbed coming in.

pub mod body;
mod download;
pub mod exchange;
mod observer;
mod raw;
mod rules;
mod shared;
mod standard;

use futures_lite::future::or;
use slicc_bridge::activity::Action;
use slicc_bridge::chrome::js::{Fields, entries, now, object};
use slicc_bridge::http::Failure;
use slicc_bridge::http::headers::Headers;
use slicc_bridge::http::range::Wanted;
use slicc_bridge::http::request::Request;
use slicc_bridge::leader::Refusal;
use slicc_bridge::secrets::Keyring;
use wasm_bindgen::JsValue;

use crate::activity;
use crate::port::Port;
use body::{Body, PIECE_BYTES};
use exchange::{Reply, Server};
pub use rules::sweep_soon;

pub async fn serve(port: Port, admitted: Result<(), Refusal>) {
    let Some(first) = port.next().await else { return };
    let admitted = admitted.map_err(|refusal| Failure::Invalid(format!("fetch-proxy refused the sender: {refusal}")));
    let is_admitted = admitted.is_ok();
    let answer = async {
        match first.text("type").as_deref() {
            Some("raw-probe" | "raw-request") => raw::answer(&port, first, admitted).await,
            _ => standard::answer(&port, first, admitted).await,
        }
    };
    // The app aborts by closing the port. Dropping the work ends the transfer.
    or(port.closed(), answer).await;
    // The app closes the port when it has read all, and in raw mode posts credits until then.
    while is_admitted && port.next().await.is_some() {}
}

/// Sends the request, and again for each redirect.
pub async fn send_and_follow(request: &mut Request, mut body: Body, keyring: &Keyring) -> Result<Reply, Failure> {
    let mut redirected_by = None;
    loop {
        let reply = send(request, &body, keyring, redirected_by).await?;
        if !request.follow(&reply.head, keyring)? {
            return Ok(reply);
        }
        if request.has_lost_body() {
            body = Body::empty();
        }
        redirected_by = Some(reply.server);
    }
}

async fn send(
    request: &Request,
    body: &Body,
    keyring: &Keyring,
    redirected_by: Option<Server>,
) -> Result<Reply, Failure> {
    let mut hop = request.hop(keyring)?;
    let signature = request.signature(keyring, &mut hop, now())?;
    let body = body.unmasked(keyring, &mut hop)?;
    if let Some(mut signature) = signature {
        body::split(body.bytes(), PIECE_BYTES).for_each(|piece| signature.update(&piece.to_vec()));
        signature.add_to(&mut hop.headers);
    }
    let wanted = Wanted::widen(&mut hop, keyring);
    let mut reply = exchange::send(&hop, &body, redirected_by).await?;
    reply.window = wanted.narrow(&mut reply.head)?;
    Ok(reply)
}

/// Logs a refusal for the user, and gives the text for the agent.
pub fn report(failure: &Failure, keyring: &Keyring) -> String {
    match failure {
        Failure::Forbidden(forbidden) => {
            activity::record(
                Action::Refused(format!("the secret {} may not go there", forbidden.name)),
                &forbidden.host,
            );
        }
        Failure::Refused { host, reason } => activity::record(Action::Refused((*reason).into()), host),
        _ => {}
    }
    keyring.scrub_text(&failure.to_string()).into_owned()
}

/// Reads a field that is an object of strings, or is left out.
pub fn text_fields(message: &JsValue, field: &str) -> Result<Vec<(String, String)>, Failure> {
    let object = message.field(field);
    let is_fit = object.is_null_or_undefined() || (object.is_object() && !object.is_array());
    let fields: Option<_> =
        entries(&object).into_iter().map(|(name, value)| Some((name, value.as_string()?))).collect();
    fields.filter(|_| is_fit).ok_or_else(|| Failure::Invalid(format!("`{field}` must be an object of strings")))
}

pub fn headers_object(headers: &Headers) -> JsValue {
    let object = object! {};
    headers.iter().for_each(|(name, value)| object.put(name, &value.into()));
    object
}
