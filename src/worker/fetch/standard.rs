//! Standard mode: the body comes in one message, redirects are followed, and the response streams unchecked.

use js_sys::JSON;
use slicc_bridge::chrome::js::{Fields, array, object};
use slicc_bridge::http::Failure;
use slicc_bridge::http::request::Request;
use slicc_bridge::http::response::Head;
use slicc_bridge::protocol::fetch::MAX_STANDARD_BODY;
use slicc_bridge::secrets::Keyring;
use wasm_bindgen::JsValue;

use super::body::Body;
use super::download::Download;
use super::{headers_object, report, send_and_follow, text_fields};
use crate::port::Port;
use crate::secrets;

pub async fn answer(port: &Port, message: JsValue, admitted: Result<(), Failure>) {
    // One keyring for both ways, so that a secret which is replaced meanwhile is still scrubbed.
    let keyring = secrets::current();
    let outcome = match admitted {
        Ok(()) => relay(port, message, &keyring).await,
        refused => refused,
    };
    let last = match outcome {
        Ok(()) => object! { "type": "response-end" },
        Err(Failure::TooLarge(_)) => {
            post_head(port, &Head { status: 413, reason: "Payload Too Large".into(), ..Head::default() });
            object! { "type": "response-end" }
        }
        Err(failure) => object! { "type": "response-error", "error": report(&failure, &keyring) },
    };
    port.post(&last).ok();
}

async fn relay(port: &Port, message: JsValue, keyring: &Keyring) -> Result<(), Failure> {
    let (mut request, body) = read(message)?;
    let mut reply = send_and_follow(&mut request, body, keyring).await?;
    request.add_earlier_cookies(&mut reply.head);
    post_head(port, &reply.head.for_client(keyring)?.decoded(request.method())?);
    let mut download = Download::new(reply, keyring.stream_scrubber(request.address()));
    while let Some(piece) = download.next().await? {
        port.post(&object! { "type": "response-chunk", "dataBase64": piece }).map_err(Failure::Network)?;
    }
    Ok(())
}

fn read(message: JsValue) -> Result<(Request, Body), Failure> {
    if message.field("type") != "request" {
        return Err(Failure::invalid("the first message must be request, raw-request or raw-probe"));
    }
    if message.is_true("requestBodyTooLarge") {
        return Err(Failure::TooLarge(MAX_STANDARD_BODY));
    }
    let text = |field| message.string(field);
    let request = Request::standard(&text("method"), &text("url"), text_fields(&message, "headers")?)?;
    Ok((request, Body::from_base64(&message.field("bodyBase64"), MAX_STANDARD_BODY)?))
}

fn post_head(port: &Port, head: &Head) {
    let headers = headers_object(&head.joined_headers());
    if head.headers.get("set-cookie").is_some() {
        let cookies = JSON::stringify(&array(head.headers.all("set-cookie"))).expect("strings always make JSON");
        headers.put("x-proxy-set-cookie", &cookies);
    }
    let status = head.status;
    port.post(&object! { "type": "response-head", "status": status, "statusText": &head.reason, "headers": headers })
        .ok();
}
