//! Chooses a leader, builds for it, and hands over to tests/leader/run.mjs, which starts the browser.

use std::env;
use std::net::TcpListener;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::Run;
use crate::build::{self, Recipe};
use crate::setup::{self, browser};
use crate::shell::{self, Execute};

/// The kept profile restores the leader tab, so the local leader stays on one port while that is free.
const LOCAL_PORT: u16 = 8790;
const SCRIPT: &str = "tests/leader/run.mjs";

pub fn run(flags: &Run) -> Result<()> {
    ensure!(!(flags.local && flags.leader.is_some()), "--local and --leader exclude each other");
    let recipe = Recipe::new(flags.leader.as_deref(), flags.quick)?;
    if !browser::has_display() {
        eprintln!("There is no display, so this is a headless demonstration with the local leader.");
        return run_local(flags, "--screenshots", shell::root().join("dist/demo"));
    }
    if !flags.local {
        let manifest = recipe.manifest()?;
        let pattern =
            manifest["externally_connectable"]["matches"][0].as_str().context("the manifest has no leader")?;
        let leader = pattern.trim_end_matches('*');
        if is_reachable(leader) {
            recipe.write(&build::unpacked())?;
            let mut node = setup::node_with_browser(&build::unpacked())?;
            return node.args([SCRIPT, "--profile"]).arg(data_dir()?.join("profile")).run();
        }
        eprintln!("{leader} cannot be reached, so the local leader stands in. It is no agent.");
    }
    run_local(flags, "--profile", data_dir()?.join("local-profile"))
}

fn run_local(flags: &Run, option: &str, dir: PathBuf) -> Result<()> {
    let bind = |port| TcpListener::bind(("127.0.0.1", port));
    let reserved = bind(LOCAL_PORT).or_else(|_| bind(0))?;
    let port = reserved.local_addr()?.port().to_string();
    // Not in dist/extension, which the user's own Chrome may have loaded.
    let extension = shell::root().join("dist/local-extension");
    Recipe::new(Some(&format!("http://localhost:{port}")), flags.quick)?.write(&extension)?;
    let mut node = setup::node_with_browser(&extension)?;
    drop(reserved);
    node.args([SCRIPT, "--port", &port, option]).arg(dir).run()
}

/// Asks curl, which knows the user's proxy. Without curl, the browser finds out.
fn is_reachable(url: &str) -> bool {
    !shell::is_on_path("curl") || shell::command("curl").args(["--head", "--max-time", "10", url]).read().is_ok()
}

/// Profiles hold the user's logins and secrets, so they live where no `cargo clean` or `git clean` reaches.
fn data_dir() -> Result<PathBuf> {
    let usual = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    let chosen = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|dir| dir.is_absolute());
    let base = chosen.or_else(|| Some(env::home_dir()?.join(usual))).context("there is no home folder")?;
    Ok(base.join("slicc-bridge"))
}
