//! Lints and tests, the quickest first.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::Test;
use crate::build::{self, Recipe};
use crate::setup::rust::{self, WASM};
use crate::setup::{self, browser, node};
use crate::shell::{self, Execute};

const JAVASCRIPT: [&str; 3] = ["*.js", "extension/**/*.js", "tests/**/*.{js,mjs}"];

pub fn test(flags: &Test) -> Result<()> {
    let filter = flags.filter.as_deref();
    if filter.is_none() {
        lint()?;
    }
    shell::command("cargo").args(["test", "--workspace", "--locked", "--quiet"]).args(filter).run()?;
    Recipe::new(None, flags.quick)?.write(&build::unpacked())?;
    if filter.is_none() {
        // It reads the type declarations that the build writes.
        node::tool("tsc")?.run()?;
    }
    browser_tests(filter)
}

pub fn format() -> Result<()> {
    rust::ensure_lints()?;
    shell::command("cargo").args(["fmt", "--all"]).run()?;
    node::tool("prettier")?.args(["--log-level=warn", "--write"]).args(JAVASCRIPT).run()
}

fn lint() -> Result<()> {
    rust::ensure_lints()?;
    let advice = "some files are not formatted. `cargo xtask format` mends that.";
    let rustfmt = shell::command("cargo").args(["fmt", "--all", "--check"]).run();
    rustfmt
        .and(node::tool("prettier")?.arg("--check").args(JAVASCRIPT).run())
        .map_err(|error| error.context(advice))?;
    node::tool("eslint")?.arg("--max-warnings=0").run()?;
    let strictly = ["--locked", "--", "--deny", "warnings"];
    shell::command("cargo").args(["clippy", "--workspace", "--all-targets"]).args(strictly).run()?;
    rust::cargo_for_wasm()?.args(["clippy", "--package", "slicc-bridge", "--target", WASM]).args(strictly).run()
}

/// The filter picks files by name or, if it fits none, tests by name.
fn browser_tests(filter: Option<&str>) -> Result<()> {
    browser::ensure_screen()?;
    let dir = Path::new("tests/browser");
    let named = |part: &str| -> Result<Vec<PathBuf>> {
        let fits = |name: &str| name.strip_suffix(".test.mjs").is_some_and(|subject| subject.contains(part));
        let files = shell::files_in(&shell::root().join(dir))?;
        Ok(files.iter().filter(|file| fits(&file.to_string_lossy())).map(|file| dir.join(file)).collect())
    };
    let mut node = setup::node_with_browser(&build::unpacked())?;
    // Browsers that run side by side take each other's focus and time.
    node.args(["--test", "--test-concurrency=1", "--test-reporter=spec"]);
    let filter = filter.unwrap_or_default();
    match named(filter)? {
        files if files.is_empty() => node.arg(format!("--test-name-pattern={filter}")).args(named("")?).run(),
        files => node.args(files).run(),
    }
}
