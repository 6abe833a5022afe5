//! The port `mount.sign-and-forward`: requests of mounted S3 buckets and DA sites, whose bodies travel whole.

pub const PORT: &str = "mount.sign-and-forward";

/// In base64 this still fits Chrome's 64 MiB for one message.
pub const MAX_BODY: u32 = 47 << 20;

/// The fields of both envelopes, apart from the body. A text that was left out is empty.
#[derive(Default)]
pub struct Envelope {
    pub method: String,
    pub query: Vec<(String, String)>,
    pub headers: Vec<(String, String)>,
}

#[derive(Default)]
pub struct S3Target {
    pub profile: String,
    pub bucket: String,
    /// Empty for the bucket itself.
    pub key: Option<String>,
}

#[derive(Default)]
pub struct DaTarget {
    pub ims_token: String,
    pub path: String,
    pub origin: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ErrorCode {
    InvalidProfile,
    ProfileNotConfigured,
    InvalidRequest,
    FetchFailed,
    Internal,
}

impl ErrorCode {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidProfile => "invalid_profile",
            Self::ProfileNotConfigured => "profile_not_configured",
            Self::InvalidRequest => "invalid_request",
            Self::FetchFailed => "fetch_failed",
            Self::Internal => "internal",
        }
    }
}
