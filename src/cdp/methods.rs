//! What each CDP method means to us. A method that is not named here goes to the tab as it is.

use super::Cause;
use super::sessions::Kind;
use crate::activity::Action;

pub const BEYOND_TAB: Cause = Cause::Refused("that method reaches beyond its tab");
pub const LOCAL_FILES: Cause = Cause::Refused("local files are off limits");
pub const UNCHECKED_SCRIPT: Cause = Cause::Refused("that method could run script outside the page");

/// Why a method is never passed to a tab, if it is not.
pub fn refusal(method: &str) -> Option<Cause> {
    match method.split_once('.')? {
        ("Target" | "Browser" | "Extensions" | "Tracing" | "ServiceWorker" | "Security", _)
        | ("Network", "loadNetworkResource" | "getCertificate" | "setCookieControls") => Some(BEYOND_TAB),
        ("DOM", "setFileInputFiles" | "getFileInfo") | ("Page", "setDownloadBehavior") => Some(LOCAL_FILES),
        // None of these can be bound to a context that we have checked.
        ("Debugger", _)
        | ("Runtime", "compileScript" | "runScript")
        | ("Page", "addScriptToEvaluateOnLoad" | "addCompilationCache" | "setBypassCSP") => Some(UNCHECKED_SCRIPT),
        _ => None,
    }
}

/// These can name any origin in the browser, so they pass only with one that is open to the agent.
pub fn reads_storage(method: &str) -> bool {
    let domain = method.split('.').next().unwrap_or_default();
    matches!(domain, "Storage" | "DOMStorage" | "IndexedDB" | "CacheStorage" | "Database" | "FileSystem")
        && !uses_cookies(method)
        && !method.ends_with(".disable")
}

pub fn uses_cookies(method: &str) -> bool {
    method.ends_with("Cookies") || method.ends_with("Cookie")
}

/// Allowed in a page with a frame of a blocked site, since a new load leaves that frame out. `Fetch` may pause that load.
pub fn leaves_page(method: &str) -> bool {
    matches!(method, "Page.enable" | "Runtime.enable" | "Page.navigate" | "Page.reload")
        || kind(method) == Kind::Routing
}

pub fn captures(method: &str) -> bool {
    matches!(method, "Page.captureScreenshot" | "Page.printToPDF")
}

pub fn kind(method: &str) -> Kind {
    match method {
        "Runtime.evaluate" | "Runtime.callFunctionOn" | "Runtime.awaitPromise" => Kind::Script,
        "Page.navigate" | "Page.reload" | "Page.navigateToHistoryEntry" => Kind::Navigation,
        "Page.enable" => Kind::Greeting,
        "Page.handleJavaScriptDialog" => Kind::DialogAnswer,
        "Fetch.continueRequest" | "Fetch.fulfillRequest" | "Fetch.failRequest" => Kind::Routing,
        _ if method.starts_with("Input.") => Kind::Input,
        _ => Kind::Plain,
    }
}

/// What the user's log says. `event` is an input command's `type`.
pub fn action(method: &str, event: impl FnOnce() -> Option<String>) -> Option<Action> {
    match method {
        "Runtime.evaluate" | "Runtime.callFunctionOn" => Some(Action::RanScript),
        "Input.insertText" => Some(Action::Typed),
        "Page.handleJavaScriptDialog" => Some(Action::AnsweredDialog),
        _ if kind(method) == Kind::Navigation => Some(Action::Navigated),
        _ if kind(method) == Kind::Input => match event()?.as_str() {
            "mousePressed" | "touchStart" => Some(Action::Clicked),
            "keyDown" | "rawKeyDown" => Some(Action::Typed),
            _ => None,
        },
        _ if captures(method) => Some(Action::Screenshot),
        _ => uses_cookies(method).then_some(Action::UsedCookies),
    }
}
