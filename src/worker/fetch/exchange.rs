//! One request and its response, with no redirect followed. Standard mode, raw mode and mounts all end up here.

use js_sys::Uint8Array;
use slicc_bridge::activity::Action;
use slicc_bridge::chrome::js::{Fields, array, object};
use slicc_bridge::chrome::network::{self, BodyReader};
use slicc_bridge::http::Failure;
use slicc_bridge::http::delivery::Delivery;
use slicc_bridge::http::range::Window;
use slicc_bridge::http::reach::Zone;
use slicc_bridge::http::request::Hop;
use slicc_bridge::http::response::Head;
use wasm_bindgen::JsValue;
use web_sys::AbortController;

use super::body::Body;
use super::observer::{Seen, Watch};
use super::rules;
use crate::wait::within;
use crate::{activity, settings};

/// How long the events of `webRequest` may trail the outcome of `fetch`.
const EVENT_PATIENCE_MS: u32 = 5000;

/// Dropping this ends the transfer.
pub struct Reply {
    pub head: Head,
    pub server: Server,
    /// Set if the body has margins that the head leaves out.
    pub window: Option<Window>,
    body: Option<BodyReader>,
    /// How many bytes are still to come, if that is known.
    missing: Option<u32>,
    abort: Abort,
}

/// Where a reply came from: by its host's name, and by the address that answered, if Chrome told.
#[derive(Clone, Copy)]
pub struct Server {
    named: Zone,
    resolved: Option<Zone>,
}

pub async fn send(hop: &Hop, body: &Body, redirected_by: Option<Server>) -> Result<Reply, Failure> {
    let host = &hop.address.host;
    let refuse = |objection: Option<&'static str>| {
        objection.map_or(Ok(()), |reason| Err(Failure::Refused { host: host.clone(), reason }))
    };
    let named = Zone::of(host);
    refuse(settings::get().blocks(host).then_some("the user has blocked this site in the extension's options"))?;
    refuse(named.objection(redirected_by.map(|server| server.named)))?;
    if !body.is_empty() && matches!(hop.method.as_str(), "GET" | "HEAD") {
        return Err(Failure::Invalid(format!("Chrome cannot send a body with {}", hop.method)));
    }

    activity::record(Action::Request, host);
    hop.secrets_used.iter().for_each(|name| activity::record(Action::SecretUsed(name.clone()), host));
    let abort = Abort(Some(AbortController::new().expect("an AbortController can always be made")));
    let (response, seen) = fetch(hop, body, &abort).await?;
    // `fetch` fails on a redirect to a scheme that it cannot load, even when told not to follow.
    let Some(head) = seen.head.filter(|head| response.is_some() || head.location().is_some()) else {
        let cause = seen.error.as_deref().unwrap_or("Chrome withholds this site from the extension");
        return Err(Failure::Network(format!("{host}: {cause}")));
    };

    // A name's address is known only now. The request has gone, but its answer goes no further.
    let resolved = seen.ip.filter(|ip| !ip.is_empty()).map(|ip| Zone::of(&ip));
    refuse(resolved.and_then(|zone| zone.objection(redirected_by.and_then(|server| server.resolved))))?;
    let body = response.as_ref().and_then(BodyReader::of);
    Ok(Reply { missing: head.body_size(), head, server: Server { named, resolved }, window: None, body, abort })
}

/// Gives the response, unless `fetch` failed. Its own error would not say why.
async fn fetch(hop: &Hop, body: &Body, abort: &Abort) -> Result<(Option<JsValue>, Seen), Failure> {
    let Delivery { by_fetch, by_rule, is_reusable } = Delivery::of(hop);
    let watch = Watch::begin().await;
    let rule = rules::install(by_rule, is_reusable).await?;
    // Chrome caches no other method. `no-store` adds `cache-control: no-cache`, which S3 would store with an upload.
    let is_cacheable = matches!(hop.method.as_str(), "GET" | "HEAD");
    let options = object! {
        "method": &hop.method,
        "headers": array(by_fetch.iter().map(|(name, value)| array([name, value]))),
        "body": body.payload(),
        "cache": if is_cacheable { "no-store" } else { "default" },
        // Also keeps Chrome from asking the user for a password on a 401.
        "credentials": "omit",
        "redirect": "manual",
        "signal": abort.0.as_ref().map(AbortController::signal),
    };
    let response = network::fetch(&format!("{}#{}{}", hop.url(), watch.tag(), rule.mark()), &options).await.ok();
    drop(rule);

    let status = response.as_ref().and_then(|response| response.integer("status"));
    let is_complete = |seen: &Seen| match (&seen.head, status) {
        (_, None) => seen.error.is_some(),
        (None, _) => false,
        (Some(head), Some(status)) => {
            // The status of a redirect reads as 0.
            let is_final = if status == 0 { head.is_redirect() } else { status == i32::from(head.status) };
            is_final && (seen.ip.is_some() || (hop.address.scheme == "https" && head.location().is_none()))
        }
    };
    within(EVENT_PATIENCE_MS, watch.until(&is_complete)).await;
    Ok((response, watch.end()))
}

impl Reply {
    pub async fn next_chunk(&mut self) -> Result<Option<Uint8Array>, Failure> {
        let broken = |_| Failure::Network("the response broke off, or could not be decompressed".into());
        let chunk = match &self.body {
            Some(body) => body.next().await.map_err(broken)?,
            None => None,
        };
        self.missing =
            self.missing.zip(chunk.as_ref()).and_then(|(missing, chunk)| missing.checked_sub(chunk.length()));
        if chunk.is_none() || self.missing == Some(0) {
            self.abort.0 = None;
            // Chrome's word that the body is over takes a detour through its browser process. We need not wait for it.
            self.body.take().into_iter().for_each(BodyReader::finish);
        }
        Ok(chunk)
    }
}

/// Empty once there is nothing left to abort.
struct Abort(Option<AbortController>);

impl Drop for Abort {
    fn drop(&mut self) {
        self.0.iter().for_each(AbortController::abort);
    }
}
