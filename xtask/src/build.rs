//! Makes the unpacked extension with cargo, wasm-bindgen, wasm-opt and esbuild.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use sha2::{Digest, Sha256};
use url::Url;
use wasm_bindgen_cli_support::Bindgen;

use crate::setup::node;
use crate::setup::rust::{self, WASM};
use crate::shell::{self, Execute};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
const MODULES: [&str; 2] = ["worker", "pages"];
/// Functions stay as small as .cargo/config.toml has made them. The second round takes off another half a kilobyte.
const WASM_OPT: &str = "--low-memory-unused --zero-filled-memory --one-caller-inline-max-function-size 200 \
    --flatten --rereloop -Oz -Oz --flatten --rereloop -Oz -Oz --const-hoisting --strip-debug --strip-producers";

pub fn unpacked() -> PathBuf {
    shell::root().join("dist/extension")
}

/// The default is the release build for hosted SLICC.
#[derive(Default)]
pub struct Recipe {
    leader: Option<String>,
    quick: bool,
}

impl Recipe {
    pub fn new(leader: Option<&str>, quick: bool) -> Result<Self> {
        Ok(Self { leader: leader.map(leader_origin).transpose()?, quick })
    }

    pub fn write(&self, out: &Path) -> Result<()> {
        let compiled = self.compile()?;
        shell::make_empty_dir(out)?;
        for module in MODULES {
            self.bind(module, &compiled, &out.join("wasm"))?;
            if !self.quick {
                optimise(&out.join(format!("wasm/{module}_bg.wasm")))?;
            }
        }
        copy_tree(&shell::root().join("extension"), out)?;
        bundle_worker(out)?;
        fs::copy(shell::root().join("LICENSE"), out.join("LICENSE"))?;
        fs::write(out.join("manifest.json"), format!("{:#}\n", self.manifest()?))?;
        let worker_kb = fs::metadata(out.join("wasm/worker_bg.wasm"))?.len() / 1000;
        eprintln!("Built {} (worker wasm: {worker_kb} KB)", out.display());
        Ok(())
    }

    /// The manifest's first connectable origin is the default leader.
    pub fn manifest(&self) -> Result<Value> {
        let mut manifest = source_manifest()?;
        manifest["version"] = VERSION.into();
        if let Some(origin) = &self.leader {
            manifest["externally_connectable"]["matches"][0] = format!("{origin}/*").into();
        }
        Ok(manifest)
    }

    /// Gives the folder that holds the compiled modules.
    fn compile(&self) -> Result<PathBuf> {
        let profile = if self.quick { "quick" } else { "release" };
        let mut cargo = rust::cargo_for_wasm()?;
        cargo.args(["build", "--package", "slicc-bridge", "--bins", "--target", WASM, "--profile", profile]);
        cargo.arg("--target-dir").arg(shell::target_dir());
        if !self.quick {
            // Flags in the environment would replace ours.
            cargo.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
            cargo.args(["--locked", "--config", &format!("target.{WASM}.rustflags={}", Value::from(path_remaps()?))]);
        }
        cargo.run()?;
        Ok(shell::target_dir().join(WASM).join(profile))
    }

    fn bind(&self, module: &str, compiled: &Path, out: &Path) -> Result<()> {
        Bindgen::new()
            .input_path(compiled.join(format!("{module}.wasm")))
            .web(true)?
            .typescript(true)
            .omit_default_module_path(module == "worker")
            // The loader replaces the worker's instance after a panic.
            .reset_state_function(module == "worker")
            .remove_name_section(!self.quick)
            .remove_producers_section(true)
            .generate(out)
    }
}

pub fn source_manifest() -> Result<Value> {
    let text = fs::read_to_string(shell::root().join("manifest.json"))?;
    serde_json::from_str(&text).context("manifest.json is not JSON")
}

