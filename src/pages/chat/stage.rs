//! Shows the follower, or the notice that says why there is none.

use std::cell::RefCell;

use gloo_timers::callback::Timeout;
use slicc_bridge::leader::LinkStatus;
use slicc_bridge::protocol::view::{Command, State};
use slicc_bridge::view::notice::{self, Follower, Notice, Remedy};

use super::{follower, overlay};
use crate::dom::{self, by_id};
use crate::link;

const OVERDUE_MS: u32 = 15_000;

thread_local! {
    static STAGE: RefCell<Stage> = RefCell::default();
}

#[derive(Default)]
struct Stage {
    link: Option<LinkStatus>,
    follower: Follower,
    is_overdue: bool,
    overdue_timer: Option<Timeout>,
}

pub fn follow(state: &State) {
    let is_new_frame = follower::join(&state.leader, state.join_url.as_deref());
    if is_new_frame || STAGE.with_borrow(|stage| stage.link) != Some(state.link) {
        STAGE.with_borrow_mut(|stage| stage.link = Some(state.link));
        set_follower(Follower::Loading);
    }
}

pub fn set_follower(follower: Follower) {
    STAGE.with_borrow_mut(|stage| {
        stage.follower = follower;
        stage.is_overdue = false;
        stage.overdue_timer = Some(Timeout::new(OVERDUE_MS, become_overdue));
    });
    if follower == Follower::Live {
        link::send(Command::FollowerBlocked(false));
    }
    show();
}

fn become_overdue() {
    STAGE.with_borrow_mut(|stage| stage.is_overdue = true);
    if current_notice() == Some(notice::BLOCKED) {
        link::send(Command::FollowerBlocked(true));
    }
    show();
}

pub fn apply_remedy() {
    match current_notice().map(|notice| notice.remedy) {
        Some(Remedy::ShowLeader) => link::send(Command::ShowLeader),
        Some(Remedy::UseSidePanel) => overlay::tell_launcher(overlay::FAILED),
        Some(Remedy::Retry) => {
            link::send(Command::RetryLeader);
            follower::reload();
            set_follower(Follower::Loading);
        }
        None => {}
    }
}

fn current_notice() -> Option<Notice> {
    STAGE.with_borrow(|stage| notice::for_chat(stage.link?, stage.follower, stage.is_overdue, overlay::is_overlay()))
}

fn show() {
    let notice = current_notice();
    let had_notice = !by_id("notice").hidden();
    by_id("notice").set_hidden(notice.is_none());
    by_id("follower").set_inert(notice.is_some());
    match notice {
        Some(notice) => {
            dom::set_text(&by_id("notice-title"), notice.title);
            dom::set_text(&by_id("notice-advice"), notice.advice);
            dom::set_text(&by_id("notice-remedy"), notice.button);
            by_id("notice-remedy").set_hidden(false);
        }
        None if had_notice => follower::offer_focus(),
        None => {}
    }
}
