//! What the options page's forms mean: typed text becomes an edit of the vault, or a complaint about one field.

use super::env::trim;
use super::{Draft, Owner, domain, s3};
use crate::address::Address;
use crate::protocol::secrets::{Edit, Listing};

#[derive(Debug, PartialEq)]
pub struct Complaint {
    pub field: &'static str,
    pub text: String,
}

/// A filled-in form.
pub struct Form<'a> {
    /// What was typed in the field of that name. A ticked box reads `true`.
    pub field: &'a dyn Fn(&str) -> String,
    /// If not, a blank value keeps the present one.
    pub is_new: bool,
    pub existing: &'a [Listing],
}

impl Form<'_> {
    pub fn secret(&self) -> Result<Edit, Complaint> {
        let name = self.required("name")?;
        if self.is_new && self.existing.iter().any(|secret| secret.name == name) {
            return complain("name", "There is a secret of this name already. Edit that one instead.");
        }
        let value = if self.is_new { Some(self.required("value")?) } else { self.optional("value") };
        let domains = domain::parse_list(&(self.field)("domains")).or_else(|text| complain("domains", &text))?;
        Ok(Edit { save: vec![Draft { name, value, domains, in_pages: self.in_pages() }], ..Edit::default() })
    }

    /// Saves the whole profile as the user's, and removes whatever else it held.
    pub fn profile(&self) -> Result<Edit, Complaint> {
        let name = self.required("name")?;
        if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte)) {
            return complain("name", "Use letters, digits, “.”, “_” and “-” only.");
        }
        let old = Profile { name: &name, secrets: self.existing };
        if self.is_new && old.members().next().is_some() {
            return complain("name", "There is a profile of this name already. Edit that one instead.");
        }
        let endpoint = self.endpoint()?;
        let domains = match old.field(s3::ACCESS_KEY_ID) {
            Some(key) if old.is_users() && old.setting(s3::ENDPOINT) == endpoint.as_deref() => key.domains.clone(),
            _ => s3::default_domains(endpoint.as_deref()),
        };

        let mut save = Vec::new();
        for field in s3::FIELDS {
            let can_keep = old.can_keep(field);
            let (value, keeps) = match field {
                s3::ACCESS_KEY_ID | s3::SECRET_ACCESS_KEY if !can_keep => (Some(self.required(field)?), false),
                s3::ACCESS_KEY_ID | s3::SECRET_ACCESS_KEY => (self.optional(field), true),
                // A token belongs to its keys.
                s3::SESSION_TOKEN => (self.optional(field), can_keep && self.optional(s3::ACCESS_KEY_ID).is_none()),
                s3::ENDPOINT => (endpoint.clone(), false),
                _ => (self.optional(field), false),
            };
            if value.is_some() || keeps {
                let name = s3::name(&name, field);
                save.push(Draft { name, value, domains: domains.clone(), in_pages: self.in_pages() });
            }
        }
        let unsaved = old.names().filter(|name| save.iter().all(|draft| draft.name != *name));
        Ok(Edit { delete: unsaved.collect(), save, ..Edit::default() })
    }

    fn endpoint(&self) -> Result<Option<String>, Complaint> {
        let Some(typed) = self.optional(s3::ENDPOINT) else { return Ok(None) };
        match Address::parse(&if typed.contains("://") { typed } else { format!("https://{typed}") }) {
            Some(address) if address.is_confidential() => Ok(Some(address.origin)),
            _ => complain(s3::ENDPOINT, "The endpoint must use HTTPS, unless it is on this computer."),
        }
    }

    fn in_pages(&self) -> bool {
        self.optional("in_pages").is_some()
    }

    fn optional(&self, field: &str) -> Option<String> {
        Some(trim(&(self.field)(field)).to_owned()).filter(|text| !text.is_empty())
    }

    fn required(&self, field: &'static str) -> Result<String, Complaint> {
        self.optional(field).map_or_else(|| complain(field, &format!("Fill in the {}.", field.replace('_', " "))), Ok)
    }
}

/// Saves a file's secrets. A token belongs to its keys, so new keys that come without one remove the old.
pub fn import(save: Vec<Draft>, existing: &[Listing]) -> Edit {
    let has = |name: &str| save.iter().any(|draft| draft.name == name);
    let is_stale = |secret: &&Listing| {
        s3::split(&secret.name).is_some_and(|(profile, field)| {
            field == s3::SESSION_TOKEN && has(&s3::name(profile, s3::ACCESS_KEY_ID)) && !has(&secret.name)
        })
    };
    let delete = existing.iter().filter(is_stale).map(|secret| secret.name.clone()).collect();
    Edit { delete, save, ..Edit::default() }
}

fn complain<T>(field: &'static str, text: &str) -> Result<T, Complaint> {
    Err(Complaint { field, text: text.into() })
}

/// An S3 profile among all listed secrets.
pub struct Profile<'a> {
    pub name: &'a str,
    pub secrets: &'a [Listing],
}

impl<'a> Profile<'a> {
    /// The name of the profile that a secret is a field of.
    pub fn of(secret: &Listing) -> Option<&str> {
        s3::split(&secret.name).filter(|(_, field)| s3::FIELDS.contains(field)).map(|(profile, _)| profile)
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.members().map(|secret| secret.name.clone())
    }

    /// The secrets that count: in a profile of the user's, only their own.
    pub fn fields(&self) -> impl Iterator<Item = &'a Listing> {
        let is_users = self.is_users();
        self.members().filter(move |secret| !is_users || secret.owner == Owner::User)
    }

    pub fn setting(&self, field: &str) -> Option<&'a str> {
        self.field(field)?.setting.as_deref()
    }

    /// Saving makes a profile the user's, so it cannot go on with keys that the leader supplied.
    pub fn can_keep(&self, field: &str) -> bool {
        self.is_users() && self.field(field).is_some()
    }

    fn is_users(&self) -> bool {
        self.members().any(|secret| secret.owner == Owner::User)
    }

    fn field(&self, field: &str) -> Option<&'a Listing> {
        self.fields().find(|secret| secret.name == s3::name(self.name, field))
    }

    fn members(&self) -> impl Iterator<Item = &'a Listing> {
        self.secrets.iter().filter(|secret| Self::of(secret) == Some(self.name))
    }
}

#[cfg(test)]
mod tests;
