//! The port `slicc.cdp-bridge`. Every message is `{bridge, channelId, kind, …}`.

pub const PORT: &str = "slicc.cdp-bridge";
pub const VERSION: i32 = 1;

pub const HELLO: &str = "handshake.hello";
pub const WELCOME: &str = "handshake.welcome";
pub const REJECTED: &str = "handshake.rejected";
pub const REQUEST: &str = "cdp.request";
pub const RESPONSE: &str = "cdp.response";
pub const EVENT: &str = "cdp.event";
pub const JOIN_URL: &str = "leader.join-url";
pub const OPEN_SETTINGS: &str = "extension.open-settings";
pub const LICK: &str = "extension.lick";
pub const DISCOVERY: &str = "extension.discovery";

/// The `type` of the one message that the app sends outside a port.
pub const SET_DISCOVERY: &str = "discovery.set-enabled";
