// What a test works with: a web, a browser, and the leader's side of the protocol as calls from Node.
// `stage.browser` is the user's view and bypasses the extension. Everything else goes through its ports.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { leaderClient } from '../leader/client.js';
import { launch, manifestOf, QUIET_FLAGS } from './browser.mjs';
import { frontPage, isLeaderUrl } from './hosted.mjs';
import { clickToolbar, writeBystander } from './user.mjs';
import { outcome, sleep, STEP_MS, until, within } from './wait.mjs';
import { HOSTED, plain, serve } from './web.mjs';

export const EXTENSION = resolve(process.env.EXTENSION_DIR ?? join(import.meta.dirname, '../../dist/extension'));

/** The random tail keeps a value from being compressed away on disk, or matched by chance. */
export const fakeValue = (label) => `fake-${label}-${randomBytes(8).toString('hex')}`;

export class Stage {
  /** The requests that reached `/echo`, on any host. */
  seen = [];

  /** Tests add their own at any time. */
  routes = {
    '/': frontPage,
    '/echo': async (request, response, url) => {
      const { method, headers } = request;
      const body = await text(request).catch(() => undefined);
      if (body === undefined) return;
      const entry = { host: url.host, method, query: url.search.slice(1), headers, body };
      this.seen.push(entry);
      plain(JSON.stringify(entry))(request, response);
    },
  };

  static async create(extension = EXTENSION) {
    const stage = new Stage();
    stage.extension = extension;
    stage.manifest = manifestOf(extension);
    stage.web = await serve(stage.routes);
    return stage;
  }

  /**
   * Starts the browser, in place of any earlier one. Options: `headed`, `profile` (a folder to keep),
   * `flags`, and `bystander` (load a second extension, which `tabs` needs).
   */
  async launch({ bystander = false, flags = [], ...options } = {}) {
    await this.browser?.close();
    if (bystander) this.bystander = { ...(this.bystander ?? writeBystander()), page: undefined };
    const extensions = [this.extension, ...(bystander ? [this.bystander.dir] : [])];
    this.browser = await launch({ ...options, extensions, flags: [...QUIET_FLAGS, ...this.web.flags, ...flags] });
  }

  /** Launches, and connects as the leader. With `panel: true` the user first opens the side panel. */
  async start({ panel = false, ...options } = {}) {
    await this.launch(options);
    if (panel) await this.clickToolbar();
    await this.lead();
  }

  async close() {
    await this.browser?.close();
    this.web.close();
  }

  async clickToolbar() {
    await clickToolbar(this.browser);
    await until('a leader tab', async () => (await this.leaders()).length);
  }

  async leaders() {
    return (await this.browser.targets()).filter(({ type, url }) => type === 'tab' && isLeaderUrl(url));
  }

  /** Takes over the leader tab that the extension pinned, or else opens one, and dials the bridge. */
  async lead({ patience = 5000 } = {}) {
    const { browser } = this;
    const find = async () => (await browser.targets()).find(({ type, url }) => type === 'page' && isLeaderUrl(url));
    const pinned = await until('a leader tab', find, patience).catch(() => undefined);
    this.leader = await (pinned
      ? browser.attach(pinned.targetId)
      : browser.open(`${HOSTED}/?slicc=leader&ext=${browser.extensionId}`));
    await until('the leader page', () => this.leader.run('!!window.chrome?.runtime?.connect').catch(() => false));
    this.channelId = await this.leader.run(`(window.leader = (${leaderClient})("${browser.extensionId}")).channelId`);
    await this.dial();
  }

  /** Runs a function in the leader page, where `leader` (see client.js) and the current bridge, `link`, are globals. */
  inLeader(what, code, args = [], ms = STEP_MS) {
    const answer = this.leader.run(code, ...args).catch((error) => {
      throw new Error(`${what}: ${error.message.split('\n    at ')[0].replace(/^Error: /, '')}`);
    });
    return within(ms, what, answer);
  }

  dial() {
    return this.inLeader('handshake', async () => void (window.link = await leader.bridge()));
  }

  /** Does what the app does once it has started: gives its join URL, and asks for the masks. */
  async announce(joinUrl = `${HOSTED}/join/${fakeValue('token')}`) {
    await this.inLeader('join URL', (joinUrl) => link.post({ kind: 'leader.join-url', joinUrl }), [joinUrl]);
    await this.secrets('list-masked-entries');
    return joinUrl;
  }

  cdp(method, params = {}, sessionId = undefined, ms = STEP_MS) {
    const send = ({ method, params, sessionId }) => link.cdp(method, params, sessionId);
    return this.inLeader(method, send, [{ method, params, sessionId }], ms);
  }

  async targets() {
    return (await this.cdp('Target.getTargets')).targetInfos;
  }

  listed(part) {
    return until(`${part} to be listed`, async () => (await this.targets()).find(({ url }) => url.includes(part)));
  }

