// Every page's loader. The module's `main` picks the page by the body's `data-page`.
import start from './wasm/pages.js';

// The launcher greets an overlay as soon as it has loaded, which is before any wasm can listen.
Object.assign(window, { firstMessage: new Promise((hear) => addEventListener('message', hear, { once: true })) });

await start();
