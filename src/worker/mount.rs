//! The port `mount.sign-and-forward`. Calls overlap, and each is answered once under its `id`.

use futures_lite::future::or;
use js_sys::Date;
use slicc_bridge::chrome::js::{Fields, object};
use slicc_bridge::chrome::network::{array_to_base64, sha256, to_base64};
use slicc_bridge::http::Failure;
use slicc_bridge::http::mount::{MountError, da_request, s3_hop};
use slicc_bridge::http::response::scrub_bytes;
use slicc_bridge::leader::Refusal;
use slicc_bridge::protocol::mount::{DaTarget, Envelope, ErrorCode, MAX_BODY, S3Target};
use slicc_bridge::secrets::Keyring;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::fetch::body::{Body, Spool};
use crate::fetch::exchange::{self, Reply};
use crate::fetch::{headers_object, report, send_and_follow, text_fields};
use crate::port::Port;
use crate::secrets;

pub async fn serve(port: Port, admitted: Result<(), Refusal>) {
    if let Err(refusal) = admitted {
        if let Some(call) = port.next().await {
            respond(&port, &call, Err(internal(format!("the sender was refused: {refusal}"))));
        }
        return;
    }
    while let Some(call) = port.next().await {
        let port = port.clone();
        spawn_local(async move { or(port.closed(), async { respond(&port, &call, answer(&call).await) }).await });
    }
}

fn respond(port: &Port, call: &JsValue, outcome: Result<JsValue, MountError>) {
    let failed = |error: MountError| object! { "ok": false, "errorCode": error.code.as_str(), "error": error.text };
    port.post(&object! { "id": call.field("id"), "response": outcome.unwrap_or_else(failed) }).ok();
}

async fn answer(call: &JsValue) -> Result<JsValue, MountError> {
    let keyring = secrets::current();
    let fields = call.field("envelope");
    let text = |field| fields.string(field);
    let failed = |failure| MountError { text: report(&failure, &keyring), ..failure.into() };
    let method = text("method");
    let envelope = Envelope {
        method: method.clone(),
        query: text_fields(&fields, "query")?,
        headers: text_fields(&fields, "headers")?,
    };
    let body = Body::from_base64(&fields.field("bodyBase64"), MAX_BODY)?;
    let (reply, is_decoded) = match call.text("type").as_deref() {
        Some("mount.s3-sign-and-forward") => {
            let target = S3Target { profile: text("profile"), bucket: text("bucket"), key: fields.text("key") };
            let body_hash = sha256(body.bytes()).await.map_err(internal)?;
            let now = String::from(Date::new_0().to_iso_string());
            let hop = s3_hop(envelope, &target, &body_hash, &now, &keyring)?;
            // A signature holds for one address, so a redirect is the answer.
            (exchange::send(&hop, &body, None).await.map_err(failed)?, false)
        }
        Some("mount.da-sign-and-forward") => {
            let origin = (!fields.field("origin").is_null_or_undefined()).then(|| text("origin"));
            let target = DaTarget { ims_token: text("imsToken"), path: text("path"), origin };
            let mut request = da_request(envelope, &target)?;
            // With no secrets to unmask, a file is stored as it is.
            (send_and_follow(&mut request, body, &Keyring::default()).await.map_err(failed)?, true)
        }
        _ => return Err(internal("unknown type of call".into())),
    };

    let mut head = reply.head.for_client(&keyring)?;
    if is_decoded {
        head = head.decoded(&method)?;
    }
    head.headers.remove_all(&["proxy-authenticate", "proxy-authorization"]);
    let (headers, body) = (headers_object(&head.joined_headers()), read_body(reply, &keyring).await?);
    Ok(object! { "ok": true, "status": head.status, "headers": headers, "bodyBase64": body })
}

/// A file travels unchanged, or an edit would store a mask. An error is scrubbed: S3 quotes the signed headers there.
async fn read_body(mut reply: Reply, keyring: &Keyring) -> Result<JsValue, Failure> {
    let mut spool = Spool::new(MAX_BODY);
    while let Some(chunk) = reply.next_chunk().await? {
        spool.push(&chunk)?;
    }
    let body = spool.finish();
    Ok(if reply.head.status < 300 { array_to_base64(&body) } else { to_base64(&scrub_bytes(body.to_vec(), keyring)) })
}

fn internal(text: String) -> MountError {
    MountError { code: ErrorCode::Internal, text }
}
