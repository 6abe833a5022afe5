//! A view's port to the worker. It is open while the view can be seen, and comes back by itself.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use gloo_utils::document;
use slicc_bridge::chrome::connection::Connection;
use slicc_bridge::chrome::js::{from_js, to_js};
use slicc_bridge::protocol::view::{Command, Hello, PORT, Update};

use crate::dom;

const REDIAL_MS: u32 = 250;

thread_local! {
    static LINK: RefCell<Link> = RefCell::default();
}

pub enum Event {
    Up,
    Update(Update),
    /// Comes before the port is closed on our side, so that the view can act while the worker still counts on it.
    Down,
}

#[derive(Default)]
struct Link {
    handle: Option<Rc<dyn Fn(Event)>>,
    token: Option<String>,
    connection: Option<Connection>,
    was_admitted: bool,
    is_suspended: bool,
    /// What the user asked for while the worker was away.
    outbox: Vec<Command>,
}

pub fn open(token: Option<String>, handle: impl Fn(Event) + 'static) {
    LINK.set(Link { token, handle: Some(Rc::new(handle)), ..Link::default() });
    dom::on(&document(), "visibilitychange", |_| adjust());
    adjust();
}

pub fn set_suspended(is_suspended: bool) {
    LINK.with_borrow_mut(|link| link.is_suspended = is_suspended);
    adjust();
}

pub fn send(command: Command) {
    LINK.with_borrow_mut(|link| match &link.connection {
        Some(connection) if connection.port.post(&to_js(&command)).is_ok() => {}
        _ => link.outbox.push(command),
    });
}

/// For an answer that means something only to the worker that asked: it goes out on today's port or not at all.
pub fn replier() -> impl FnOnce(Command) {
    let port = LINK.with_borrow(|link| link.connection.as_ref().map(|connection| connection.port.clone()));
    |command| drop(port.map(|port| port.post(&to_js(&command))))
}

fn adjust() {
    let (is_suspended, is_open) = LINK.with_borrow(|link| (link.is_suspended, link.connection.is_some()));
    match (!is_suspended && !document().hidden(), is_open) {
        (true, false) => connect(),
        (false, true) => disconnect(),
        _ => {}
    }
}

fn connect() {
    let on_closed = || {
        disconnect();
        Timeout::new(REDIAL_MS, adjust).forget();
    };
    // This fails for good once the extension has been updated or removed.
    let Ok(connection) = Connection::open(PORT, |message| from_js(message).into_iter().for_each(receive), on_closed)
    else {
        return;
    };
    let outbox = LINK.with_borrow_mut(|link| {
        connection.port.post(&to_js(&Hello { token: link.token.clone(), returning: link.was_admitted })).ok();
        link.connection = Some(connection);
        std::mem::take(&mut link.outbox)
    });
    outbox.into_iter().for_each(send);
    emit(Event::Up);
}

fn disconnect() {
    emit(Event::Down);
    LINK.with_borrow_mut(|link| link.connection = None);
}

fn receive(update: Update) {
    LINK.with_borrow_mut(|link| match update {
        Update::Refused => link.is_suspended = true,
        _ => link.was_admitted = true,
    });
    emit(Event::Update(update));
}

fn emit(event: Event) {
    if let Some(handle) = LINK.with_borrow(|link| link.handle.clone()) {
        handle(event);
    }
}
