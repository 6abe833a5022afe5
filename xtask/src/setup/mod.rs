//! Finds the tools that a command needs, and installs those that are missing.
//! What needs no root goes under `target/tools`.

pub mod browser;
pub mod node;
pub mod rust;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::shell;

/// `node`, told which browser and which unpacked extension to use.
pub fn node_with_browser(extension: &Path) -> Result<Command> {
    let mut node = node::command("node")?;
    node.env("CHROME", browser::program()?).env("EXTENSION_DIR", extension);
    Ok(node)
}

fn tool_dir(name: &str) -> PathBuf {
    shell::target_dir().join("tools").join(name)
}

/// The first number in a program's `--version`.
fn major_version(version: &str) -> Option<u32> {
    version.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

#[test]
fn versions_are_read_as_programs_print_them() {
    assert_eq!(major_version("v26.15.1"), Some(26));
    assert_eq!(major_version("Chromium 156.0.8078.73 built on Debian GNU/Linux 12"), Some(156));
    assert_eq!(major_version("Google Chrome for Testing 141.0.7390.54"), Some(141));
    assert_eq!(major_version("requires the chromium snap to be installed"), None);
}
