//! The wasm module of the extension's own pages.

mod chat;
mod dom;
mod link;
mod options;

fn main() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    match gloo_utils::body().get_attribute("data-page").as_deref() {
        Some("chat") => chat::start(),
        Some("options") => options::start(),
        other => panic!("no such page: {other:?}"),
    }
}
