//! The forms for a secret and for an S3 profile.

use slicc_bridge::chrome::js::Fields;
use slicc_bridge::protocol::secrets::{Edit, Listing};
use slicc_bridge::secrets::entry::{Complaint, Form, Profile};
use slicc_bridge::secrets::s3;

use super::dialog::{Dialog, PROFILE, SECRET};
use super::{WHEN_USABLE, listed};
use crate::dom;

pub fn open_secret(secret: Option<&Listing>) {
    if let Some(secret) = secret {
        fill(SECRET, "domains", &secret.domains.join(", "));
        tick(SECRET, "in_pages", secret.in_pages);
    }
    offer_to_keep(SECRET, "value", secret.is_some());
    let news = format!("Saved. {WHEN_USABLE}");
    open(SECRET, "a secret", secret.map(|secret| secret.name.as_str()), news, |form| form.secret());
}

pub fn open_profile(profile: Option<Profile>) {
    if let Some(profile) = &profile {
        for field in [s3::REGION, s3::ENDPOINT] {
            fill(PROFILE, field, profile.setting(field).unwrap_or_default());
        }
        tick(PROFILE, s3::PATH_STYLE, profile.setting(s3::PATH_STYLE) == Some("true"));
        tick(PROFILE, "in_pages", profile.fields().any(|secret| secret.in_pages));
    }
    for field in [s3::ACCESS_KEY_ID, s3::SECRET_ACCESS_KEY, s3::SESSION_TOKEN] {
        offer_to_keep(PROFILE, field, profile.as_ref().is_some_and(|profile| profile.can_keep(field)));
    }
    open(PROFILE, "an S3 profile", profile.map(|profile| profile.name), "Saved.".into(), |form| form.profile());
}

/// `name` is that of the entry being edited, if it is not a new one.
fn open(dialog: Dialog, kind: &str, name: Option<&str>, news: String, read: fn(&Form) -> Result<Edit, Complaint>) {
    let is_new = name.is_none();
    fill(dialog, "name", name.unwrap_or_default());
    dialog.field("name").put("readOnly", &(!is_new).into());
    let title = name.map_or_else(|| format!("Add {kind}"), |name| format!("Edit {name}"));
    dialog
        .open(&title, news, move || read(&Form { field: &|field| typed(dialog, field), is_new, existing: &listed() }));
}

fn typed(dialog: Dialog, field: &str) -> String {
    let control = dialog.field(field);
    match control.text("type").as_deref() {
        Some("checkbox") => if control.is_true("checked") { "true" } else { "" }.into(),
        _ => control.string("value"),
    }
}

fn fill(dialog: Dialog, field: &str, text: &str) {
    dialog.field(field).put("value", &text.into());
}

fn tick(dialog: Dialog, field: &str, is_on: bool) {
    dialog.field(field).put("checked", &is_on.into());
}

fn offer_to_keep(dialog: Dialog, field: &str, can_keep: bool) {
    dom::set_attribute(&dialog.field(field), "placeholder", if can_keep { "Leave empty to keep it" } else { "" });
}
