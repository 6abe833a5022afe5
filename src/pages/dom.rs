//! Small helpers over the DOM. The markup ships with the code, so a missing element is our bug and panics.
//!
//! Outside text enters a page only through [`set_text`] and attributes, never as HTML.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_utils::document;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, Event, EventTarget, HtmlElement, HtmlInputElement, HtmlTemplateElement};

pub fn by_id(id: &str) -> HtmlElement {
    document().get_element_by_id(id).unwrap_or_else(|| panic!("the page has no #{id}")).unchecked_into()
}

pub fn input(id: &str) -> HtmlInputElement {
    by_id(id).unchecked_into()
}

/// The first descendant of `root` that matches `selector`.
pub fn find(root: &Element, selector: &str) -> HtmlElement {
    let found = root.query_selector(selector).ok().flatten();
    found.unwrap_or_else(|| panic!("the markup has no {selector}")).unchecked_into()
}

/// A new copy of the element inside `<template id=…>`.
pub fn from_template(id: &str) -> HtmlElement {
    let content = by_id(id).unchecked_into::<HtmlTemplateElement>().content();
    let copy = content.first_element_child().and_then(|element| element.clone_node_with_deep(true).ok());
    copy.unwrap_or_else(|| panic!("the template #{id} is empty")).unchecked_into()
}

/// Leaves equal text alone, so that a screen reader does not announce a live region twice.
pub fn set_text(element: &Element, text: &str) {
    if element.text_content().as_deref() != Some(text) {
        element.set_text_content(Some(text));
    }
}

pub fn set_attribute(element: &Element, name: &str, value: &str) {
    element.set_attribute(name, value).expect("our attribute names are valid");
}

pub fn set_children(parent: &Element, children: impl IntoIterator<Item = HtmlElement>) {
    parent.replace_children_with_node(&children.into_iter().collect());
}

pub fn focus(element: &HtmlElement) {
    element.focus().expect("focusing an element does not throw");
}

/// Listens for as long as the page lives. For rows that come and go, use [`on_action`] on their list.
pub fn on(target: &EventTarget, event: &'static str, handle: impl FnMut(&Event) + 'static) {
    EventListener::new_with_options(target, event, EventListenerOptions::enable_prevent_default(), handle).forget();
}

/// Like [`on`], for a handler that awaits. It replaces the event's default, such as submitting a form.
pub fn on_async<F: Future<Output = ()> + 'static>(
    target: &EventTarget,
    event: &'static str,
    mut handle: impl FnMut() -> F + 'static,
) {
    on(target, event, move |event| {
        event.prevent_default();
        spawn_local(handle());
    });
}

/// Handles clicks on every `[data-action]` under `root`, with that action and the nearest `data-key` around it.
pub fn on_action(root: &Element, mut handle: impl FnMut(&str, String) + 'static) {
    on(root, "click", move |event| {
        let Some(clicked) = event.target().and_then(|target| target.dyn_into::<Element>().ok()) else { return };
        let nearest = |name: &str| clicked.closest(&format!("[{name}]")).ok().flatten()?.get_attribute(name);
        if let Some(action) = nearest("data-action") {
            handle(&action, nearest("data-key").unwrap_or_default());
        }
    });
}
