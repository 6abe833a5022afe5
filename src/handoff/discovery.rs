//! Files in which a site describes itself to agents.

use super::link::Link;
use super::outbox::Envelope;
use crate::address::Address;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resource {
    AiCatalog,
    LlmsTxt,
}

impl Resource {
    pub const ALL: [Self; 2] = [Self::AiCatalog, Self::LlmsTxt];

    pub fn name(self) -> &'static str {
        match self {
            Self::AiCatalog => "ai-catalog",
            Self::LlmsTxt => "llms-txt",
        }
    }

    pub fn usual_url(self, page: &Address) -> String {
        let path = match self {
            Self::AiCatalog => "/.well-known/ai-catalog.json",
            Self::LlmsTxt => "/llms.txt",
        };
        [&page.origin, path].concat()
    }

    /// Many sites answer every path with a page, so the status alone proves nothing.
    pub fn is_found(self, status: u16, content_type: &str) -> bool {
        let content_type = content_type.to_ascii_lowercase();
        let has = |part| content_type.contains(part);
        let own_type = if self == Self::AiCatalog { "json" } else { "markdown" };
        let fits = content_type.is_empty() || has("text/plain") || has("octet-stream") || has(own_type);
        status == 200 && fits && !has("text/html") && !has("application/xhtml")
    }

    pub fn envelope(self, url: &str, page: &Address) -> Envelope {
        let fields = [
            ("discoveryOrigin", Some(page.origin.as_str())),
            ("discoveryKind", Some(self.name())),
            ("discoveryUrl", Some(url)),
            ("url", Some(&page.href)),
        ];
        Envelope::new([&page.origin, self.name(), url].join(" "), page, url, &fields)
    }
}

pub fn linked_catalog(links: &[Link], page: &Address) -> Option<String> {
    links.iter().find(|link| link.has_relation(Resource::AiCatalog.name())).map(|link| link.target(page))
}
