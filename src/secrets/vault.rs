//! All secrets, and the rules for changing them. What the user entered, only the user can change.
//!
//! The leader may not even delete such a secret: its value would no longer be scrubbed.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Lifetime, Owner, Secret, domain, s3};
use crate::protocol::secrets::{Edit, Listing};

const MAX_NAME_BYTES: usize = 256;
const MAX_VALUE_BYTES: usize = 32 << 10;
/// These two hold for each owner alone, so that the leader cannot crowd the user out.
const MAX_SECRETS: usize = 1000;
const MAX_TOTAL_BYTES: usize = 256 << 10;

/// Its serialized form is a stored format.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Vault {
    /// Random, and known to nobody else. It keys the masks, so it never changes.
    salt: String,
    /// In the order added. A name occurs once per lifetime, and a session secret hides the stored one.
    secrets: Vec<Secret>,
}

/// A secret as the user enters it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Draft {
    pub name: String,
    /// `None` keeps the present value.
    pub value: Option<String>,
    pub domains: Vec<String>,
    pub in_pages: bool,
}

impl Draft {
    /// Whether a vault could take this name and value.
    pub fn check(&self) -> Result<(), Rejection> {
        match &self.value {
            Some(_) if self.name.starts_with("oauth.") => Err(Rejection::Reserved),
            Some(value) => check_form(&self.name, value),
            None => Ok(()),
        }
    }
}

impl Vault {
    pub fn new(salt: String) -> Self {
        Self { salt, secrets: Vec::new() }
    }

    pub fn secrets(&self) -> &[Secret] {
        &self.secrets
    }

    pub fn by_name(&self) -> Vec<&Secret> {
        let mut sorted: Vec<&Secret> = Vec::new();
        for secret in &self.secrets {
            sorted.insert(sorted.partition_point(|other| other.name <= secret.name), secret);
        }
        sorted
    }

    pub fn get(&self, name: &str) -> Option<&Secret> {
        self.position(name).map(|index| &self.secrets[index])
    }

    pub(super) fn is_in_force(&self, secret: &Secret) -> bool {
        secret.lifetime == Lifetime::Session || self.get(&secret.name) == Some(secret)
    }

    /// The part that may be written to disk.
    pub fn stored(&self) -> Self {
        let mut stored = self.clone();
        stored.secrets.retain(|secret| secret.lifetime == Lifetime::Stored);
        stored
    }

    /// `secret set`.
    pub fn leader_sets(
        &mut self,
        name: &str,
        value: &str,
        domains: &[String],
        lifetime: Lifetime,
    ) -> Result<(), Rejection> {
        self.put_for_leader(name, value, domains, Owner::Leader, lifetime)
    }

    /// A sign-in, or the renewal of its token.
    pub fn provider_sets(&mut self, name: &str, token: &str, domains: &[String]) -> Result<(), Rejection> {
        self.put_for_leader(name, token, domains, Owner::Provider, Lifetime::Stored)
    }

    /// `secret scope`. It can narrow a secret of the user's, but not widen it.
    pub fn leader_scopes(&mut self, name: &str, domains: &[String]) -> Result<(), Rejection> {
        let mut secret = self.get(name).ok_or(Rejection::NotFound)?.clone();
        let domains = tidy(domains);
        if widens(&secret, &domains) {
            self.check_not_users(name)?;
            secret.in_pages &= starts_in_pages(name);
        }
        self.put(Secret { domains, ..secret })
    }

    /// `secret delete`, or a sign-out. Tells which kind of secret went, if any.
    pub fn leader_deletes(&mut self, name: &str) -> Result<Option<Lifetime>, Rejection> {
        let Some(index) = self.position(name) else { return Ok(None) };
        if self.secrets[index].owner == Owner::User {
            return Err(Rejection::Users(name.into()));
        }
        Ok(Some(self.secrets.remove(index).lifetime))
    }

    /// An edit from the options page. After a rejection, part of it may have been made.
    pub fn user_edits(&mut self, edit: &Edit) -> Result<(), Rejection> {
        self.secrets.retain(|secret| !edit.delete.contains(&secret.name));
        edit.save.iter().try_for_each(|draft| self.user_saves(draft.clone()))
    }

    /// What the options page shows.
    pub fn listings(&self) -> Vec<Listing> {
        self.by_name().into_iter().filter(|secret| self.is_in_force(secret)).map(Secret::listing).collect()
    }

    pub(super) fn salt(&self) -> &str {
        &self.salt
    }

    #[cfg(test)]
    pub(super) fn with(salt: &str, secrets: Vec<Secret>) -> Self {
        Self { salt: salt.into(), secrets }
    }

