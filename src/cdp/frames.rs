//! The frames and script contexts of one attachment, kept from its events.
//!
//! A cross-site frame runs in another process, behind a child session. The app knows one session per tab, so
//! its contexts get ids of ours. A context that is not in this table does not exist for the agent.

use super::guard::Access;

/// Ids of ours have this bit, which Chrome's small counters never reach.
const REMAPPED: u32 = 1 << 30;

/// Chrome's session for an out-of-process frame; `None` is the tab's own.
pub type Child = Option<String>;

#[derive(Clone, Debug, Default)]
pub struct Frames {
    frames: Vec<Frame>,
    contexts: Vec<Context>,
    children: Vec<String>,
    /// Child sessions whose frames are still being read.
    pub unsettled: u32,
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub id: String,
    pub child: Child,
    pub is_top: bool,
    pub host: String,
    pub access: Access,
}

#[derive(Clone, Debug)]
pub struct Context {
    /// Chrome's, which another process may use as well.
    pub number: i32,
    /// Never used again, so a command that names it cannot land in a later document.
    pub unique_id: String,
    pub child: Child,
    pub frame: String,
    pub origin: String,
    /// The page's own world.
    pub is_default: bool,
}

impl Context {
    /// Derived from the context itself, so that it holds across attachments and worker restarts.
    pub fn public_id(&self) -> i32 {
        let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        match self.child {
            None => self.number,
            Some(_) => (self.unique_id.bytes().fold(0x811c_9dc5, fnv) % REMAPPED + REMAPPED) as i32,
        }
    }
}

impl Frames {
    pub fn add_child(&mut self, session: &str) {
        self.children.push(session.into());
    }

    /// The child sessions whose frames are all open to the agent, in the order in which they came.
    pub fn open_children(&self) -> impl Iterator<Item = &str> {
        self.children.iter().map(String::as_str).filter(|&child| {
            let mut own = self.frames.iter().filter(|frame| frame.child.as_deref() == Some(child)).peekable();
            own.peek().is_some() && own.all(|frame| frame.access == Access::Open)
        })
    }

    /// Gives the contexts that went with it.
    pub fn remove_child(&mut self, session: &str) -> Vec<Context> {
        self.children.retain(|child| child != session);
        self.frames.retain(|frame| frame.child.as_deref() != Some(session));
        self.remove_contexts(&|context| context.child.as_deref() == Some(session))
    }

    pub fn set_frame(&mut self, frame: Frame) {
        self.frames.retain(|other| other.id != frame.id && !(frame.is_top && other.is_top));
        if frame.access != Access::Open {
            self.contexts.retain(|context| context.frame != frame.id);
        }
        self.frames.push(frame);
    }

    /// A frame that moves to another process leaves one session while it joins another, in either order.
    pub fn remove_frame(&mut self, child: &Child, id: &str) {
        self.frames.retain(|frame| frame.id != id || frame.child != *child);
    }

    /// A new top document takes the frames of the old one with it.
    pub fn clear_own_frames(&mut self) {
        self.frames.retain(|frame| frame.child.is_some());
    }

    pub fn frame(&self, id: &str) -> Option<&Frame> {
        self.frames.iter().find(|frame| frame.id == id)
    }

    pub fn top(&self) -> Option<&Frame> {
        self.frames.iter().find(|frame| frame.is_top)
    }

    pub fn blocked_frame(&self) -> Option<&Frame> {
        self.frames.iter().find(|frame| frame.access == Access::Blocked)
    }

    /// Gives the id that the agent sees, or `None` if the context is kept from it.
    pub fn add_context(&mut self, context: Context) -> Option<i32> {
        if self.frame(&context.frame).is_some_and(|frame| frame.access != Access::Open) {
            return None;
        }
        let id = context.public_id();
        self.remove_contexts(&|old| {
            old.public_id() == id || (old.is_default && context.is_default && old.frame == context.frame)
        });
        self.contexts.push(context);
        Some(id)
    }

    pub fn remove_contexts(&mut self, is_gone: &dyn Fn(&Context) -> bool) -> Vec<Context> {
        self.contexts.extract_if(.., |context| is_gone(context)).collect()
    }

    pub fn contexts(&self) -> &[Context] {
        &self.contexts
    }

    pub fn by_public_id(&self, id: i32) -> Option<&Context> {
        self.contexts.iter().find(|context| context.public_id() == id)
    }

    pub fn by_unique_id(&self, id: &str) -> Option<&Context> {
        self.contexts.iter().find(|context| context.unique_id == id)
    }

    pub fn by_number(&self, child: &Child, number: i32) -> Option<&Context> {
        self.contexts.iter().find(|context| context.number == number && context.child == *child)
    }

    /// Takes an id as the agent sees it; gives the object's context and Chrome's id, `isolate.context.serial`.
    pub fn by_object_id<'a>(&self, id: &'a str) -> Option<(&Context, &'a str)> {
        let (child, inner) = id.split_once('/').map_or((None, id), |(child, inner)| (Some(child.into()), inner));
        Some((self.by_number(&child, inner.split('.').nth(1)?.parse().ok()?)?, inner))
    }

    pub fn default_context(&self, frame: &str) -> Option<&Context> {
        self.contexts.iter().find(|context| context.is_default && context.frame == frame)
    }
}

pub fn public_object_id(child: &str, inner: &str) -> String {
    format!("{child}/{inner}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn context(child: Option<&str>, frame: &str) -> Context {
        let (child, unique_id) = (child.map(Into::into), format!("unique-{frame}"));
        Context { number: 1, unique_id, child, frame: frame.into(), origin: String::new(), is_default: true }
    }

    #[test]
    fn contexts_of_two_processes_with_one_number_stay_apart() {
        let mut frames = Frames::default();
        let top = frames.add_context(context(None, "top")).unwrap();
        let inner = frames.add_context(context(Some("S"), "inner")).unwrap();
        assert_eq!([top, inner].map(|id| frames.by_public_id(id).unwrap().frame.clone()), ["top", "inner"]);
        let owner = |id: &str| frames.by_object_id(id).map(|(context, inner)| format!("{} {inner}", context.frame));
        assert_eq!(owner("-5.1.9").as_deref(), Some("top -5.1.9"));
        assert_eq!(owner(&public_object_id("S", "7.1.9")).as_deref(), Some("inner 7.1.9"));
        assert_eq!((owner("-5.2.9"), owner("junk")), (None, None));
        assert_eq!(frames.remove_child("S").len(), 1);
        assert!(frames.by_public_id(inner).is_none());
    }

    #[test]
    fn a_protected_frame_has_no_contexts() {
        let mut frames = Frames::default();
        frames.add_context(context(None, "ours"));
        let access = Access::Protected;
        frames.set_frame(Frame { id: "ours".into(), child: None, is_top: false, host: String::new(), access });
        assert_eq!((frames.contexts().len(), frames.add_context(context(None, "ours"))), (0, None));
    }
}
