//! CDP's window commands, on `chrome.windows`.

use slicc_bridge::cdp::Cause;
use slicc_bridge::chrome::js::{Fields, amended, object};
use slicc_bridge::chrome::tabs::{self, Tab};
use slicc_bridge::chrome::windows::{self, WindowId};
use wasm_bindgen::JsValue;

use super::Outcome;
use crate::{control, leader};

pub async fn open(url: &str, params: &JsValue) -> Result<Tab, Cause> {
    let state = params.text("windowState");
    let wants_focus = params.flag("focus").unwrap_or(params.flag("background") == Some(false));
    // Chrome refuses a minimised window with focus, and a maximised one without.
    let focused = matches!(state.as_deref(), None | Some("normal")).then_some(wants_focus);
    let kind = if params.flag("decorated") == Some(false) { "popup" } else { "normal" };
    let window =
        windows::create(amended(&placement(params), &object! { "url": url, "type": kind, "focused": focused })).await?;
    Ok(Tab::read(window.items("tabs").first().ok_or("Chrome opened a window without a tab")?))
}

pub async fn of_tab(tab: &Tab) -> Outcome {
    Ok(object! { "windowId": tab.window, "bounds": read_bounds(tab.window).await? })
}

pub async fn bounds(params: &JsValue) -> Outcome {
    Ok(object! { "bounds": read_bounds(named(params)?).await? })
}

pub async fn set_bounds(params: &JsValue) -> Outcome {
    control::check_not_paused()?;
    let (window, bounds) = (named(params)?, params.field("bounds"));
    if let Some(leader) = leader::tab().filter(|_| bounds.has_text("windowState", "minimized"))
        && tabs::get(leader).await?.window == window
    {
        return Err(Cause::Refused("the leader's window cannot be minimised"));
    }
    windows::update(window, placement(&bounds)).await?;
    Ok(object! {})
}

fn named(params: &JsValue) -> Result<WindowId, Cause> {
    params.integer("windowId").ok_or("Browser window not found".into())
}

async fn read_bounds(id: WindowId) -> Outcome {
    let window = windows::get(id).await?;
    Ok(amended(&rectangle(&window), &object! { "windowState": window.field("state") }))
}

fn placement(asked: &JsValue) -> JsValue {
    match asked.text("windowState") {
        Some(state) if state != "normal" => object! { "state": state },
        state => amended(&rectangle(asked), &object! { "state": state }),
    }
}

fn rectangle(source: &JsValue) -> JsValue {
    let side = |key| source.number(key).map(|length| length as i32);
    object! { "left": side("left"), "top": side("top"), "width": side("width"), "height": side("height") }
}
