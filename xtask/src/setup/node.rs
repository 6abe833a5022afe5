//! Node.js and the packages of package.json: wasm-opt, the lints and the test libraries.

use std::env::{self, consts};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

use super::{major_version, tool_dir};
use crate::shell::{self, Execute};

/// As in package.json's `engines`.
const MINIMUM: u32 = 26;
const RELEASE: &str = "v26.15.1";

/// A program from one of the packages.
pub fn tool(name: &str) -> Result<Command> {
    command(shell::root().join("node_modules/.bin").join(name))
}

/// A command that finds Node and the packages installed.
pub fn command(program: impl AsRef<Path>) -> Result<Command> {
    let home = tool_dir("node");
    let bin = home.join("bin");
    let version = shell::command_in(&bin, "node")?.arg("--version").read().unwrap_or_default();
    if major_version(&version) < Some(MINIMUM) || !(bin.join("npm").exists() || shell::is_on_path("npm")) {
        let advice = format!("could not install Node.js. Put Node.js {MINIMUM} or later, with npm, on PATH.");
        install_node(&home).context(advice)?;
    }
    install_packages(&bin)?;
    shell::command_in(&bin, program.as_ref())
}

fn install_packages(bin: &Path) -> Result<()> {
    let wanted = fs::read(shell::root().join("package-lock.json"))?;
    let installed = shell::root().join("node_modules/.installed-lock.json");
    if fs::read(&installed).ok().as_ref() != Some(&wanted) {
        eprintln!("Installing the npm packages");
        let options = ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
        shell::command_in(bin, "npm")?.args(options).run()?;
        fs::write(installed, wanted)?;
    }
    Ok(())
}

fn install_node(home: &Path) -> Result<()> {
    if shell::is_on_path("micromamba") {
        eprintln!("Installing Node.js from conda-forge");
        let options = ["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"];
        return shell::command("micromamba").args(options).arg(home).arg(format!("nodejs={MINIMUM}")).run();
    }
    let platform = match (consts::OS, consts::ARCH) {
        ("linux", "x86_64") => "linux-x64",
        ("linux", "aarch64") => "linux-arm64",
        ("macos", "x86_64") => "darwin-x64",
        ("macos", "aarch64") => "darwin-arm64",
        (os, arch) => bail!("there is no download for {os} on {arch}"),
    };
    let site = env::var("NODEJS_ORG_MIRROR").unwrap_or("https://nodejs.org/dist".into());
    let download = |file: &str| {
        let mut curl = shell::command("curl");
        curl.args(["--fail", "--location", "--silent", "--show-error", &format!("{site}/{RELEASE}/{file}")]);
        curl
    };
    eprintln!("Downloading Node.js {RELEASE}");
    shell::make_empty_dir(home)?;
    let name = format!("node-{RELEASE}-{platform}.tar.gz");
    let archive = home.join(&name);
    download(&name).arg("--output").arg(&archive).run()?;
    let digest: String = Sha256::digest(fs::read(&archive)?).iter().map(|byte| format!("{byte:02x}")).collect();
    ensure!(download("SHASUMS256.txt").read()?.contains(&format!("{digest}  {name}")), "{name} arrived damaged");
    shell::command("tar").arg("-xzf").arg(&archive).arg("--strip-components=1").current_dir(home).run()?;
    Ok(fs::remove_file(archive)?)
}
