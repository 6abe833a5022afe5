use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let profile = if env::args().any(|argument| argument == "--quick") { "quick" } else { "release" };
    let status =
        Command::new("cargo").args(["build", "--target", "wasm32-unknown-unknown", "--profile", profile]).status()?;
    ensure!(status.success(), "cargo failed");
    let out = Path::new("dist/extension");
    fs::create_dir_all(out)?;
    Command::new("cp").args(["-r", "extension/.", "manifest.json", "dist/extension"]).status()?;
    for module in ["worker", "pages"] {
        Bindgen::new()
            .input_path(format!("target/wasm32-unknown-unknown/{profile}/{module}.wasm"))
            .web(true)?
            .typescript(true)
            .omit_default_module_path(false)
            // The loader replaces the worker's instance after a panic.
            .reset_state_function(module == "worker")
            .remove_name_section(profile == "release")
            .remove_producers_section(true)
            .generate(out.join("wasm"))?;
    }
    Ok(())
}