fn leader_origin(text: &str) -> Result<String> {
    let advice = || format!("--leader takes an https:// URL, or an http:// one on localhost or 127.0.0.1, not {text}");
    let url = Url::parse(text).with_context(advice)?;
    let host = url.host_str().unwrap_or_default();
    let is_confidential =
        url.scheme() == "https" || url.scheme() == "http" && ["localhost", "127.0.0.1"].contains(&host);
    ensure!(is_confidential && !host.contains('*'), advice());
    ensure!(url.path() == "/", "SLICC must be served at the root of its origin, not at {}", url.path());
    Ok(url.origin().ascii_serialization())
}

/// Panic messages hold source paths. These flags make them the same on every machine.
fn path_remaps() -> Result<Vec<String>> {
    let remap = |from: &Path, to: &str| format!("--remap-path-prefix={}={to}", from.display());
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let registries = fs::read_dir(cargo_home.unwrap_or_default().join("registry/src")).into_iter().flatten().flatten();
    let mut flags: Vec<_> = registries.map(|registry| remap(&registry.path(), "crates")).collect();
    flags.sort();

    // With rust-src installed, the standard library's paths point into the toolchain.
    let sysroot = PathBuf::from(shell::command("rustc").args(["--print", "sysroot"]).read()?);
    let version = shell::command("rustc").arg("-vV").read()?;
    let commit = version.lines().find_map(|line| line.strip_prefix("commit-hash: ")).unwrap_or_default();
    flags.push(remap(&sysroot.join("lib/rustlib/src/rust"), &format!("/rustc/{commit}")));
    Ok(flags)
}

/// wasm-opt is the slowest step of a rebuild, so its last result is kept beside a digest of what went in.
fn optimise(module: &Path) -> Result<()> {
    let kept = shell::target_dir().join("wasm-opt").join(module.file_name().expect("a module is a file"));
    let stamp = kept.with_extension("sha256");
    let tool_versions = fs::read(shell::root().join("package-lock.json"))?;
    let input = Sha256::digest([fs::read(module)?, tool_versions, WASM_OPT.into()].concat()).to_vec();
    if fs::read(&stamp).ok().as_ref() != Some(&input) {
        node::tool("wasm-opt")?.args(WASM_OPT.split_whitespace()).arg(module).arg("--output").arg(module).run()?;
        copy(module, &kept)?;
        fs::write(stamp, input)?;
    }
    copy(&kept, module)
}

/// One classic script wakes about 2 ms sooner than a module and its import.
fn bundle_worker(out: &Path) -> Result<()> {
    let options = ["--bundle", "--format=iife", "--outfile=worker.js", "--allow-overwrite", "--log-level=warning"];
    node::tool("esbuild")?.current_dir(out).args(["worker.js", "--loader:.css=text"]).args(options).run()?;
    Ok(["wasm/worker.js", "launcher.css"].iter().try_for_each(|bundled| fs::remove_file(out.join(bundled)))?)
}

fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    shell::files_in(from)?.iter().try_for_each(|file| copy(&from.join(file), &to.join(file)))
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.parent().expect("a file is in a folder"))?;
    fs::copy(from, to).map(drop).with_context(|| format!("could not copy {}", from.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leader_replaces_hosted_slicc_and_nothing_else() {
        let matches = |leader| Recipe::new(leader, false).unwrap().manifest().unwrap()["externally_connectable"].take();
        let mut expected = matches(None);
        assert_eq!(expected["matches"][0], "https://www.sliccy.ai/*");
        expected["matches"][0] = "https://slicc.example:8443/*".into();
        assert_eq!(matches(Some(" HTTPS://Slicc.Example:8443/?slicc=leader")), expected);
    }

    #[test]
    fn a_leader_is_one_confidential_origin() {
        assert_eq!(leader_origin("http://localhost:8787").unwrap(), "http://localhost:8787");
        for url in
            ["slicc.example", "localhost:8787", "http://slicc.example", "https://*.example", "https://a.example/b"]
        {
            assert!(leader_origin(url).is_err(), "{url}");
        }
    }
}
