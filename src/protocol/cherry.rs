//! The `postMessage` protocol between a follower, which is SLICC's chat in a frame, and the page that hosts it.

/// Follower mode, with the host kept out of the agent's list of targets.
pub const FOLLOWER_PATH: &str = "/?cherry=1&ui-only=1";

/// Highest first.
pub const VERSIONS: [i32; 2] = [2, 1];

pub const HELLO: &str = "handshake.hello";
pub const WELCOME: &str = "handshake.welcome";
pub const VERSION_MISMATCH: &str = "handshake.version-mismatch";
pub const EVENT: &str = "slicc.event";
pub const CDP_REQUEST: &str = "cdp.request";
pub const CDP_RESPONSE: &str = "cdp.response";
pub const METHOD_NOT_FOUND: i32 = -32601;

pub const OPEN_LEADER: &str = "slicc.open-leader-tab";
pub const FOCUS_LEADER: &str = "slicc.focus-leader-tab";
pub const READY: &str = "slicc.follower.ready";
pub const DISCONNECTED: &str = "slicc.follower.disconnected";

/// The parts of the app that a narrow chat leaves to the leader tab. A part that is not named is shown.
pub const HIDDEN_FEATURES: [&str; 7] =
    ["terminal", "files", "memory", "browser", "monitor", "newSprinkle", "modelPicker"];
