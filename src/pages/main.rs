//! The wasm module of the extension's own pages.

mod dom;

fn main() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    match gloo_utils::body().get_attribute("data-page").as_deref() {
        // Each page is `<body data-page="…">` and loads page.js as a module.
        other => panic!("no such page: {other:?}"),
    }
}