    /// A secret becomes the user's when they supply its value.
    fn user_saves(&mut self, draft: Draft) -> Result<(), Rejection> {
        draft.check()?;
        let Draft { name, value, domains, in_pages } = draft;
        let secret = match value {
            Some(value) => Secret { name, value, domains, in_pages, owner: Owner::User, lifetime: Lifetime::Stored },
            None => Secret { domains, in_pages, ..self.get(&name).ok_or(Rejection::NotFound)?.clone() },
        };
        self.put(secret)
    }

    fn position(&self, name: &str) -> Option<usize> {
        let with = |lifetime| self.secrets.iter().position(|secret| secret.lifetime == lifetime && secret.name == name);
        with(Lifetime::Session).or_else(|| with(Lifetime::Stored))
    }

    fn check_not_users(&self, name: &str) -> Result<(), Rejection> {
        match s3::split(name) {
            Some((profile, _)) if s3::is_users(self, profile) => Err(Rejection::Users(format!("S3 profile {profile}"))),
            _ if self.get(name).is_some_and(|secret| secret.owner == Owner::User) => Err(Rejection::Users(name.into())),
            _ => Ok(()),
        }
    }

    fn put_for_leader(
        &mut self,
        name: &str,
        value: &str,
        domains: &[String],
        owner: Owner,
        lifetime: Lifetime,
    ) -> Result<(), Rejection> {
        self.check_not_users(name)?;
        let domains = tidy(domains);
        // The user's leave to use a token in pages outlasts its renewal, but only for the domains that they saw.
        let is_allowed = self.get(name).is_some_and(|old| old.in_pages && !widens(old, &domains));
        let in_pages = is_allowed || starts_in_pages(name);
        self.put(Secret { name: name.into(), value: value.into(), domains, owner, lifetime, in_pages })
    }

    /// Replaces the secrets of that name, except that a session secret leaves the stored one for later.
    fn put(&mut self, secret: Secret) -> Result<(), Rejection> {
        check_form(&secret.name, &secret.value)?;
        if secret.domains.is_empty() {
            return Err(Rejection::NoDomains(secret.name));
        }
        let is_replaced = |old: &Secret| {
            old.name == secret.name && (secret.lifetime == Lifetime::Stored || old.lifetime == Lifetime::Session)
        };
        let others = || self.secrets.iter().filter(|old| old.owner == secret.owner && !is_replaced(old));
        if others().count() >= MAX_SECRETS || others().map(size).sum::<usize>() + size(&secret) > MAX_TOTAL_BYTES {
            return Err(Rejection::Full);
        }
        let place = self.secrets.iter().position(is_replaced).unwrap_or(self.secrets.len());
        self.secrets.retain(|old| !is_replaced(old));
        self.secrets.insert(place, secret);
        Ok(())
    }
}

fn check_form(name: &str, value: &str) -> Result<(), Rejection> {
    if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(char::is_control) {
        Err(Rejection::BadName)
    } else if value.is_empty() || value.len() > MAX_VALUE_BYTES {
        Err(Rejection::BadValue(name.into()))
    } else {
        Ok(())
    }
}

fn size(secret: &Secret) -> usize {
    secret.name.len() + secret.value.len() + secret.domains.iter().map(String::len).sum::<usize>()
}

fn tidy(domains: &[String]) -> Vec<String> {
    let patterns = domains.iter().flat_map(|list| list.split(',')).map(str::trim);
    patterns.filter(|pattern| !pattern.is_empty()).map(String::from).collect()
}

fn widens(secret: &Secret, domains: &[String]) -> bool {
    !domains.iter().all(|new| secret.domains.iter().any(|old| domain::matches(old, new)))
}

/// Whether a secret from the leader works in pages without the user's leave.
fn starts_in_pages(name: &str) -> bool {
    !name.starts_with("oauth.") && !name.starts_with("s3.")
}

/// Why a change was not made. It never quotes a value.
#[derive(Debug, PartialEq)]
pub enum Rejection {
    NotFound,
    /// Names the secret or the profile.
    Users(String),
    Reserved,
    BadName,
    BadValue(String),
    NoDomains(String),
    Full,
}

impl fmt::Display for Rejection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotFound => write!(out, "secret not found"),
            Self::Users(what) => {
                write!(out, "{what} was entered by the user, who can change it on the extension's options page")
            }
            Self::Reserved => write!(out, "names that begin with \"oauth.\" are kept for SLICC's sign-ins"),
            Self::BadName => write!(out, "a name must be one line of 1 to {MAX_NAME_BYTES} bytes"),
            Self::BadValue(name) => write!(out, "{name} needs a value, of at most {} KiB", MAX_VALUE_BYTES >> 10),
            Self::NoDomains(name) => write!(out, "{name} needs at least one domain"),
            Self::Full => {
                write!(out, "there is room for {MAX_SECRETS} secrets, of {} KiB in all", MAX_TOTAL_BYTES >> 10)
            }
        }
    }
}

#[cfg(test)]
mod tests;
