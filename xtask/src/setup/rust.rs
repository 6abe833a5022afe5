//! A Rust toolchain that can build for wasm, with its lints.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{install_from_conda_forge, tool_dir};
use crate::shell::{self, Execute};

pub const WASM: &str = "wasm32-unknown-unknown";

/// `cargo` or `rustc` of a toolchain that has the wasm target.
pub fn for_wasm(program: &str) -> Result<Command> {
    let library = shell::command("rustc").args(["--print", "target-libdir", "--target", WASM]).read()?;
    if Path::new(&library).is_dir() {
        return Ok(shell::command(program));
    }
    let fallback = tool_dir("rust");
    if !fallback.join("lib/rustlib").join(WASM).is_dir() {
        if shell::command("rustup").args(["target", "add", WASM]).run().is_ok() {
            return Ok(shell::command(program));
        }
        ensure!(
            shell::is_on_path("micromamba"),
            "Rust's {WASM} target is missing, and rustup could not add it. \
             Install it the way you installed Rust, or put micromamba on PATH."
        );
        install_from_conda_forge(&fallback, &["rust=1.96", &format!("rust-std-{WASM}=1.96")])?;
    }
    shell::command_in(&fallback.join("bin"), program)
}

pub fn ensure_lints() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if shell::command("cargo").args([subcommand, "--version"]).read().is_err() {
            let added = shell::command("rustup").args(["component", "add", component]).run();
            added.with_context(|| format!("{component} is missing. Install it the way you installed Rust."))?;
        }
    }
    Ok(())
}
