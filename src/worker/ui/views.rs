//! The ports of the side panel, the overlays and the options page: state goes out, the user's commands come in.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use slicc_bridge::address::Address;
use slicc_bridge::chrome::js::{Fields, from_js, to_js};
use slicc_bridge::chrome::runtime;
use slicc_bridge::chrome::tabs::{self, TabId};
use slicc_bridge::protocol::secrets::OPTIONS_PAGE;
use slicc_bridge::protocol::view::{Activity, Command, Hello, State, TabLabel, Update};
use slicc_bridge::view::choices;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::{framing, launcher, notes, shield};
use crate::port::Port;
use crate::wait::Signal;
use crate::{activity, control, fault, leader, secrets, settings};

thread_local! {
    static VIEWS: RefCell<Vec<Rc<View>>> = const { RefCell::new(Vec::new()) };
    static ANSWERED: Rc<Signal> = Rc::default();
}

struct View {
    port: Port,
    surface: Surface,
    told: RefCell<Option<State>>,
    watches_activity: Cell<bool>,
    unanswered_covers: Cell<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Surface {
    Panel,
    Overlay(TabId),
    Options,
}

pub async fn serve(port: Port) {
    let Some(hello) = port.next().await.and_then(from_js::<Hello>) else { return };
    let Some(surface) = admit(&port.sender(), &hello) else {
        port.post(&to_js(&Update::Refused)).ok();
        return;
    };
    // A view that only reconnects must not bring back a leader that the user has closed.
    if surface != Surface::Options && !hello.returning {
        on_chat_opened().await;
    }
    let (told, watches_activity, unanswered_covers) = Default::default();
    let view = Rc::new(View { port, surface, told, watches_activity, unanswered_covers });
    VIEWS.with_borrow_mut(|views| views.push(view.clone()));
    view.tell_cover();
    spawn_local(refresh());
    while let Some(message) = view.port.next().await {
        if let Some(command) = from_js(message) {
            view.obey(command);
        }
    }
    VIEWS.with_borrow_mut(|views| views.retain(|other| !Rc::ptr_eq(other, &view)));
    ANSWERED.with(|signal| signal.notify());
}

async fn on_chat_opened() {
    super::set_handoff_unseen(false);
    leader::ensure().await;
}

/// Past the origin check the sender is our own code, so its word that it is returning can be taken.
fn admit(sender: &JsValue, hello: &Hello) -> Option<Surface> {
    let has_token = |tab| hello.token.as_ref().is_some_and(|token| launcher::redeem_token(tab, token));
    match (runtime::own_page(sender)?.as_str(), sender.field("tab").integer("id")) {
        (OPTIONS_PAGE, _) => Some(Surface::Options),
        ("/chat.html", None) => Some(Surface::Panel),
        ("/chat.html", Some(tab)) if hello.returning || has_token(tab) => Some(Surface::Overlay(tab)),
        _ => None,
    }
}

impl View {
    fn obey(&self, command: Command) {
        match command {
            Command::Shielded => {
                self.unanswered_covers.update(|count| count.saturating_sub(1));
                ANSWERED.with(|signal| signal.notify());
            }
            Command::Reopened => spawn_local(on_chat_opened()),
            Command::WatchActivity(watches) => {
                self.watches_activity.set(watches);
                spawn_local(refresh());
            }
            Command::FollowerBlocked(is_blocked) => notes::update(|notes| notes.follower_blocked = is_blocked),
            Command::ShowLeader => spawn_local(super::show_leader()),
            Command::OpenLeaderSettings => spawn_local(leader::open_settings()),
            Command::RetryLeader => spawn_local(leader::retry()),
            Command::Pause => control::pause(),
            Command::Resume => control::resume(),
            Command::ShowTab(tab) => spawn_local(async move { tabs::raise(tab).await.unwrap_or_default() }),
            Command::Release(tab) => control::release(tab),
            Command::Allow(tab) => control::allow(tab),
            Command::DismissFault => notes::update(|notes| notes.fault_is_new = false),
            Command::Change(change) => {
                let (stored, port) = (settings::update(|settings| choices::apply(change, settings)), self.port.clone());
                spawn_local(async move {
                    if let Err(why) = stored.await {
                        port.post(&to_js(&Update::NotSaved(why))).ok();
                    }
                });
            }
        }
    }

    fn tell(&self, update: &Update) {
        self.port.post(&to_js(update)).ok();
    }

    fn tell_cover(&self) {
        if let Surface::Overlay(tab) = self.surface {
            let cover = shield::cover(tab);
            self.unanswered_covers.update(|count| count + u32::from(cover.is_some()));
            self.tell(&Update::Shield(cover));
        }
    }

    fn tell_state(&self) {
        let state = State {
            link: leader::status(),
            leader: leader::origin(),
            join_url: leader::join_url().filter(|_| self.surface != Surface::Options),
            working: activity::is_working(),
            settings: settings::get().as_ref().clone(),
            follower_blocked: notes::get().follower_blocked,
            vault_is_unreadable: secrets::fault().is_some(),
            fault: fault::last(),
            fault_is_new: notes::get().fault_is_new,
        };
        if self.told.replace(Some(state.clone())).as_ref() != Some(&state) {
            self.tell(&Update::State(state));
        }
    }
}

pub async fn refresh() {
    if VIEWS.with_borrow(Vec::is_empty) {
        return;
    }
    framing::allow(&leader::origin()).await;
    let mut views = VIEWS.with_borrow(Vec::clone);
    views.iter().for_each(|view| view.tell_state());
    views.retain(|view| view.watches_activity.get());
    if !views.is_empty() {
        let (controlled, released) = (label(control::controlled_tabs()).await, label(control::released_tabs()).await);
        let update = Update::Activity(Activity { controlled, released, log: activity::entries() });
        views.iter().for_each(|view| view.tell(&update));
    }
}

async fn label(ids: Vec<TabId>) -> Vec<TabLabel> {
    let mut labels = Vec::new();
    for tab in ids.into_iter().map(tabs::get).collect::<Vec<_>>() {
        if let Ok(tab) = tab.await {
            let host = Address::parse(&tab.url).map(|address| address.host).unwrap_or_default();
            labels.push(TabLabel { id: tab.id, title: tab.title, host });
        }
    }
    labels
}

pub fn has_overlay(tab: TabId) -> bool {
    !overlays(tab).is_empty()
}

pub fn tell_cover(tab: TabId) {
    overlays(tab).iter().for_each(|view| view.tell_cover());
}

/// Resolves when every overlay in the tab has said that it is inert, or has closed its port.
pub async fn shielded(tab: TabId) {
    let all_answered = || overlays(tab).iter().all(|view| view.unanswered_covers.get() == 0).then_some(());
    ANSWERED.with(Rc::clone).until(all_answered).await;
}

fn overlays(tab: TabId) -> Vec<Rc<View>> {
    VIEWS.with_borrow(|views| views.iter().filter(|view| view.surface == Surface::Overlay(tab)).cloned().collect())
}
