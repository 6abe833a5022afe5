//! Running other programs, from the root of the checkout.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};

pub fn root() -> PathBuf {
    // Cargo says where the crate is now; the compiled-in path is stale once the checkout has moved.
    let xtask = env::var_os("CARGO_MANIFEST_DIR").map_or(env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    xtask.parent().expect("xtask is inside the checkout").to_owned()
}

pub fn target_dir() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    command
}

/// A command that, like the programs it starts, is looked for in `bin` first.
pub fn command_in(bin: &Path, program: impl AsRef<OsStr>) -> Result<Command> {
    let path = env::var_os("PATH").unwrap_or_default();
    let mut command = command(program);
    command.env("PATH", env::join_paths([bin.to_owned()].into_iter().chain(env::split_paths(&path)))?);
    Ok(command)
}

pub fn is_on_path(program: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|dir| dir.join(program).is_file())
}

pub trait Execute {
    /// Runs to the end with its output shown. Any status but zero is an error.
    fn run(&mut self) -> Result<()>;

    /// Runs to the end, and gives what it printed.
    fn read(&mut self) -> Result<String>;
}

impl Execute for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().with_context(|| format!("could not start `{}`", describe(self)))?;
        ensure!(status.success(), "`{}` failed ({status})", describe(self));
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stdin(Stdio::null()).output();
        let output = output.with_context(|| format!("could not start `{}`", describe(self)))?;
        ensure!(output.status.success(), "`{}` failed: {}", describe(self), String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

fn describe(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}

/// The files below `dir`, relative to it and sorted. Hidden ones, which editors and file managers leave, are left out.
pub fn files_in(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(dir).with_context(|| format!("could not list {}", dir.display()))? {
        let entry = entry?;
        let name = PathBuf::from(entry.file_name());
        if name.to_string_lossy().starts_with('.') {
            continue;
        }
        if entry.path().is_dir() {
            files.extend(files_in(&entry.path())?.iter().map(|file| name.join(file)));
        } else {
            files.push(name);
        }
    }
    files.sort();
    Ok(files)
}

pub fn make_empty_dir(dir: &Path) -> Result<()> {
    match fs::remove_dir_all(dir) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => fs::create_dir_all(dir),
    }
    .with_context(|| format!("could not empty {}", dir.display()))
}
