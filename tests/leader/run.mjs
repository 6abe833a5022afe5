// The browser behind `cargo xtask run`. With --port it serves the local leader there.
// With --screenshots it runs the demonstration; else it stays open on --profile until the user closes it.
import { existsSync, mkdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { launch, QUIET_FLAGS } from '../support/browser.mjs';
import { EXTENSION } from '../support/stage.mjs';
import { loopbackOnly } from '../support/web.mjs';
import { demonstrate } from './demo.mjs';
import { reloadExtension } from './reload.mjs';
import { serveLeader } from './server.mjs';

const text = { type: 'string' };
const { port, profile, screenshots } = parseArgs({ options: { port: text, profile: text, screenshots: text } }).values;

const server = port && (await serveLeader(Number(port)));
let browser;
try {
  await (screenshots ? runHeadless() : runForUser());
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await browser?.close();
  server?.close();
}

async function runHeadless() {
  browser = await launch({ extensions: [EXTENSION], flags: [...QUIET_FLAGS, ...loopbackOnly()] });
  await demonstrate(browser, server, screenshots, console.log);
}

async function runForUser() {
  const isKept = existsSync(profile);
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  // The debugging pipe would mark the browser as automated, and sign-in pages turn those away.
  const flags = ['--disable-blink-features=AutomationControlled', ...(server ? [server.sampleUrl] : [])];
  browser = await launch({ extensions: [EXTENSION], profile, headed: true, flags });
  // Closing by the protocol lets the browser write its profile out.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, browser.close);
  if (isKept) await reloadExtension(browser, EXTENSION);
  console.log(`The browser is open, on the profile in ${profile}`);
  if (server) console.log(`The local leader is served at ${server.origin}`);
  console.log('Open the chat with the toolbar icon, or the launcher on any page. Close the browser to stop.');
  await browser.exited;
}
