// The DevTools protocol over a browser's debugging pipe.
import { EventEmitter } from 'node:events';
import { writeFileSync } from 'node:fs';

export class Connection extends EventEmitter {
  #pending = new Map();
  #lastId = 0;
  #output;
  #ended = false;

  constructor(output, input) {
    super();
    this.#output = output.on('error', () => this.#end());
    let unread = '';
    input.setEncoding('utf8').on('data', (text) => {
      const frames = text.split('\0');
      frames[0] = unread + frames[0];
      unread = frames.pop();
      for (const frame of frames) this.#receive(JSON.parse(frame));
    });
    input.on('error', () => this.#end()).on('close', () => this.#end());
  }

  async send(method, params = {}, sessionId = undefined) {
    if (this.#ended) throw new Error(`${method}: the browser ended`);
    const id = ++this.#lastId;
    this.#output.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const { result, error } = await new Promise((settle) => this.#pending.set(id, settle));
    this.#pending.delete(id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  #receive(message) {
    if (message.id) this.#pending.get(message.id)?.(message);
    else this.emit('event', message);
  }

  #end() {
    this.#ended = true;
    for (const settle of this.#pending.values()) settle({ error: { message: 'the browser ended' } });
  }
}

/** A session in one page, frame or worker. Its methods may be passed around unbound. */
export async function attach(connection, targetId) {
  const { sessionId } = await connection.send('Target.attachToTarget', { targetId, flatten: true });
  const call = (method, params) => connection.send(method, params, sessionId);

  /** Runs a function (or source text) in the target and gives its JSON value. */
  async function run(code, ...args) {
    const expression = typeof code === 'string' ? code : `(${code})(...${JSON.stringify(args)})`;
    const options = { awaitPromise: true, returnByValue: true, userGesture: true };
    const { result, exceptionDetails } = await call('Runtime.evaluate', { expression, ...options });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  /** Presses and releases the mouse as the user does, so the page sees trusted events. */
  async function click(x, y) {
    for (const type of ['mousePressed', 'mouseReleased']) {
      await call('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
    }
  }

  async function screenshot(file) {
    writeFileSync(file, (await call('Page.captureScreenshot')).data, 'base64');
  }

  const detach = () => connection.send('Target.detachFromTarget', { sessionId });
  return { targetId, sessionId, call, run, click, screenshot, detach };
}
