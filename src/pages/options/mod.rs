//! The options page.

mod secrets;
mod settings;
mod status;

pub fn start() {
    secrets::start();
    status::start();
    settings::start();
}
