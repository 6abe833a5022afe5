//! The secrets as they stand, with their masks. Matchers are built on first use, to keep a wake cheap.

use std::cell::OnceCell;
use std::rc::Rc;

use super::matcher::{Matcher, Pattern};
use super::{Owner, S3Profile, Secret, Vault, forms, s3};

#[derive(Default)]
pub struct Keyring {
    vault: Vault,
    masks: OnceCell<Vec<Option<String>>>,
    mask_matcher: OnceCell<Matcher>,
    layers: OnceCell<Rc<[Matcher]>>,
}

impl Keyring {
    pub fn new(vault: Vault) -> Self {
        Self { vault, ..Self::default() }
    }

    pub fn vault(&self) -> &Vault {
        &self.vault
    }

    /// The secret in force under each name, and what the agent sees of it. Those with no mask come last.
    pub fn masked_entries(&self) -> Vec<(&Secret, &str)> {
        self.listed().map(|index| (self.secret(index), self.mask(index).unwrap_or(&self.secret(index).value))).collect()
    }

    /// The error names the secret that is missing.
    pub fn s3_profile(&self, name: &str) -> Result<S3Profile, String> {
        s3::profile(&self.vault, name)
    }

    pub(super) fn listed(&self) -> impl Iterator<Item = usize> {
        let in_force = |masked| {
            (0..self.vault.secrets().len()).filter(move |&index| {
                self.mask(index).is_some() == masked && self.vault.is_in_force(self.secret(index))
            })
        };
        in_force(true).chain(in_force(false))
    }

    pub(super) fn secret(&self, index: usize) -> &Secret {
        &self.vault.secrets()[index]
    }

    pub(super) fn mask(&self, index: usize) -> Option<&str> {
        let compute = || self.vault.secrets().iter().map(|secret| secret.mask(self.vault.salt())).collect();
        self.masks.get_or_init(compute)[index].as_deref()
    }

    /// Finds masks, to be replaced by values.
    pub(super) fn mask_matcher(&self) -> &Matcher {
        self.mask_matcher.get_or_init(|| {
            let pattern = |(index, secret): (usize, &Secret)| {
                Some(Pattern { text: self.mask(index)?.into(), secret: index, replacement: secret.value.clone() })
            };
            Matcher::new(self.vault.secrets().iter().enumerate().filter_map(pattern).collect())
        })
    }

    /// Finds values, to be replaced by masks: one matcher per owner, to be applied in turn.
    ///
    /// With a single matcher, the agent could set a secret that overlaps a guess at one of the user's, and see from the
    /// output whether it matched. In turn, its own secrets only meet text that it could read anyway.
    pub(super) fn layers(&self) -> &Rc<[Matcher]> {
        self.layers.get_or_init(|| {
            let layers = Owner::MOST_GUARDED_FIRST.into_iter().map(|owner| self.value_patterns(owner));
            layers.filter(|patterns| !patterns.is_empty()).map(Matcher::new).collect()
        })
    }

    pub(super) fn value_patterns(&self, owner: Owner) -> Vec<Pattern> {
        let mut patterns = Vec::new();
        for (index, secret) in self.vault.secrets().iter().enumerate() {
            if let Some(mask) = self.mask(index).filter(|_| secret.owner == owner && secret.is_scrubbed()) {
                patterns.append(&mut forms::patterns(index, &secret.value, mask));
            }
        }
        patterns
    }
}
