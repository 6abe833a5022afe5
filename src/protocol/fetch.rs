//! The port `fetch-proxy.fetch`: one request for each port, in standard or raw mode.

pub const PORT: &str = "fetch-proxy.fetch";

/// The app leaves out a larger body in standard mode.
pub const MAX_STANDARD_BODY: u32 = 32 << 20;
pub const MAX_RAW_BODY: u32 = 256 << 20;

/// The most that one chunk carries, before base64. Only raw mode demands it.
pub const MAX_CHUNK: u32 = 256 << 10;

/// The `code` and `status` of a `raw-response-error`.
pub type RawError = (&'static str, u16);

pub const TOO_LARGE: RawError = ("request-body-too-large", 413);
pub const FORBIDDEN_SECRET: RawError = ("forbidden-secret", 403);
pub const UPSTREAM: RawError = ("upstream", 502);
