// Run in a silent leader's own world. A page that loaded before the extension did has no way to connect.
Boolean(window.chrome?.runtime);
