// A Chrome with unpacked extensions.
// It attaches to nothing by itself, so workers go idle and tabs stay undebugged, as they do for users.
import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attach, Connection } from './devtools.mjs';
import { until } from './wait.mjs';

const PROGRAM = process.env.CHROME ?? 'chromium';
const START_MS = 60_000;

/** With these, the browser talks to nothing but what a page or the extension asks for. */
export const QUIET_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--password-store=basic',
  '--use-mock-keychain',
  '--window-size=1400,900',
];

export const hasDisplay = () => process.platform !== 'linux' || !!(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** A new folder that is removed when this process ends. */
export function scratchDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'slicc-bridge-')));
  scratchDirs.push(dir);
  return dir;
}

const scratchDirs = [];
const remove = (dir) => rmSync(dir, { recursive: true, force: true, maxRetries: 10 });
process.on('exit', () => scratchDirs.forEach(remove));

export const manifestOf = (extension) => JSON.parse(readFileSync(join(extension, 'manifest.json'), 'utf8'));

/** Chrome derives an extension's id from its key, or else from its path. */
export function idOf(extension) {
  const { key } = manifestOf(extension);
  const digest = createHash('sha256').update(key ? Buffer.from(key, 'base64') : realpathSync(extension));
  return digest
    .digest('hex')
    .slice(0, 32)
    .replace(/./g, (digit) => 'abcdefghijklmnop'[parseInt(digit, 16)]);
}

/** Starts a browser, and waits for the worker of the first of `extensions`. */
export async function launch({ extensions, profile, headed = false, flags = [] }) {
  const folders = extensions.map((extension) => realpathSync(extension));
  const dir = profile ?? scratchDir();
  const screen = headed && !hasDisplay() ? await virtualScreen() : undefined;
  // Google's own builds ignore `--load-extension`, except Chrome for Testing.
  const loadsByFlag = !/Google Chrome (?!for Testing)/.test(browserVersion());
  const args = [
    ...(headed ? [] : ['--headless']),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(loadsByFlag ? [`--load-extension=${folders.join(',')}`] : []),
    '--remote-debugging-pipe',
    '--enable-unsafe-extension-debugging',
    '--no-first-run',
    '--no-default-browser-check',
    `--user-data-dir=${dir}`,
    ...flags,
  ];
  const env = { ...process.env, ...screen?.env };
  const child = spawn(PROGRAM, args, { env, stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'] });
  let lastWords = '';
  child.stderr.on('data', (text) => (lastWords = (lastWords + text).slice(-2000)));
  const exited = once(child, 'exit').then(() => {
    // Chrome's helpers can hold the pipes open after it has gone.
    for (const pipe of child.stdio) pipe?.destroy();
    screen?.close();
    if (!profile) remove(dir);
  });

  const browser = drive(child, exited, idOf(folders[0]));
  try {
    if (!loadsByFlag) for (const path of folders) await browser.send('Extensions.loadUnpacked', { path });
    await until('the extension to start', browser.worker, START_MS);
  } catch (error) {
    await browser.close();
    throw new Error(`${PROGRAM} did not start with the extension: ${error.message}\n${lastWords}`, { cause: error });
  }
  return browser;
}

function drive(child, exited, extensionId) {
  const connection = new Connection(child.stdio[3], child.stdio[4]);
  const send = connection.send.bind(connection);
  const targets = async () => (await send('Target.getTargets', { filter: [{}] })).targetInfos;
  const isWorker = ({ type, url }) => type === 'service_worker' && url.startsWith(`chrome-extension://${extensionId}/`);
  const worker = async () => (await targets()).find(isWorker);

  async function open(url, options = {}) {
    const page = await attach(connection, (await send('Target.createTarget', { url, ...options })).targetId);
    const loaded = () => page.run('location.href !== "about:blank" && document.readyState === "complete"');
    await until(`${url} to load`, () => loaded().catch(() => false), START_MS);
    return page;
  }

  /** Attaches to the page or out-of-process frame whose URL contains `part`, once there is one. */
  async function find(part) {
    const fits = ({ type, url }) => ['page', 'iframe'].includes(type) && url.includes(part);
    const { targetId } = await until(`${part} to exist`, async () => (await targets()).find(fits));
    return attach(connection, targetId);
  }

  /** Stops the extension's worker, as Chrome may at any time. */
  async function stopWorker() {
    const running = await worker();
    if (running) await send('Target.closeTarget', { targetId: running.targetId });
  }

  async function close() {
    send('Browser.close').catch(() => {});
    const timer = setTimeout(() => child.kill('SIGKILL'), 15_000);
    await exited;
    clearTimeout(timer);
  }

  return {
    ...{ extensionId, exited, send, targets, worker, open, find, stopWorker, close },
    attach: (targetId) => attach(connection, targetId),
    onEvent: (listener) => connection.on('event', listener),
  };
}

export function browserVersion() {
  return execFileSync(PROGRAM, ['--version'], { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] }).trim();
}

async function virtualScreen() {
  const args = ['-displayfd', '3', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp'];
  const server = spawn('Xvfb', args, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  await once(server, 'spawn');
  const [number] = await once(server.stdio[3], 'data');
  return { env: { DISPLAY: `:${String(number).trim()}` }, close: () => server.kill() };
}
