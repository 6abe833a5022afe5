//! The list of secrets, with one row for all fields of an S3 profile.

use slicc_bridge::protocol::secrets::Listing;
use slicc_bridge::secrets::entry::Profile;
use slicc_bridge::secrets::{Lifetime, Owner, s3};
use web_sys::HtmlElement;

use crate::dom::{self, by_id, find};

pub fn show(secrets: &[Listing]) {
    let (mut rows, mut profiles) = (Vec::new(), Vec::new());
    for secret in secrets {
        match Profile::of(secret) {
            None => rows.push(row("secret", &secret.name, &secret.domains.join(", "), &[secret])),
            Some(name) if !profiles.contains(&name) => profiles.push(name),
            Some(_) => {}
        }
    }
    for name in profiles {
        let profile = Profile { name, secrets };
        let place = profile.setting(s3::ENDPOINT).unwrap_or("Amazon S3");
        rows.push(row("profile", name, place, &profile.fields().collect::<Vec<_>>()));
    }
    dom::set_children(&by_id("secret-list"), rows);
}

fn row(kind: &str, name: &str, place: &str, secrets: &[&Listing]) -> HtmlElement {
    let any = |holds: fn(&Listing) -> bool| secrets.iter().any(|secret| holds(secret));
    let tags = [
        (kind == "profile", "S3 profile"),
        (any(|secret| secret.owner == Owner::Provider), "Sign-in"),
        (any(|secret| secret.owner == Owner::Leader), "Set in SLICC"),
        (any(|secret| secret.lifetime == Lifetime::Session), "Until the browser closes"),
        (any(|secret| secret.in_pages), "Works in pages"),
    ];
    let row = labelled_row("secret-row", name, place, &tags);
    dom::set_attribute(&row, "data-key", name);
    find(&row, ".short").set_hidden(!any(|secret| !secret.is_scrubbed && secret.setting.is_none()));
    for (action, label) in [("edit", "Edit"), ("delete", "Delete")] {
        let button = find(&row, &format!(".{action}"));
        dom::set_attribute(&button, "data-action", &format!("{action}-{kind}"));
        dom::set_attribute(&button, "aria-label", &format!("{label} {kind} {name}"));
    }
    row
}

/// A row with a name, where it is used, and those of the `tags` that hold.
pub fn labelled_row(template: &str, name: &str, place: &str, tags: &[(bool, &str)]) -> HtmlElement {
    let row = dom::from_template(template);
    dom::set_text(&find(&row, ".name"), name);
    dom::set_text(&find(&row, ".domains"), place);
    for (_, text) in tags.iter().filter(|(holds, _)| *holds) {
        let tag = dom::from_template("secret-tag");
        dom::set_text(&tag, text);
        find(&row, ".row").append_child(&tag).expect("a row takes a tag");
    }
    row
}
