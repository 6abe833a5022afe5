//! The leader's port for secrets. No answer holds a value that has a mask.

use std::iter;

use js_sys::Array;
use slicc_bridge::activity::Action;
use slicc_bridge::chrome::js::{Fields, array, object};
use slicc_bridge::leader::Refusal;
use slicc_bridge::secrets::{Keyring, Lifetime, Redactor, Rejection, Secret, Vault};
use wasm_bindgen::JsValue;

use super::{opened, scrub_json};
use crate::port::Port;
use crate::wait::Lock;
use crate::{activity, leader};

const WRITES: [&str; 4] = ["secrets.set", "secrets.session.set", "secrets.set-domains", "secrets.delete"];

thread_local! {
    static ANSWERING: &'static Lock = Lock::leak();
}

/// Answers in order, so that a call sees the writes that were sent before it. A port keeps its turn until it has nothing
/// left, so that this also holds for the last writes of a port that dropped.
pub async fn serve(port: Port, admitted: Result<(), Refusal>) {
    while let Some(first) = port.next().await {
        let _turn = ANSWERING.with(|lock| lock.turn()).await;
        for request in iter::once(first).chain(iter::from_fn(|| port.next_if_any())) {
            let kind = request.string("type");
            let outcome = match admitted {
                Ok(()) => answer(&kind, &request).await,
                Err(refusal) => Err(format!("this page is not the leader: {refusal}")),
            };
            respond(&port, &request, &kind, outcome);
        }
    }
}

fn respond(port: &Port, request: &JsValue, kind: &str, outcome: Result<JsValue, String>) {
    let failure = |error: String| match WRITES.contains(&kind) {
        true => object! { "ok": false, "error": error },
        false => object! { "error": error },
    };
    let reply = |response: JsValue| port.post(&object! { "id": request.field("id"), "response": response });
    // Markers can make an export too large for a message.
    reply(outcome.unwrap_or_else(failure)).or_else(|error| reply(failure(error))).ok();
}

async fn answer(kind: &str, request: &JsValue) -> Result<JsValue, String> {
    if kind == "secrets.list-masked-entries" {
        leader::note_ready();
    }
    let keyring = opened().inspect_err(|_| note_refusal("the saved secrets cannot be opened".into()))?;
    let vault = keyring.vault();
    match kind {
        "secrets.scrub-tool-result" => match request.field("text") {
            text if text.is_string() => Ok(object! { "text": scrub_json(text) }),
            _ => Err(mistyped("text", "a string")),
        },
        "secrets.list" => Ok(list(vault.by_name(), Lifetime::Stored)),
        "secrets.session.list" => Ok(list(vault.secrets().iter().collect(), Lifetime::Session)),
        "secrets.list-masked-entries" => {
            let entries = keyring.masked_entries().into_iter();
            Ok(object! { "entries": array(entries.map(|(secret, mask)| describe_with(secret, "maskedValue", mask))) })
        }
        "secrets.peek" => Ok(match vault.get(&text(request, "name")?) {
            Some(secret) => object! { "record": describe_with(secret, "preview", &secret.preview()) },
            None => object! {},
        }),
        "secrets.set" | "secrets.session.set" => {
            let lifetime = if kind == "secrets.set" { Lifetime::Stored } else { Lifetime::Session };
            let (name, value, domains) = (text(request, "name")?, text(request, "value")?, texts(request, "domains")?);
            change(&mut |vault| vault.leader_sets(&name, &value, &domains, lifetime)).await
        }
        "secrets.set-domains" => {
            let (name, domains) = (text(request, "name")?, texts(request, "domains")?);
            change(&mut |vault| vault.leader_scopes(&name, &domains)).await
        }
        "secrets.delete" => delete(&text(request, "name")?).await,
        "secrets.mask-oauth-token" => mask_oauth_token(request).await,
        "secrets.redact-export" => redact_export(&keyring, request),
        _ => Err("unknown message type".into()),
    }
}

async fn delete(name: &str) -> Result<JsValue, String> {
    let mut removed = None;
    let response = change(&mut |vault| vault.leader_deletes(name).map(|lifetime| removed = lifetime)).await?;
    response.put("removed", &removed.is_some().into());
    if let Some(lifetime) = removed {
        response.put("fromSession", &(lifetime == Lifetime::Session).into());
    }
    Ok(response)
}

/// Without a token or domains, this only asks for the mask.
async fn mask_oauth_token(request: &JsValue) -> Result<JsValue, String> {
    let name = format!("oauth.{}.token", text(request, "providerId")?);
    let optional = |key| if request.field(key).is_undefined() { Ok(String::new()) } else { text(request, key) };
    let (token, domains) = (optional("accessToken")?, [optional("domains")?]);
    if !token.is_empty() && !domains[0].trim_matches([',', ' ']).is_empty() {
        change(&mut |vault| vault.provider_sets(&name, &token, &domains)).await?;
    }
    Ok(match opened()?.masked_entries().iter().find(|(secret, _)| secret.name == name) {
        Some((_, mask)) => object! { "maskedValue": *mask },
        None => object! {},
    })
}

fn redact_export(keyring: &Keyring, request: &JsValue) -> Result<JsValue, String> {
    let mut redactor = Redactor::new(keyring);
    let redacted = array(texts(request, "texts")?.iter().map(|text| redactor.redact(text)));
    Ok(object! { "texts": redacted, "redactionCount": redactor.redactions })
}

async fn change(edit: &mut dyn FnMut(&mut Vault) -> Result<(), Rejection>) -> Result<JsValue, String> {
    let log = |rejection: &Rejection| {
        if let Rejection::Users(what) = rejection {
            note_refusal(format!("only you can change {what}"));
        }
    };
    super::change(&mut |vault| edit(vault).inspect_err(log)).await?;
    Ok(object! { "ok": true })
}

fn note_refusal(why: String) {
    activity::record(Action::Refused(why), "");
}

fn list(secrets: Vec<&Secret>, lifetime: Lifetime) -> JsValue {
    object! { "entries": array(secrets.into_iter().filter(|secret| secret.lifetime == lifetime).map(describe)) }
}

fn describe(secret: &Secret) -> JsValue {
    object! { "name": &secret.name, "domains": array(&secret.domains) }
}

fn describe_with(secret: &Secret, key: &str, text: &str) -> JsValue {
    let description = describe(secret);
    description.put(key, &text.into());
    description
}

fn text(request: &JsValue, key: &str) -> Result<String, String> {
    request.text(key).ok_or_else(|| mistyped(key, "a string"))
}

fn texts(request: &JsValue, key: &str) -> Result<Vec<String>, String> {
    let texts: Option<_> = request.items(key).iter().map(JsValue::as_string).collect();
    texts.filter(|_| Array::is_array(&request.field(key))).ok_or_else(|| mistyped(key, "an array of strings"))
}

fn mistyped(key: &str, expected: &str) -> String {
    format!("{key} must be {expected}")
}
