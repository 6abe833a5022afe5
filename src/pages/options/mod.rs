//! The options page.

mod secrets;

pub fn start() {
    secrets::start();
}
