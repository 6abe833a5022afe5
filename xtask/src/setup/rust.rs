//! The parts of the Rust toolchain that a plain install lacks: the wasm target and the lints.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{self, Execute};

pub const WASM: &str = "wasm32-unknown-unknown";

/// `cargo`, once it has the wasm target.
pub fn cargo_for_wasm() -> Result<Command> {
    let library = shell::command("rustc").args(["--print", "target-libdir", "--target", WASM]).read()?;
    if !Path::new(&library).is_dir() {
        add("target", WASM)?;
    }
    Ok(shell::command("cargo"))
}

pub fn ensure_lints() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if shell::command("cargo").args([subcommand, "--version"]).read().is_err() {
            add("component", component)?;
        }
    }
    Ok(())
}

fn add(kind: &str, name: &str) -> Result<()> {
    let added = shell::command("rustup").args([kind, "add", name]).run();
    added.with_context(|| format!("Rust's {name} {kind} is missing. Install it the way you installed Rust."))
}
