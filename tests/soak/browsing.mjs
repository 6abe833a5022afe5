// An actor that works in a tab of its own, whose page holds a frame of another site.
import assert from 'node:assert/strict';
import { PATIENCE_MS } from '../support/fuzz.mjs';
import { html, outcome, until } from '../support/index.mjs';
import { realValue } from './leaks.mjs';

const page = (request, response, { host }) =>
  html(`<body style="margin: 0"><button style="display: block; width: 99px; height: 99px" onclick="window.clicks++"></button><input>
    <script>var clicks = 0</script><iframe src="//frame-${host}/"></iframe>`)(request, response);

/** What Chrome says to a script that meets a navigation. */
const BETWEEN_PAGES = /Cannot find context|context was destroyed|navigated or closed/;

export class Browsing {
  /** The actor does not know what state its tab is in. */
  isShaken = true;
  #session;
  #loads = 0;

  constructor(stage, name) {
    Object.assign(this, { stage, name, origin: `https://${name}.test` });
    stage.routes['/work'] = page;
  }

  async prepare() {
    this.secret = await this.stage.store(this.name, [`${this.name}.test`], { value: realValue(this.name) });
  }

  next() {
    if (this.isShaken) return ['tab: recover', () => this.#recover()];
    return this.dice.pick([
      ['tab: evaluate', () => this.#evaluateMany()],
      ['tab: navigate', () => this.#load()],
      ['tab: click', () => this.#click()],
      ['tab: type', () => this.#typeSecret()],
      ['tab: frame', () => this.#readFrame()],
      ['tab: dialog', () => this.#answerDialog()],
      ['tab: screenshot', () => this.#screenshot()],
    ]);
  }

  async leave() {
    if (this.#session) await this.stage.cdp('Target.detachFromTarget', { sessionId: this.#session.sessionId });
    [this.#session, this.isShaken] = [undefined, true];
  }

  /** Keeps the session for as long as its tab exists, as the app does. */
  async #recover() {
    const { stage, origin } = this;
    const targets = await stage.targets();
    if (!targets.some(({ targetId }) => targetId === this.#session?.targetId)) {
      const found = targets.find(({ url }) => url.startsWith(origin));
      const { targetId } = found ?? (await stage.cdp('Target.createTarget', { url: `${origin}/work` }));
      this.#session = await stage.attach(targetId);
    }
    await outcome(this.#send('Page.handleJavaScriptDialog', { accept: false }));
    await this.#send('Page.enable');
    await this.#send('Runtime.enable');
    await this.#load();
    this.isShaken = false;
  }

  async #load() {
    const url = `${this.origin}/work?${++this.#loads}`;
    await this.#send('Page.navigate', { url });
    const hasLoaded = `location.href === '${url}' && document.readyState === 'complete' && (window.isOurs = true)`;
    const isThere = await until(`${url} to load`, async () => {
      const { value, error } = await outcome(this.#evaluate(`[${hasLoaded}, document.readyState === 'complete']`));
      if (error && !BETWEEN_PAGES.test(error)) throw new Error(error);
      return value?.[1] && value;
    });
    if (!isThere[0]) throw new Error(`the tab did not reach ${url}`);
  }

  async #evaluateMany() {
    const numbers = Array.from({ length: 20 }, () => this.dice.below(1e6));
    const ask = (numbers, sessionId) =>
      Promise.all(numbers.map((number) => link.cdp('Runtime.evaluate', { expression: `${number} + 1` }, sessionId)));
    const answers = await this.stage.inLeader('a burst', ask, [numbers, this.#session.sessionId], PATIENCE_MS);
    assert.deepEqual(
      answers.map(({ result }) => result.value - 1),
      numbers,
    );
  }

  async #click() {
    const before = await this.#read('clicks');
    for (const type of ['mousePressed', 'mouseReleased']) {
      await this.#send('Input.dispatchMouseEvent', { type, x: 50, y: 50, button: 'left', clickCount: 1 });
    }
    assert.equal(await this.#read('clicks'), before + 1);
  }

  /** The page gets the value, and whatever it says of it comes back masked. */
  async #typeSecret() {
    const { mask, value } = this.secret;
    const field = 'document.querySelector("input")';
    await this.#read(`${field}.value = '', ${field}.focus()`);
    await this.#send('Input.insertText', { text: mask });
    const typed = await this.#read(`console.log(${field}.value), [${field}.value, [...${field}.value].join(' ')]`);
    assert.deepEqual(typed, [mask, [...value].join(' ')]);
  }

  /** The frame's site may not have the secret, so it gets the mask. */
  async #readFrame() {
    const { mask } = this.secret;
    const frameId = (await this.#send('Page.getFrameTree')).frameTree.childFrames[0].frame.id;
    const { executionContextId } = await this.#send('Page.createIsolatedWorld', { frameId, worldName: 'soak' });
    const seen = await this.#evaluate(`[location.host, [...'${mask}']]`, executionContextId);
    await this.#read('0');
    assert.deepEqual(seen, [`frame-${this.name}.test`, [...mask]]);
  }

  async #answerDialog() {
    const promptText = String(this.dice.below(1e6));
    const { error } = await outcome(this.#evaluate('window.answer = prompt("Number?")'));
    if (!error?.includes('prompt dialog: "Number?"')) throw new Error(error ?? 'no dialog opened');
    await this.#send('Page.handleJavaScriptDialog', { accept: true, promptText });
    assert.equal(await this.#read('answer'), promptText);
  }

  async #screenshot() {
    const { data } = await this.#send('Page.captureScreenshot');
    assert.equal(Buffer.from(data, 'base64').toString('latin1', 1, 4), 'PNG');
  }

  /** Evaluates in the document that the actor loaded, and fails if an upset has replaced it. */
  async #read(expression) {
    const answer = await this.#evaluate(`window.isOurs && [(${expression})]`);
    if (!answer) throw new Error('the page was replaced');
    return answer[0];
  }

  async #evaluate(expression, contextId) {
    const answer = await this.#send('Runtime.evaluate', { expression, contextId, returnByValue: true });
    assert.equal(answer.exceptionDetails, undefined);
    return answer.result.value;
  }

  #send(method, params) {
    return this.#session.send(method, params, PATIENCE_MS);
  }
}
