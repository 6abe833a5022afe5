//! What `fetch` hides and `webRequest` shows: a redirect's head, `Set-Cookie`, the server's address, a failure's cause.
//!
//! The listeners also hear other sites' service workers, and would wake ours for them. So they exist only while we
//! are sending requests.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use slicc_bridge::chrome::js::{Fields, array, as_integer, now, object};
use slicc_bridge::chrome::network::Subscription;
use slicc_bridge::chrome::{call, runtime};
use slicc_bridge::http::headers::{Headers, byte_string};
use slicc_bridge::http::response::Head;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::shared::SharedWork;
use crate::wait::{Signal, sleep};

/// The listeners go after one or two of these without a request: before Chrome stops an idle worker.
const LINGER_MS: u32 = 10_000;

thread_local! {
    static LISTENING: RefCell<Option<SharedWork>> = RefCell::default();
    static WATCHED: RefCell<Vec<Rc<Subject>>> = RefCell::default();
    /// Starts from the clock, so that the last events of an earlier worker's requests match none of ours.
    static LAST_TAG: Cell<u64> = Cell::new(now() as u64 * 1000);
    static OUR_ORIGIN: JsValue = runtime::origin().into();
}

#[derive(Default)]
pub struct Seen {
    /// As the server sent it, before our rule. The latest, if a proxy first asked for a password.
    pub head: Option<Head>,
    /// The server's address, or empty if Chrome has none to tell. It comes only with redirects and plain HTTP.
    pub ip: Option<String>,
    /// Such as `net::ERR_NAME_NOT_RESOLVED`.
    pub error: Option<String>,
}

/// Collects the events of the request whose fragment begins with `tag()` and a dot.
pub struct Watch(Rc<Subject>);

struct Subject {
    tag: String,
    seen: RefCell<Seen>,
    changed: Signal,
}

impl Watch {
    pub async fn begin() -> Self {
        LAST_TAG.set(LAST_TAG.get() + 1);
        let subject = Subject { tag: LAST_TAG.get().to_string(), seen: RefCell::default(), changed: Signal::default() };
        let watch = Self(Rc::new(subject));
        WATCHED.with_borrow_mut(|watched| watched.push(watch.0.clone()));
        let listening = LISTENING.with_borrow_mut(|listening| listening.get_or_insert_with(listen).clone());
        listening.outcome().await.ok();
        watch
    }

    pub fn tag(&self) -> &str {
        &self.0.tag
    }

    pub async fn until(&self, is_enough: &dyn Fn(&Seen) -> bool) {
        self.0.changed.until(|| is_enough(&self.0.seen.borrow()).then_some(())).await;
    }

    pub fn end(self) -> Seen {
        self.0.seen.take()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        WATCHED.with_borrow_mut(|watched| watched.retain(|subject| !Rc::ptr_eq(subject, &self.0)));
    }
}

fn listen() -> SharedWork {
    let filter = |urls| object! { "urls": array([urls]), "tabId": -1, "types": array(["xmlhttprequest"]) };
    let all = filter("*://*/*");
    let with_headers = ["responseHeaders", "extraHeaders"];
    let subscriptions = [
        Subscription::new("onHeadersReceived", &all, &with_headers, on_head),
        Subscription::new("onBeforeRedirect", &all, &["responseHeaders"], on_settled),
        // Over HTTPS the certificate vouches for the address, which saves an event.
        Subscription::new("onResponseStarted", &filter("http://*/*"), &[], on_settled),
        Subscription::new("onErrorOccurred", &all, &[], on_settled),
    ];
    spawn_local(async move {
        let mut last_tag = 0;
        while last_tag != LAST_TAG.get() || WATCHED.with_borrow(|watched| !watched.is_empty()) {
            last_tag = LAST_TAG.get();
            sleep(LINGER_MS).await;
        }
        LISTENING.take();
        drop(subscriptions);
    });
    // Adding a listener has no answer. Once a later call has one, Chrome has seen to it.
    SharedWork::begin(call("runtime.getPlatformInfo", &[]))
}

fn on_head(details: JsValue) {
    note(&details, |seen, details| seen.head = head_of(details));
}

fn on_settled(details: JsValue) {
    note(&details, |seen, details| {
        // Chrome's own redirects, such as the HSTS upgrade, have no earlier event.
        if seen.head.is_none() && details.text("redirectUrl").is_some() {
            seen.head = head_of(details);
        }
        seen.ip.get_or_insert_with(|| details.string("ip"));
        seen.error = details.text("error");
    });
}

fn note(details: &JsValue, change: fn(&mut Seen, &JsValue)) {
    if OUR_ORIGIN.with(|origin| details.field("initiator") != *origin) {
        return;
    }
    let url = details.string("url");
    let tag = url.split_once('#').and_then(|(_, fragment)| fragment.split('.').next());
    WATCHED.with_borrow(|watched| {
        if let Some(subject) = watched.iter().find(|subject| Some(subject.tag.as_str()) == tag) {
            change(&mut subject.seen.borrow_mut(), details);
            subject.changed.notify();
        }
    });
}

fn head_of(details: &JsValue) -> Option<Head> {
    let header = |header: &JsValue| {
        // Chrome gives a value that is not UTF-8 as a list of numbers.
        let listed = || header.items("binaryValue").iter().filter_map(as_integer).map(|byte| byte as u8).collect();
        let bytes: Vec<u8> = header.text("value").map_or_else(listed, String::into_bytes);
        Some((header.text("name")?, byte_string(&bytes)))
    };
    let line = details.text("statusLine")?;
    Some(Head {
        status: details.integer("statusCode")?.try_into().ok()?,
        reason: byte_string(line.splitn(3, ' ').nth(2).unwrap_or_default().as_bytes()),
        headers: Headers(details.items("responseHeaders").iter().filter_map(header).collect()),
    })
}
