// Every page's loader. The module's `main` picks the page by the body's `data-page`.
import start from './wasm/pages.js';

await start();
