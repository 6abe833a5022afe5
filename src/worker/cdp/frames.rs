//! Follows a tab's frames, in its own process and in others, and shows them to the agent as one tree.

use js_sys::Array;
use slicc_bridge::address::Address;
use slicc_bridge::cdp::TabId;
use slicc_bridge::cdp::frames::{Child, Frame, Frames};
use slicc_bridge::cdp::guard::Access;
use slicc_bridge::chrome::debugger;
use slicc_bridge::chrome::js::{Fields, Pending, array, now, object};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;

use super::{Outcome, guard, table};
use crate::wait::{Signal, within};

/// A frame that hangs must not hold up its page.
const CHILD_WAIT_MS: u32 = 2000;

thread_local! {
    static SETTLED: &'static Signal = Box::leak(Box::default());
}

pub fn with<T>(tab: TabId, edit: impl FnOnce(&mut Frames) -> T) -> Option<T> {
    table::with_tab(tab, |tab| edit(&mut tab.frames))
}

pub fn host(tab: TabId) -> String {
    with(tab, |frames| frames.top().map(|top| top.host.clone())).flatten().unwrap_or_default()
}

/// Reads a session's frames, and subscribes to their changes. The guards need these events whatever the agent enables.
pub async fn watch(tab: TabId, child: Child) -> Result<(), String> {
    let send = |method, params| debugger::send(tab, child.as_deref(), method, &params);
    send("Inspector.enable", object! {});
    send("Page.enable", object! {});
    let root = send("Page.getFrameTree", object! {}).await?.field("frameTree");
    // Our overlay, and the follower within it, stay unwatched.
    if note_tree(tab, &child, &root) == Access::Open {
        send("Runtime.enable", object! {});
        let frames_only = array([object! { "type": "iframe" }]);
        let all =
            object! { "autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true, "filter": frames_only };
        send("Target.setAutoAttach", all).await?;
    }
    Ok(())
}

pub fn on_child_attached(tab: TabId, session: String) {
    with(tab, |frames| {
        frames.add_child(&session);
        frames.unsettled += 1;
    });
    spawn_local(async move {
        watch(tab, Some(session)).await.ok();
        with(tab, |frames| frames.unsettled = frames.unsettled.saturating_sub(1));
        SETTLED.with(|settled| settled.notify());
    });
}

pub async fn settled(tab: TabId) {
    let is_settled = move || (with(tab, |frames| frames.unsettled).unwrap_or(0) == 0).then_some(());
    if is_settled().is_none() {
        within(CHILD_WAIT_MS, SETTLED.with(|settled| *settled).until(is_settled)).await;
    }
}

fn note_tree(tab: TabId, child: &Child, node: &JsValue) -> Access {
    let access = note_frame(tab, child, &node.field("frame"));
    for inner in node.items("childFrames") {
        note_tree(tab, child, &inner);
    }
    access
}

/// Takes a CDP `Frame`. A tab that has arrived at a guarded page is let go here, before anything of it is passed on.
pub fn note_frame(tab: TabId, child: &Child, frame: &JsValue) -> Access {
    let is_top = child.is_none() && frame.field("parentId").is_undefined();
    // A frame that failed to load holds nothing of its site, but the agent may not stay in such a tab.
    let url = frame.text("unreachableUrl").filter(|_| is_top).or_else(|| frame.text("url")).unwrap_or_default();
    let guard = guard::current();
    let access = match guard.page(&url) {
        // A blank page has the origin of whoever opened it.
        Access::Open => guard.origin(
            &frame.text("securityOrigin").filter(|origin| !origin.starts_with("chrome-error")).unwrap_or_default(),
        ),
        guarded => guarded,
    };
    let host = Address::parse(&url).map(|address| address.host).unwrap_or_default();
    let id = frame.string("id");
    with(tab, |frames| frames.set_frame(Frame { id, child: child.clone(), is_top, host, access }));
    if let (true, Err(cause)) = (is_top, access.check()) {
        guard::let_go(tab, &cause, frame.field("unreachableUrl").is_string());
    }
    access
}

/// `Page.getFrameTree`, with the frames of other processes grafted in.
pub async fn tree(tab: TabId) -> Outcome {
    settled(tab).await;
    let ask = |child: Option<&str>| debugger::send(tab, child, "Page.getFrameTree", &object! {});
    let own = ask(None);
    let branches = ask_children(tab, &ask).await;
    let result = own.await?;
    // A child attaches after its parent, so the place for each is there by its turn.
    for answer in branches {
        graft(&result.field("frameTree"), &answer.field("frameTree"));
    }
    Ok(result)
}

/// Asks all watched child sessions at once, and gives the answers that come in time.
pub async fn ask_children(tab: TabId, ask: &dyn Fn(Option<&str>) -> Pending) -> Vec<JsValue> {
    let asked = with(tab, |frames| frames.open_children().map(|child| ask(Some(child))).collect::<Vec<_>>());
    let deadline = now() + f64::from(CHILD_WAIT_MS);
    let mut answers = Vec::new();
    for answer in asked.unwrap_or_default() {
        answers.extend(within((deadline - now()) as u32, answer).await.and_then(Result::ok));
    }
    answers
}

fn graft(node: &JsValue, branch: &JsValue) {
    if node.field("frame").field("id") == branch.field("frame").field("parentId") {
        let children = node.field("childFrames").dyn_into::<Array>().unwrap_or_default();
        children.push(branch);
        node.put("childFrames", &children);
    } else {
        node.items("childFrames").iter().for_each(|inner| graft(inner, branch));
    }
}
