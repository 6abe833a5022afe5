//! A Chrome that is new enough for the extension, and a screen for it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::{major_version, node, tool_dir};
use crate::build;
use crate::shell::{self, Execute};

const USUAL_PLACES: [&str; 6] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/// The browser named by `CHROME`, else an installed one, else one installed now.
pub fn program() -> Result<PathBuf> {
    let manifest = build::source_manifest()?;
    let minimum = manifest["minimum_chrome_version"].as_str().and_then(major_version).unwrap_or_default();
    if let Some(chosen) = env::var_os("CHROME").map(PathBuf::from) {
        check(&chosen, minimum).context("CHROME does not name a usable browser")?;
        return Ok(chosen);
    }
    let note = tool_dir("chrome").join("path.txt");
    let find = || {
        let places = USUAL_PLACES.into_iter().map(String::from).chain(fs::read_to_string(&note));
        places.map(PathBuf::from).find(|program| check(program, minimum).is_ok())
    };
    if let Some(found) = find().or_else(|| apt_install(&["chromium", "fonts-liberation"]).ok().and_then(|()| find())) {
        return Ok(found);
    }
    let advice = format!("Install Chrome or Chromium {minimum} or later, or name one in CHROME.");
    let downloaded = download().with_context(|| format!("could not download a browser. {advice}"))?;
    check(Path::new(&downloaded), minimum).with_context(|| format!("the downloaded browser does not run. {advice}"))?;
    fs::write(note, &downloaded)?;
    Ok(downloaded.into())
}

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Tests of hidden tabs and focus need real windows.
pub fn ensure_screen() -> Result<()> {
    if has_display() || shell::is_on_path("Xvfb") {
        return Ok(());
    }
    apt_install(&["xvfb"]).context("some browser tests need a display. Install Xvfb, or run them on a desktop.")
}

fn check(program: &Path, minimum: u32) -> Result<()> {
    let version = shell::command(program).arg("--version").read()?;
    ensure!(major_version(&version) >= Some(minimum), "{version} is older than Chrome {minimum}");
    Ok(())
}

fn apt_install(packages: &[&str]) -> Result<()> {
    let is_root = shell::command("id").arg("-u").read()? == "0";
    ensure!(is_root && shell::is_on_path("apt-get"), "system packages are installed only as root, with apt-get");
    eprintln!("Installing {} with apt-get", packages.join(" and "));
    // One unreachable source fails the update, though the others may still have the packages.
    shell::command("apt-get").args(["update", "-qq"]).status()?;
    let options = ["install", "-qq", "--yes", "--no-install-recommends"];
    shell::command("apt-get").env("DEBIAN_FRONTEND", "noninteractive").args(options).args(packages).read().map(drop)
}

/// Fetches Chrome for Testing, and gives the path of its program.
fn download() -> Result<String> {
    eprintln!("Downloading Chrome for Testing");
    let options = ["--yes", "@puppeteer/browsers@3", "install", "chrome@stable", "--format={{path}}", "--path"];
    let printed = node::command("npx")?.args(options).arg(tool_dir("chrome")).read()?;
    printed.lines().last().map(String::from).context("no path was printed")
}
