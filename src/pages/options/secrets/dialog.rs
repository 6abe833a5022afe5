//! The modal dialogs. Each holds one form, which stands for one edit of the vault.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_utils::{body, document};
use slicc_bridge::protocol::secrets::Edit;
use slicc_bridge::secrets::entry::Complaint;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlElement, HtmlFormElement};

use super::{announce, apply};
use crate::dom::{self, by_id, find};

pub const SECRET: Dialog = Dialog("secret-dialog");
pub const PROFILE: Dialog = Dialog("profile-dialog");
pub const IMPORT: Dialog = Dialog("import-dialog");
const CONFIRM: Dialog = Dialog("confirm-dialog");

thread_local! {
    static OPEN: RefCell<Option<Rc<Purpose>>> = const { RefCell::new(None) };
}

/// What the open dialog is for.
struct Purpose {
    read: Box<dyn Fn() -> Result<Edit, Complaint>>,
    /// Announced once the edit is made.
    news: String,
}

pub fn start() {
    for dialog in [SECRET, PROFILE, IMPORT, CONFIRM] {
        dom::on_async(&dialog.element(), "submit", move || dialog.submit());
        dom::on_action(&dialog.element(), move |_, _| dialog.element().close());
        dom::on(&dialog.element(), "beforetoggle", move |_| {
            if dialog.element().open() {
                dialog.forget();
            }
        });
    }
}

pub fn confirm_deletion(name: &str, delete: Vec<String>) {
    let consequence = "The agent can no longer use it, and it is no longer hidden from the agent.";
    confirm(
        &format!("Delete {name}?"),
        consequence,
        "Delete",
        format!("Deleted {name}."),
        Edit { delete, ..Edit::default() },
    );
}

pub fn confirm_starting_over() {
    let consequence =
        "The unreadable record is kept aside. Your secrets are not hidden from the agent until you enter them again.";
    let edit = Edit { start_over: true, ..Edit::default() };
    confirm("Start with no secrets?", consequence, "Start over", "You can add secrets again.".into(), edit);
}

fn confirm(question: &str, consequence: &str, answer: &str, news: String, edit: Edit) {
    dom::set_text(&by_id("confirm-text"), consequence);
    dom::set_text(&by_id("confirm-yes"), answer);
    CONFIRM.open(question, news, move || Ok(edit.clone()));
}

#[derive(Clone, Copy)]
pub struct Dialog(&'static str);

impl Dialog {
    pub fn open(self, title: &str, news: String, read: impl Fn() -> Result<Edit, Complaint> + 'static) {
        OPEN.set(Some(Rc::new(Purpose { read: Box::new(read), news })));
        dom::set_text(&find(&self.element(), "h2"), title);
        announce("");
        self.element().show_modal().expect("the dialog is in the page");
    }

    pub fn field(self, name: &str) -> HtmlElement {
        find(&self.element(), &format!("[name={name}]"))
    }

    async fn submit(self) {
        let Some(purpose) = OPEN.with_borrow(Clone::clone) else { return };
        self.show_error("");
        match (purpose.read)() {
            Err(Complaint { field, text }) => {
                self.show_error(&text);
                dom::set_attribute(&self.field(field), "aria-invalid", "true");
                dom::focus(&self.field(field));
            }
            Ok(edit) => match apply(&edit).await {
                Err(error) => self.show_error(&error),
                Ok(()) => self.finish(&purpose.news),
            },
        }
    }

    fn finish(self, news: &str) {
        self.element().close();
        announce(news);
        // The row whose button opened the dialog has been replaced.
        if document()
            .active_element()
            .is_none_or(|focused| focused == *body() || self.element().contains(Some(&focused)))
        {
            dom::focus(&by_id("add-secret"));
        }
    }

    /// No value stays in the page once its dialog has closed.
    fn forget(self) {
        OPEN.take();
        self.show_error("");
        find(&self.element(), "form").unchecked_into::<HtmlFormElement>().reset();
    }

    fn show_error(self, text: &str) {
        if let Ok(Some(field)) = self.element().query_selector("[aria-invalid]") {
            field.remove_attribute("aria-invalid").ok();
        }
        dom::set_text(&find(&self.element(), "[role=alert]"), text);
    }

    fn element(self) -> HtmlDialogElement {
        by_id(self.0).unchecked_into()
    }
}
