//! chat.html: the side panel, and the overlay. Both host SLICC's chat under a bar with the user's brakes.

mod activity;
mod follower;
mod overlay;
mod stage;

use gloo_utils::body;
use slicc_bridge::chrome::call;
use slicc_bridge::protocol::view::{Command, State, Update};
use slicc_bridge::view::Mood;

use crate::dom::{self, by_id};
use crate::link::{self, Event};

pub fn start() {
    dom::on_action(&body(), act);
    follower::listen();
    if overlay::is_overlay() {
        overlay::start();
    } else {
        link::open(None, handle);
    }
}

fn handle(event: Event) {
    match event {
        Event::Update(Update::State(state)) => show(&state),
        Event::Update(Update::Activity(activity)) => activity::show(activity),
        Event::Update(Update::Shield(cover)) => overlay::obey_shield(cover),
        Event::Update(Update::Refused) => overlay::tell_launcher(overlay::FAILED),
        Event::Update(Update::NotSaved(_)) => {}
        Event::Up => activity::subscribe(),
        Event::Down => overlay::shield_until_told(),
    }
}

fn show(state: &State) {
    if !overlay::is_overlay() {
        body().set_inert(false);
    }
    let is_paused = state.settings.paused;
    let mood = Mood::of(state.link, is_paused, state.working);
    dom::set_text(&by_id("status"), mood.words());
    by_id("status-dot").set_class_name(&format!("dot {}", mood.tone()));
    // One button for both, so that the keyboard focus has somewhere to stay.
    let brake = by_id("brake");
    let (label, action, class) = if is_paused { ("Resume", "resume", "primary") } else { ("Pause", "pause", "quiet") };
    dom::set_text(&brake, label);
    dom::set_attribute(&brake, "data-action", action);
    brake.set_class_name(class);
    by_id("paused").set_hidden(!is_paused);
    by_id("unreadable").set_hidden(!state.vault_is_unreadable);
    by_id("crashed").set_hidden(!state.fault_is_new);
    stage::follow(state);
}

fn act(action: &str, key: String) {
    let tab = key.parse().unwrap_or(-1);
    match action {
        "pause" => link::send(Command::Pause),
        "resume" => link::send(Command::Resume),
        "show-tab" => link::send(Command::ShowTab(tab)),
        "release" => link::send(Command::Release(tab)),
        "allow" => link::send(Command::Allow(tab)),
        "dismiss-crash" => link::send(Command::DismissFault),
        "options" => drop(call("runtime.openOptionsPage", &[])),
        "activity" => activity::toggle(),
        "remedy" => stage::apply_remedy(),
        "close" => overlay::tell_launcher(overlay::CLOSE),
        _ => unreachable!("the markup and this table name the same actions"),
    }
}
