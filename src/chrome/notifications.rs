use super::call;
use super::js::{Fields, Pending, object};
use super::runtime;

/// Chrome shows both texts as plain text.
pub fn show(id: &str, title: &str, message: &str) -> Pending {
    let icon = runtime::manifest().field("icons").field("128");
    let options = object! { "type": "basic", "iconUrl": icon, "title": title, "message": message };
    call("notifications.create", &[id.into(), options])
}

pub fn clear(id: &str) -> Pending {
    call("notifications.clear", &[id.into()])
}
