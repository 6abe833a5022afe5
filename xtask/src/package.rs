//! Zips the release build. The same sources and Rust version always give the same bytes.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::build::{self, Recipe, VERSION};
use crate::shell;

pub fn package(for_store: bool) -> Result<()> {
    Recipe::default().write(&build::unpacked())?;
    let bytes = archive(&build::unpacked(), for_store)?;
    let suffix = if for_store { "-store" } else { "" };
    let file = shell::root().join(format!("dist/slicc-bridge-{VERSION}{suffix}.zip"));
    fs::write(&file, &bytes)?;
    eprintln!("Packaged {} ({} KB)", file.display(), bytes.len() / 1000);
    Ok(())
}

fn archive(dir: &Path, for_store: bool) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_level(Some(9))
        .last_modified_time(DateTime::default())
        .unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in shell::files_in(dir)? {
        let name = file.to_string_lossy();
        if name.ends_with(".d.ts") {
            continue;
        }
        let bytes = fs::read(dir.join(&file))?;
        zip.start_file_from_path(&file, options)?;
        zip.write_all(&if for_store && name == "manifest.json" { without_key(&bytes)? } else { bytes })?;
    }
    Ok(zip.finish()?.into_inner())
}

fn without_key(manifest: &[u8]) -> Result<Vec<u8>> {
    let mut fields: serde_json::Map<String, Value> = serde_json::from_slice(manifest)?;
    fields.shift_remove("key");
    Ok(serde_json::to_vec_pretty(&fields)?)
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;
    use std::time::SystemTime;

    use super::*;

    fn folder(name: &str, files: &[&str], modified: SystemTime) -> PathBuf {
        let dir = shell::target_dir().join("tmp").join(name);
        shell::make_empty_dir(&dir).unwrap();
        for file in files {
            let mut file = fs::File::create(dir.join(file)).unwrap();
            file.write_all(br#"{"name": "x", "key": "k"}"#).unwrap();
            file.set_modified(modified).unwrap();
        }
        dir
    }

    #[test]
    fn order_age_and_stray_files_change_nothing() {
        let clean = folder("clean", &["a.js", "manifest.json"], SystemTime::UNIX_EPOCH);
        let used = folder("used", &["manifest.json", ".DS_Store", "a.d.ts", "a.js"], SystemTime::now());
        assert_eq!(archive(&clean, false).unwrap(), archive(&used, false).unwrap());
    }

    #[test]
    fn only_the_store_package_lacks_the_key() {
        let dir = folder("store", &["manifest.json"], SystemTime::now());
        let manifest = |for_store| -> Value {
            let mut zip = zip::ZipArchive::new(Cursor::new(archive(&dir, for_store).unwrap())).unwrap();
            serde_json::from_reader(zip.by_name("manifest.json").unwrap()).unwrap()
        };
        assert_eq!(manifest(false), serde_json::json!({"name": "x", "key": "k"}));
        assert_eq!(manifest(true), serde_json::json!({"name": "x"}));
    }
}