  /** A session as `{ targetId, sessionId, send, evaluate }`. */
  session(sessionId, targetId) {
    const send = (method, params, ms) => this.cdp(method, params, sessionId, ms);
    async function evaluate(expression, more) {
      const answer = await send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true, ...more });
      assert(!answer.exceptionDetails, `${expression} threw ${answer.exceptionDetails?.exception?.description}`);
      return answer.result.value;
    }
    return { targetId, sessionId, send, evaluate };
  }

  async attach(targetId) {
    return this.session((await this.cdp('Target.attachToTarget', { targetId, flatten: true })).sessionId, targetId);
  }

  /** The agent opens a tab, attaches, and waits for the load. */
  async agentOpens(url) {
    const tab = await this.attach((await this.cdp('Target.createTarget', { url })).targetId);
    const loaded = 'location.href !== "about:blank" && document.readyState === "complete"';
    await until(`${url} to load`, async () => (await outcome(tab.evaluate(loaded))).value);
    return tab;
  }

  /** The user's view of the page or out-of-process frame whose URL contains `part`. */
  userSees(part) {
    return this.browser.find(part);
  }

  /** Calls `chrome.tabs[method]` in the bystander extension. */
  async tabs(method, ...args) {
    this.bystander.page ??= await this.browser.open(this.bystander.url);
    return this.bystander.page.run((method, args) => chrome.tabs[method](...args), method, args);
  }

  /** Runs a function in the extension's worker, to look at Chrome's state as only the extension can. */
  async inWorker(code, ...args) {
    const worker = await this.browser.attach((await until('the worker', this.browser.worker)).targetId);
    try {
      await until('the worker to run', () => worker.run('!!globalThis.chrome?.tabs'));
      return await within(STEP_MS, 'the worker', worker.run(code, ...args));
    } finally {
      await worker.detach();
    }
  }

  /** What the extension has sent on the bridge without being asked; with `kind`, only that. */
  async pushed(kind) {
    const messages = await this.inLeader('the leader page', () => link.pushed);
    return messages.filter((message) => !kind || message.kind === kind);
  }

  async events(method) {
    return (await this.pushed('cdp.event')).filter((event) => event.method === method);
  }

  event(method, fits = () => true) {
    return until(`the event ${method}`, async () => (await this.events(method)).find(fits));
  }

  /** The app closes its whole port on `Target.detachedFromTarget`, whichever tab that names. */
  async checkBridgeUndisturbed() {
    await sleep(300);
    assert(!(await this.inLeader('the leader page', () => link.closed)), 'the bridge port was closed');
    assert.deepEqual(await this.events('Target.detachedFromTarget'), []);
  }

  /** A proxied request. Gives `{ status, headers, text }`. */
  fetch(url, { body, ...init } = {}, ms = STEP_MS) {
    const bodyBase64 = body === undefined ? undefined : Buffer.from(body).toString('base64');
    const request = async (url, init) => {
      const { status, headers, body } = await leader.fetch(url, init);
      return { status, headers, text: await body.text() };
    };
    return this.inLeader('fetch', request, [url, { ...init, bodyBase64 }], ms);
  }

  /** Fetches `/echo` on a host, and gives the request as the server saw it. */
  async arrival(host, init) {
    const query = randomBytes(4).toString('hex');
    await this.fetch(`https://${host}/echo?${query}`, init);
    const entry = this.seen.find((entry) => entry.query === query);
    assert(entry, `the request did not reach ${host}`);
    return entry;
  }

  secrets(type, fields = {}) {
    return this.inLeader(`secrets.${type}`, (type, fields) => leader.secrets(type, fields), [type, fields]);
  }

  async maskOf(name) {
    return (await this.secrets('list-masked-entries')).entries?.find((entry) => entry.name === name)?.maskedValue;
  }

  /** Sets a secret and gives `{ name, value, mask }`. */
  async store(name, domains, { value = fakeValue('value'), type = 'set' } = {}) {
    const answer = await this.secrets(type, { name, value, domains });
    assert.equal(answer.ok, true, `secrets.${type}: ${answer.error}`);
    const mask = await this.maskOf(name);
    assert(mask?.length === value.length && mask !== value, `${name} has no proper mask`);
    return { name, value, mask };
  }

  async checkUnmasks({ name, value, mask }, host = 'api.test') {
    const { headers } = await this.arrival(host, { headers: { 'x-key': mask } });
    assert.equal(headers['x-key'], value, `the mask of ${name} was not swapped for its value on ${host}`);
  }

  /** Stores settings as if the user had made them earlier, and restarts the worker to read them. */
  async configure(changes) {
    await this.inWorker(async (changes) => {
      const { settings } = await chrome.storage.local.get('settings');
      await chrome.storage.local.set({ settings: { ...settings, ...changes } });
    }, changes);
    await this.dial();
    await this.restartWorker();
  }

  /** Stops the extension's worker, and dials again as the app would. */
  async restartWorker() {
    await this.browser.stopWorker();
    await until('the worker to stop', () => this.leader.run('link.closed'));
    await until('a welcome after the restart', async () => !(await outcome(this.dial())).error);
  }
}
