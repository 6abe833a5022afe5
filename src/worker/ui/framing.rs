//! Lets our pages frame the follower, whose `frame-ancestors` names other extensions only.

use std::cell::RefCell;

use slicc_bridge::chrome::js::{array, object};
use slicc_bridge::chrome::{rules, runtime};
use slicc_bridge::protocol::cherry::FOLLOWER_PATH;

const RULE_ID: i32 = 1;

thread_local! {
    static ALLOWED: RefCell<String> = const { RefCell::new(String::new()) };
}

/// The rule fits one URL, and only a frame that we make. If it fails, the view reports a chat that did not load.
pub async fn allow(leader: &str) {
    if ALLOWED.with_borrow(|allowed| allowed == leader) {
        return;
    }
    // Every ancestor must match, and over a page the outermost is that page.
    let policy = format!("frame-ancestors * {}", runtime::origin());
    let header = object! { "header": "content-security-policy", "operation": "set", "value": policy };
    let rule = object! {
        "id": RULE_ID,
        "action": object! { "type": "modifyHeaders", "responseHeaders": array([header]) },
        "condition": object! {
            "urlFilter": format!("|{leader}{FOLLOWER_PATH}|"),
            "resourceTypes": array(["sub_frame"]),
            "initiatorDomains": array([runtime::id()]),
        },
    };
    if rules::update(&[RULE_ID], &[rule]).await.is_ok() {
        ALLOWED.set(leader.into());
    }
}
