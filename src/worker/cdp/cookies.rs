//! Cookie commands. Through any one tab they reach the whole browser, so each cookie is judged by itself.

use slicc_bridge::cdp::guard::{Access, Guard};
use slicc_bridge::cdp::{TabId, methods};
use slicc_bridge::chrome::debugger;
use slicc_bridge::chrome::js::{Fields, array, object};
use wasm_bindgen::JsValue;

use super::{Outcome, guard, table};

pub async fn run(tab: TabId, method: &str, params: &JsValue) -> Outcome {
    let guard = guard::current();
    if matches!(method, "Network.clearBrowserCookies" | "Storage.clearCookies") {
        return clear(tab, &guard).await;
    }
    for named in params.items("cookies").iter().chain([params]) {
        let domains = [named.text("domain"), named.text("url").map(|url| guard::host_of(&url))];
        domains.iter().flatten().try_for_each(|domain| guard.cookie(domain).check())?;
    }
    ask(tab, &guard, method, params).await
}

async fn ask(tab: TabId, guard: &Guard, method: &str, params: &JsValue) -> Outcome {
    let result = debugger::send(tab, None, method, params).await?;
    if result.field("cookies").is_array() {
        let is_open = |cookie: &JsValue| guard.cookie(&cookie.string("domain")) == Access::Open;
        result.put("cookies", &array(result.items("cookies").into_iter().filter(is_open)));
    }
    Ok(result)
}

/// One by one, to spare those of the leader and of blocked sites.
async fn clear(tab: TabId, guard: &Guard) -> Outcome {
    let cookies = ask(tab, guard, "Network.getAllCookies", &object! {}).await?.items("cookies");
    // `deleteCookies` reads the name, domain, path and partition key, and ignores the rest.
    let deletions: Vec<_> =
        cookies.iter().map(|cookie| debugger::send(tab, None, "Network.deleteCookies", cookie)).collect();
    for deletion in deletions {
        deletion.await?;
    }
    Ok(object! {})
}

/// Chrome gives an extension no browser-level session, so such a cookie command goes through an attached tab.
pub fn borrowed_session(method: &str) -> Option<String> {
    let lender =
        || table::read(|table| table.tabs().iter().find(|tab| tab.has_session() && tab.is_up()).map(|tab| tab.id));
    (method.starts_with("Storage.") && methods::uses_cookies(method)).then(lender)?.map(|tab| tab.to_string())
}
