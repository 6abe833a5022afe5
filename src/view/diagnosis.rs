//! The options page's status section: what is wrong, how to mend it, and a report to pass on.

use super::notice::{self, Notice, Remedy};
use crate::protocol::view::State;

#[derive(Debug, PartialEq, Eq)]
pub struct Finding {
    pub tone: &'static str,
    pub title: &'static str,
    pub advice: String,
    pub button: Option<(&'static str, Fix)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fix {
    ShowLeader,
    RetryLeader,
    Resume,
    GrantSiteAccess,
}

/// The link comes first, then whatever else is amiss.
pub fn findings(state: &State, has_site_access: bool) -> Vec<Finding> {
    let connected = || Finding {
        tone: "good",
        title: "SLICC is connected",
        advice: format!("The leader is {}.", state.leader),
        button: Some(("Show the leader tab", Fix::ShowLeader)),
    };
    let withheld = || Finding {
        tone: "danger",
        title: "Site access is withheld",
        advice: "The launcher, the chat and the agent's requests need access to all sites.".into(),
        button: Some(("Allow on all sites", Fix::GrantSiteAccess)),
    };
    let blocked = || {
        let advice = format!("{} Allow {} and open the side panel again.", notice::BLOCKED.advice, state.leader);
        Finding { advice, button: None, ..notice::BLOCKED.into() }
    };
    let unreadable = || Finding {
        tone: "danger",
        title: "Your saved secrets cannot be opened",
        advice: "Until you mend this under Secrets, below, the agent gets no tool output.".into(),
        button: None,
    };
    let paused = || Finding {
        tone: "warning",
        title: "SLICC is paused",
        advice: "It cannot use your tabs until you resume.".into(),
        button: Some(("Resume", Fix::Resume)),
    };
    let failed = |fault| Finding {
        tone: "warning",
        title: "The extension hit a bug and restarted",
        advice: format!("Please pass the report on to its developers. {fault}"),
        button: None,
    };
    let findings = [
        Some(notice::for_link(state.link).map_or_else(connected, Finding::from)),
        (!has_site_access).then(withheld),
        state.follower_blocked.then(blocked),
        state.vault_is_unreadable.then(unreadable),
        state.settings.paused.then(paused),
        state.fault.as_ref().map(failed),
    ];
    findings.into_iter().flatten().collect()
}

impl From<Notice> for Finding {
    fn from(notice: Notice) -> Self {
        let (tone, fix) = match notice.remedy {
            Remedy::ShowLeader => ("idle", Fix::ShowLeader),
            Remedy::Retry | Remedy::UseSidePanel => ("danger", Fix::RetryLeader),
        };
        Self { tone, title: notice.title, advice: notice.advice.into(), button: Some((notice.button, fix)) }
    }
}

/// Safe to post in public: it has no secret and no join URL, and it counts the user's sites without naming them.
pub fn report(state: &State, has_site_access: bool, version: &str, browser: &str) -> String {
    let State { link, leader, settings, follower_blocked, vault_is_unreadable, fault, .. } = state;
    let yes = |holds: bool| if holds { "yes" } else { "no" };
    [
        format!("slicc-bridge {version}"),
        format!("Browser: {browser}"),
        format!("Leader: {leader} ({link:?})"),
        format!("Access to all sites: {}", yes(has_site_access)),
        format!("Chat frame blocked: {}", yes(*follower_blocked)),
        format!("Secrets can be opened: {}", yes(!vault_is_unreadable)),
        format!("Paused: {}", yes(settings.paused)),
        format!("Blocked sites: {}", settings.blocked.len()),
        format!("Launcher: {} (sites without it: {})", yes(settings.launcher), settings.launcher_off.len()),
        format!("Toolbar icon: {:?}", settings.toolbar),
        format!("Discovery: {}", yes(settings.discovery)),
        format!("Last fault: {}", fault.as_deref().unwrap_or("none")),
    ]
    .join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::leader::LinkStatus;
    use crate::settings::Settings;

    fn connected() -> State {
        State {
            link: LinkStatus::Connected,
            leader: "https://app.test".into(),
            join_url: Some("https://app.test/join/token".into()),
            working: false,
            settings: Settings { blocked: vec!["bank.test".into()], ..Settings::default() },
            follower_blocked: false,
            vault_is_unreadable: false,
            fault: None,
            fault_is_new: false,
        }
    }

    #[test]
    fn every_fault_is_named() {
        let titles = |state, access| findings(&state, access).iter().map(|found| found.title).collect::<Vec<_>>();
        assert_eq!(titles(connected(), true), ["SLICC is connected"]);
        assert_eq!(
            titles(State { link: LinkStatus::Unreachable, follower_blocked: true, ..connected() }, false),
            ["SLICC cannot be reached", "Site access is withheld", "The chat did not load"]
        );
    }

    #[test]
    fn the_report_keeps_the_join_url_and_the_sites_to_itself() {
        let report = report(&connected(), true, "1.2.3", "Chrome");
        assert!(report.contains("Leader: https://app.test (Connected)") && report.contains("Blocked sites: 1"));
        assert!(!report.contains("token") && !report.contains("bank.test"));
    }
}
