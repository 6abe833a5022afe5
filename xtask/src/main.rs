//! The project's commands. Each does its own set-up, so a machine needs only Rust.

mod build;
mod check;
mod package;
mod run;
mod setup;
mod shell;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::build::Recipe;
use crate::shell::Execute;

xflags::xflags! {
    /// Builds, runs, tests and packages slicc-bridge.
    cmd xtask {
        /// Open a browser with the extension. Without a display, run a short demonstration.
        cmd run {
            /// Use the local leader, which needs no account and no network.
            optional --local
            /// The origin of a self-hosted SLICC.
            optional --leader url: String
            /// Skip optimisation.
            optional --quick
        }
        /// Run the lints, the native tests and the browser tests.
        cmd test {
            /// Skip the lints, and run only tests with this in their name or file name.
            optional filter: String
            /// Skip optimisation.
            optional --quick
        }
        /// Write the unpacked extension to dist/extension.
        cmd build {
            /// The origin of a self-hosted SLICC.
            optional --leader url: String
            /// Skip optimisation.
            optional --quick
        }
        /// Write dist/slicc-bridge-VERSION.zip.
        cmd package {
            /// Leave out the manifest's key, as the Chrome Web Store asks.
            optional --store
        }
        /// Time the release build beside Chrome's own messaging cost.
        cmd bench {
            /// Time this unpacked extension too.
            repeated --against dir: PathBuf
            /// Workloads or groups of them, separated by commas.
            optional --only names: String
            /// How many times to start each extension.
            optional --rounds count: u32
        }
        /// Run mixed work under upsets for a long time.
        cmd soak {
            optional --minutes count: u32
            optional --seed number: u32
        }
        /// Format the Rust and JavaScript sources.
        cmd format {}
    }
}

fn main() -> ExitCode {
    let outcome = perform(Xtask::from_env_or_exit().subcommand);
    outcome.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn perform(command: XtaskCmd) -> Result<()> {
    match command {
        XtaskCmd::Run(flags) => run::run(&flags),
        XtaskCmd::Test(flags) => check::test(&flags),
        XtaskCmd::Build(flags) => Recipe::new(flags.leader.as_deref(), flags.quick)?.write(&build::unpacked()),
        XtaskCmd::Package(flags) => package::package(flags.store),
        XtaskCmd::Bench(flags) => bench(&flags),
        XtaskCmd::Soak(flags) => {
            on_release_build("tests/soak/run.mjs", [option("minutes", flags.minutes), option("seed", flags.seed)])
        }
        XtaskCmd::Format(_) => check::format(),
    }
}

fn bench(flags: &Bench) -> Result<()> {
    let mut options = vec![option("only", flags.only.as_ref()), option("rounds", flags.rounds)];
    for dir in &flags.against {
        anyhow::ensure!(dir.join("manifest.json").is_file(), "{} holds no manifest.json", dir.display());
        options.push(option("against", Some(dir.canonicalize()?.display())));
    }
    on_release_build("tests/bench/run.mjs", options)
}

fn on_release_build(script: &str, options: impl IntoIterator<Item = Option<String>>) -> Result<()> {
    Recipe::default().write(&build::unpacked())?;
    setup::node_with_browser(&build::unpacked())?.arg(script).args(options.into_iter().flatten()).run()
}

fn option(name: &str, value: Option<impl std::fmt::Display>) -> Option<String> {
    value.map(|value| format!("--{name}={value}"))
}
