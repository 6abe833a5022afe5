//! Where in a tab a command goes: which process, and which script context.

use slicc_bridge::cdp::Cause;
use slicc_bridge::cdp::frames::{Child, Context, Frames, public_object_id};
use slicc_bridge::cdp::guard::Access;
use slicc_bridge::chrome::js::{Fields, amended, array, as_integer, entries, object};
use wasm_bindgen::JsValue;

/// Chrome's words. The app tries again with a fresh context when it reads them.
pub const NO_CONTEXT: &str = "Cannot find context with specified id";
const NO_OBJECT: &str = "Could not find object with given id";
const NO_FRAME: &str = "No frame with given id found";

pub struct Route {
    pub child: Child,
    /// The origin of the context that the command is bound to, if it is bound to one.
    pub origin: Option<String>,
    /// In Chrome's terms.
    pub params: JsValue,
}

/// Script is always bound to a context that we have checked. Unbound, it would run in whatever page
/// the tab has reached by the time that it arrives.
pub fn find(frames: &Frames, method: &str, asked: &JsValue) -> Result<Route, Cause> {
    let params = amended(asked, &object! {});
    let is_script = matches!(method, "Runtime.evaluate" | "Runtime.callFunctionOn");
    let by_object = bind_objects(frames, &params)?;
    let by_name = named_context(frames, &params)?;
    let by_default = || frames.default_context(&frames.top()?.id);
    let context = match by_name.or(by_object) {
        None if method == "Runtime.evaluate" => Some(by_default().ok_or(NO_CONTEXT)?),
        context => context,
    };
    match context {
        Some(context) if is_script && by_object.is_none() => {
            ["contextId", "executionContextId"].iter().for_each(|key| params.put(key, &JsValue::UNDEFINED));
            params.put("uniqueContextId", &context.unique_id.as_str().into());
        }
        Some(context) if by_name.is_some() => params.put("executionContextId", &context.number.into()),
        _ => {}
    }
    let child = context.map_or_else(|| frame_owner(frames, method, &params), |context| Ok(context.child.clone()))?;
    Ok(Route { child, origin: context.map(|context| context.origin.clone()), params })
}

fn named_context<'a>(frames: &'a Frames, params: &JsValue) -> Result<Option<&'a Context>, Cause> {
    let named = ["uniqueContextId", "contextId", "executionContextId"].map(|key| params.field(key));
    let Some(name) = named.iter().find(|name| !name.is_null_or_undefined()) else { return Ok(None) };
    let context =
        name.as_string().map_or_else(|| frames.by_public_id(as_integer(name)?), |id| frames.by_unique_id(&id));
    Ok(Some(context.ok_or(NO_CONTEXT)?))
}

/// Puts Chrome's ids in place of ours, and gives the context of the object that the command is about.
fn bind_objects<'a>(frames: &'a Frames, params: &JsValue) -> Result<Option<&'a Context>, Cause> {
    let bind = |holder: &JsValue, key| {
        let Some(id) = holder.text(key) else { return Ok(None) };
        let (context, inner) = frames.by_object_id(&id).ok_or(NO_OBJECT)?;
        holder.put(key, &inner.into());
        Ok::<_, Cause>(Some(context))
    };
    if params.field("arguments").is_array() {
        let arguments: Vec<_> =
            params.items("arguments").iter().map(|argument| amended(argument, &object! {})).collect();
        arguments.iter().try_for_each(|argument| bind(argument, "objectId").map(drop))?;
        params.put("arguments", &array(arguments));
    }
    let keys = ["objectId", "promiseObjectId", "prototypeObjectId", "errorObjectId"];
    keys.into_iter().try_fold(None, |found, key| Ok(found.or(bind(params, key)?)))
}

fn frame_owner(frames: &Frames, method: &str, params: &JsValue) -> Result<Child, Cause> {
    let Some(id) = params.text("frameId") else { return Ok(None) };
    match frames.frame(&id) {
        Some(frame) if frame.access != Access::Open => Err(NO_FRAME.into()),
        Some(frame) if matches!(method, "Page.createIsolatedWorld" | "Accessibility.getFullAXTree") => {
            Ok(frame.child.clone())
        }
        // Chrome would navigate any frame of the tab, our follower too.
        None if method == "Page.navigate" => Err(NO_FRAME.into()),
        _ => Ok(None),
    }
}

/// Marks the object ids in a child session's reply or event, so that they find their way back.
pub fn mark_objects(child: &str, value: &JsValue) {
    let is_remote_object = value.field("type").is_string();
    for (key, inner) in entries(value) {
        match (key.as_str(), inner.as_string()) {
            ("objectId", Some(id)) => value.put("objectId", &public_object_id(child, &id).into()),
            // The page's own data, which may have a field of that name.
            ("value", _) if is_remote_object => {}
            _ => mark_objects(child, &inner),
        }
    }
}
