use std::fmt;

use super::sessions::{DEADLINE_MS, Dialog};

/// Why a command has no result. The text is for the agent, so it says what to do next.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// The app attaches again when it reads this one.
    NoSession(String),
    TabClosed,
    Crashed,
    Interrupted,
    Navigated,
    Unresponsive,
    Dialog(Box<Dialog>),
    ForeignFrame,
    /// Chrome's interstitial, where it refuses every debugger call, `detach` included.
    WarningPage,
    /// Chrome's reason for not attaching.
    Forbidden(String),
    Paused,
    Released,
    /// By a guard. Fixed text, so that it can go into the activity log.
    Refused(&'static str),
    /// Chrome's own words, in which the app looks for some phrases.
    Other(String),
}

impl Cause {
    /// What the user's log says, if the cause is a decision of theirs or ours.
    pub fn refusal(&self) -> Option<&'static str> {
        match self {
            Self::Refused(why) => Some(why),
            Self::Paused => Some("browser control is paused"),
            Self::Released => Some("you released the tab"),
            _ => None,
        }
    }
}

impl From<String> for Cause {
    fn from(text: String) -> Self {
        Self::Other(text)
    }
}

impl From<&str> for Cause {
    fn from(text: &str) -> Self {
        Self::Other(text.into())
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoSession(id) => write!(out, "No tab attached for sessionId: {id}. Attach to a target first."),
            Self::TabClosed => out.write_str("Target closed: the tab no longer exists."),
            Self::Crashed => out.write_str("The tab crashed. The next command loads it again."),
            Self::Interrupted => out.write_str(
                "Chrome let go of the tab while the command ran. It may have acted, so it was not repeated.",
            ),
            Self::Navigated => out.write_str(
                "The page navigated or closed before it answered. The command may have acted, so look before you repeat it.",
            ),
            Self::Unresponsive => write!(
                out,
                "The page has not answered in {} s. It is still loading, is busy, or shows a dialog to the user.",
                DEADLINE_MS as u32 / 1000
            ),
            Self::Dialog(dialog) => {
                let Dialog { kind, message, is_agents } = &**dialog;
                let (whom, advice) =
                    if *is_agents { ("you", " Use dialog-accept or dialog-dismiss.") } else { ("the user", "") };
                write!(out, "The page is waiting for {whom} to answer its {kind} dialog: \"{message}\".{advice}")
            }
            Self::ForeignFrame => out.write_str(
                "Another extension, often a password manager, keeps a frame in this page, so Chrome forbids control of it. \
                 Ask the user to turn that extension off for this site.",
            ),
            Self::WarningPage => out.write_str(
                "Chrome shows a warning in this tab, such as for a bad certificate. Only the user can pass it. \
                 Use goto to leave.",
            ),
            Self::Forbidden(reason) => write!(out, "Chrome forbids control of this page: {reason}"),
            Self::Paused => out.write_str(
                "slicc: refused: the user paused browser control. They can press Resume in the SLICC side panel.",
            ),
            Self::Released => out.write_str(
                "slicc: refused: the user released this tab. They can allow it again under Activity in the SLICC side panel.",
            ),
            Self::Refused(why) => write!(out, "slicc: refused: {why}."),
            Self::Other(text) => out.write_str(text),
        }
    }
}
