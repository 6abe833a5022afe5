//! What the agent has switched on in a tab, as the commands that switch it on again after a new attach.

use serde::{Deserialize, Serialize};

pub const ADD_SCRIPT: &str = "Page.addScriptToEvaluateOnNewDocument";
pub const REMOVE_SCRIPT: &str = "Page.removeScriptToEvaluateOnNewDocument";
pub const SCREENCAST: &str = "Page.startScreencast";
const ADD_BINDING: &str = "Runtime.addBinding";

/// Besides `*.enable` and `Emulation.set*`.
const LASTING: [&str; 12] = [
    SCREENCAST,
    ADD_SCRIPT,
    ADD_BINDING,
    "Network.emulateNetworkConditions",
    "Network.setBlockedURLs",
    "Network.setBypassServiceWorker",
    "Network.setCacheDisabled",
    "Network.setExtraHTTPHeaders",
    "Network.setUserAgentOverride",
    "Page.setAdBlockingEnabled",
    "Page.setInterceptFileChooserDialog",
    "Page.setLifecycleEventsEnabled",
];

/// A tab with one of these is not let go when idle: what happened meanwhile would be missed.
const RECORDING: [&str; 5] = [SCREENCAST, "Network.enable", "Fetch.enable", ADD_BINDING, ADD_SCRIPT];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Setup {
    steps: Vec<Step>,
    scripts_named: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub method: String,
    /// A binding's name or a script's identifier; otherwise empty.
    pub name: String,
    /// As JSON.
    pub params: String,
}

impl Setup {
    /// Notes a command that succeeded. True if that changed anything.
    pub fn note(&mut self, method: &str, name: &str, params: impl FnOnce() -> String) -> bool {
        if let Some(undone) = undone_by(method) {
            return self.remove(&undone, name);
        }
        if !is_lasting(method) {
            return false;
        }
        let step = Step { method: method.into(), name: name.into(), params: params() };
        let is_new = !self.steps.contains(&step);
        if is_new {
            self.remove(method, name);
            self.steps.push(step);
        }
        is_new
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn has(&self, method: &str) -> bool {
        self.steps.iter().any(|step| step.method == method)
    }

    pub fn is_recording(&self) -> bool {
        RECORDING.iter().any(|method| self.has(method))
    }

    /// Chrome numbers scripts anew for each attachment, so the agent gets an identifier of ours.
    pub fn name_script(&mut self) -> String {
        self.scripts_named += 1;
        self.scripts_named.to_string()
    }

    fn remove(&mut self, method: &str, name: &str) -> bool {
        let before = self.steps.len();
        self.steps.retain(|step| step.method != method || step.name != name);
        self.steps.len() != before
    }
}

/// Whether [`Setup::note`] has any use for the method.
pub fn concerns(method: &str) -> bool {
    is_lasting(method) || undone_by(method).is_some()
}

fn is_lasting(method: &str) -> bool {
    method.ends_with(".enable") || method.starts_with("Emulation.set") || LASTING.contains(&method)
}

fn undone_by(method: &str) -> Option<String> {
    match method {
        REMOVE_SCRIPT => Some(ADD_SCRIPT.into()),
        "Page.stopScreencast" => Some(SCREENCAST.into()),
        "Runtime.removeBinding" => Some(ADD_BINDING.into()),
        _ => (method.strip_suffix(".disable").map(|domain| format!("{domain}.enable")))
            .or_else(|| method.strip_prefix("Emulation.clear").map(|what| format!("Emulation.set{what}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(commands: &[(&str, &str, &str)], expected: &[&str], is_recording: bool) {
        let mut setup = Setup::default();
        for (method, name, params) in commands {
            setup.note(method, name, || (*params).into());
        }
        let left: Vec<_> = setup.steps().iter().map(|step| step.params.as_str()).collect();
        assert_eq!((left.as_slice(), setup.is_recording()), (expected, is_recording));
    }

    #[test]
    fn the_latest_setting_stands_until_it_is_undone() {
        let metrics = "Emulation.setDeviceMetricsOverride";
        check(
            &[("Page.enable", "", "a"), (metrics, "", "b"), (metrics, "", "c"), ("Page.reload", "", "d")],
            &["a", "c"],
            false,
        );
        check(&[(metrics, "", "a"), ("Emulation.clearDeviceMetricsOverride", "", "b")], &[], false);
        check(&[("Fetch.enable", "", "a"), ("Network.enable", "", "b"), ("Fetch.disable", "", "c")], &["b"], true);
    }

    #[test]
    fn scripts_and_bindings_are_kept_by_name() {
        check(&[(ADD_SCRIPT, "1", "a"), (ADD_SCRIPT, "2", "b"), (REMOVE_SCRIPT, "1", "c")], &["b"], true);
        check(&[(ADD_BINDING, "x", "a"), ("Runtime.removeBinding", "x", "b")], &[], false);
    }
}
