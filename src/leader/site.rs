use crate::address::Address;

/// Where the SLICC app is served.
#[derive(Clone, Debug)]
pub struct Site {
    pub origin: String,
    pub extension_id: String,
}

/// What a URL is to us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    /// A leader for this extension, or one that names none.
    Leader,
    /// SLICC 7, where the leader URL lands once the user has moved.
    Seven,
    /// Any other view of the app, such as a follower. The host serves the app on every unknown path.
    App,
    /// Another origin, or a page of the app's origin that is meant to be driven.
    Ordinary,
}

impl Site {
    pub fn leader_url(&self) -> String {
        format!("{}/?slicc=leader&ext={}", self.origin, self.extension_id)
    }

    pub fn page(&self, address: &Address) -> Page {
        let folder = address.path.split('/').nth(1).unwrap_or_default();
        let is_ours = address.parameter("ext").is_none_or(|id| id == self.extension_id);
        match folder {
            _ if address.origin != self.origin => Page::Ordinary,
            "preview" | "auth" | "handoff" => Page::Ordinary,
            "os" | "7" => Page::Seven,
            _ if address.path == "/" && address.parameter("slicc") == Some("leader") && is_ours => Page::Leader,
            _ => Page::App,
        }
    }

    pub fn page_at(&self, url: &str) -> Page {
        let address = url.starts_with(&self.origin).then(|| Address::parse(url)).flatten();
        address.map_or(Page::Ordinary, |address| self.page(&address))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leader_is_known_by_origin_path_and_parameter() {
        let site = Site { origin: "https://app.test".into(), extension_id: "ours".into() };
        for (url, page) in [
            (site.leader_url().as_str(), Page::Leader),
            ("https://app.test/?tray=x&slicc=leader#top", Page::Leader),
            ("https://app.test/?slicc=leader&ext=theirs", Page::App),
            ("https://app.test/?cherry=1", Page::App),
            ("https://app.test/join/x?slicc=leader", Page::App),
            ("https://app.test/preview/../?slicc=leader", Page::Leader),
            ("https://app.test/preview/a.html?slicc=leader", Page::Ordinary),
            ("https://app.test/os/", Page::Seven),
            ("https://app.test:8443/?slicc=leader", Page::Ordinary),
            ("https://app.test.evil.test/?slicc=leader", Page::Ordinary),
        ] {
            assert_eq!(site.page_at(url), page, "{url}");
        }
    }
}
