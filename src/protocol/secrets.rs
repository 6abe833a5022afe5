//! The leader's port for secrets, and the options page's.

use serde::{Deserialize, Serialize};

use crate::secrets::{Draft, Lifetime, Owner};

/// Carries `{id, type, …}` and `{id, response}`.
pub const PORT: &str = "secrets.crud";

/// Carries one [`Edit`] and its [`Overview`]. Values only ever travel towards the worker.
pub const OPTIONS_PORT: &str = "secrets.options";
pub const OPTIONS_PAGE: &str = "/options.html";

/// Takes effect whole or not at all. The default changes nothing.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    /// Names to delete before `save` is applied.
    pub delete: Vec<String>,
    pub save: Vec<Draft>,
    /// Puts a vault that cannot be opened aside, and starts an empty one.
    pub start_over: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// Sorted by name.
    pub secrets: Vec<Listing>,
    /// Why the edit was not made.
    pub error: Option<String>,
    /// Why the vault cannot be opened.
    pub fault: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    pub name: String,
    pub domains: Vec<String>,
    pub owner: Owner,
    pub lifetime: Lifetime,
    pub in_pages: bool,
    pub is_scrubbed: bool,
    /// The value of an S3 profile's region, endpoint or path style.
    pub setting: Option<String>,
}
