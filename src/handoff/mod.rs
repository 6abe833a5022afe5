//! What web pages offer the agent: tasks and skills in `Link` headers, and files that describe a site.

pub mod discovery;
pub mod link;
pub mod outbox;
#[cfg(test)]
mod tests;

use sha2::{Digest, Sha256};

use crate::address::Address;
use crate::http::hex;
use link::Link;
use outbox::Envelope;

const HANDOFF: &str = "https://www.sliccy.ai/rel/handoff";
const UPSKILL: &str = "https://www.sliccy.ai/rel/upskill";
const NOTICE_CHARACTERS: usize = 150;

#[derive(Debug, PartialEq)]
pub struct Handoff {
    verb: Verb,
    target: String,
    instruction: Option<String>,
    branch: Option<String>,
    path: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verb {
    Handoff,
    Upskill,
}

impl Handoff {
    /// The first offer among a page's links.
    pub fn find(links: &[Link], page: &Address) -> Option<Self> {
        let link = links.iter().find(|link| link.has_relation(HANDOFF) || link.has_relation(UPSKILL))?;
        let verb = if link.has_relation(HANDOFF) { Verb::Handoff } else { Verb::Upskill };
        let of_skill = |name| link.parameter(name).filter(|_| verb == Verb::Upskill);
        Some(Self {
            verb,
            target: link.target(page),
            instruction: link.parameter("title").filter(|title| !title.is_empty()),
            branch: of_skill("branch").filter(|branch| is_branch(branch)),
            path: of_skill("path").and_then(|path| skill_folder(&path).map(Into::into)),
        })
    }

    /// The same for the same offer, on whichever page it is made.
    pub fn identity(&self) -> String {
        let mut digest = Sha256::new();
        for (name, value) in self.fields() {
            // No text holds this byte, so fields cannot run into each other.
            digest.update([name.as_bytes(), value.unwrap_or_default().as_bytes(), &[0xff]].concat());
        }
        hex(&digest.finalize())
    }

    pub fn envelope(&self, page: &Address, tab_title: Option<&str>) -> Envelope {
        let fields = [&self.fields()[..], &[("url", Some(&page.href)), ("title", tab_title)]].concat();
        Envelope::new(self.identity(), page, &self.target, &fields)
    }

    /// A notification's title and text. Only the text holds the page's own words.
    pub fn notice(&self, page: &Address) -> (String, String) {
        let (title, text) = match (self.verb, &self.path) {
            (Verb::Handoff, _) => ("Task from ", self.instruction.clone().unwrap_or_else(|| self.target.clone())),
            (Verb::Upskill, Some(path)) => ("Skill from ", [path, " in ", &self.target].concat()),
            (Verb::Upskill, None) => ("Skill from ", self.target.clone()),
        };
        ([title, &page.origin].concat(), one_short_line(&text))
    }

    fn fields(&self) -> [(&'static str, Option<&str>); 5] {
        [
            ("verb", Some(if self.verb == Verb::Handoff { "handoff" } else { "upskill" })),
            ("target", Some(&self.target)),
            ("instruction", self.instruction.as_deref()),
            ("branch", self.branch.as_deref()),
            ("path", self.path.as_deref()),
        ]
    }
}

/// The page at `url`, without the password that the user may have typed into the address bar.
pub fn visited(url: &str) -> Option<Address> {
    let address = Address::parse(url).filter(Address::is_web)?;
    if address.user.is_empty() && address.password.is_empty() {
        return Some(address);
    }
    let (_credentials, rest) = address.href.split_once('@')?;
    Address::parse(&[&address.scheme, "://", rest].concat())
}

fn is_branch(name: &str) -> bool {
    is_shell_safe(name, 250) && !name.ends_with('/') && !name.ends_with(".lock")
}

fn skill_folder(path: &str) -> Option<&str> {
    let path = path.trim_end_matches('/');
    let (parent, last) = path.rsplit_once('/').unwrap_or(("", path));
    let folder = if last.eq_ignore_ascii_case("SKILL.md") { parent } else { path };
    is_shell_safe(folder, 1024).then_some(folder)
}

/// The app puts a branch and a path into a shell command unchecked.
fn is_shell_safe(word: &str, longest: usize) -> bool {
    (1..=longest).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._/-".contains(&byte))
        && !word.starts_with(['-', '/'])
        && !word.contains("..")
}

/// Line breaks and direction marks would let a page dress its words up as ours.
fn one_short_line(text: &str) -> String {
    let is_layout = |c: char| {
        c.is_control()
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut line: String = text.chars().take(NOTICE_CHARACTERS).map(|c| if is_layout(c) { ' ' } else { c }).collect();
    if text.chars().nth(NOTICE_CHARACTERS).is_some() {
        line.pop();
        line.push('…');
    }
    line
}
