//! Where the vault is kept.
//!
//! On disk, `storage.local` has the stored secrets as `{version, nonce, sealed}`, and the keystore has the key.
//! In memory, `storage.session` has the whole vault opened, so that a waking worker has nothing to decrypt.

use base64ct::{Base64, Encoding};
use js_sys::JSON;
use slicc_bridge::chrome::js::{Fields, error_text, from_js, object, to_js};
use slicc_bridge::chrome::{call, cipher, keystore, storage};
use slicc_bridge::secrets::Vault;
use wasm_bindgen::JsValue;

/// The same in all three stores.
const KEY: &str = "vault";
const VERSION: i32 = 1;

pub fn cached(session: &JsValue) -> Option<Vault> {
    from_js(session.field(KEY))
}

/// Writes nothing to disk, whatever it finds.
pub async fn open(local: &JsValue) -> Result<Vault, String> {
    let record = local.field(KEY);
    let vault = if record.is_undefined() { Vault::new(cipher::random_uuid()) } else { unseal(&record).await? };
    storage::set_session(KEY, to_js(&vault));
    Ok(vault)
}

/// With `set_aside`, the record first moves to a name of its own, so that it can still be recovered.
pub async fn reopen(set_aside: bool) -> Result<Vault, String> {
    let local = call("storage.local.get", &[KEY.into()]).await?;
    match open(&local).await {
        Err(_) if set_aside => {
            storage::set_local(&format!("{KEY}.unreadable.{}", cipher::random_uuid()), local.field(KEY)).await?;
            call("storage.local.remove", &[KEY.into()]).await?;
            open(&object! {}).await
        }
        outcome => outcome,
    }
}

pub async fn save(before: &Vault, after: &Vault) -> Result<(), String> {
    let stored = after.stored();
    if stored != before.stored() {
        storage::set_local(KEY, seal(&stored).await?).await?;
    }
    storage::set_session(KEY, to_js(after)).await.map(drop)
}

async fn seal(vault: &Vault) -> Result<JsValue, String> {
    let key = match keystore::get(KEY).await? {
        Some(key) => key,
        None => {
            let key = cipher::new_key().await?;
            keystore::add(KEY, &key).await?;
            key
        }
    };
    let json = String::from(JSON::stringify(&to_js(vault)).map_err(error_text)?);
    let (nonce, sealed) = cipher::seal(&key, json.as_bytes()).await?;
    Ok(object! { "version": VERSION, "nonce": Base64::encode_string(&nonce), "sealed": Base64::encode_string(&sealed) })
}

async fn unseal(record: &JsValue) -> Result<Vault, String> {
    if record.integer("version").is_some_and(|version| version > VERSION) {
        return Err("a newer version of the extension saved them".into());
    }
    let key = keystore::get(KEY).await?.ok_or("their key is missing from this browser profile")?;
    let vault = async {
        let bytes = |field| Base64::decode_vec(&record.text(field)?).ok();
        let json = cipher::open(&key, &bytes("nonce")?, &bytes("sealed")?).await?;
        from_js(JSON::parse(str::from_utf8(&json).ok()?).ok()?)
    };
    Ok(vault.await.ok_or("they are damaged, or belong to another key")?)
}
