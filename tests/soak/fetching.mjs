// An actor that sends requests through the proxy, with a secret that belongs on api.test.
import assert from 'node:assert/strict';
import { fakeValue, outcome, plain, redirect, until } from '../support/index.mjs';

export class Fetching {
  /** Responses that never end, by query, for as long as their connections are open. */
  #streams = new Set();

  constructor(stage, name, secret, rawFetch) {
    Object.assign(this, { stage, name, secret, rawFetch });
    stage.routes['/hop'] = (request, response, url) => redirect(url.searchParams.get('to'), 307)(request, response);
    stage.routes['/login'] = (request, response, url) =>
      plain('', { 'set-cookie': url.search.slice(1) })(request, response);
    stage.routes[`/stream/${name}`] = (_, response, { search }) => {
      this.#streams.add(search);
      response.on('close', () => this.#streams.delete(search));
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(`data: ${secret.value}\n\n`);
    };
  }

  next() {
    return this.dice.pick([
      ['fetch: standard', () => this.#echo((url, init) => this.stage.fetch(url, init))],
      ['fetch: raw', () => this.#echo((url, init) => this.#raw(url, init))],
      ['fetch: redirect', () => this.#redirect()],
      ['fetch: cookie', () => this.#cookie()],
      ['fetch: refused', () => this.#refused()],
      ['fetch: abort', () => this.#abort()],
    ]);
  }

  /** The server gets the value, and its echo comes back masked. */
  async #echo(fetch) {
    const { mask, value } = this.secret;
    const padding = '.'.repeat(this.dice.pick([0, 0, 0, 100, 5000, (256 << 10) - 10]));
    const query = fakeValue('query');
    const init = { method: 'POST', headers: { authorization: `Bearer ${mask}` }, body: padding + mask };
    const echoed = JSON.parse((await fetch(`https://api.test/echo?${query}`, init)).text);
    const arrived = this.stage.seen.findLast((request) => request.query === query);
    assert.deepEqual([arrived.headers.authorization, arrived.body], [`Bearer ${value}`, padding + value]);
    assert.deepEqual([echoed.query, echoed.headers.authorization, echoed.body], [query, `Bearer ${mask}`, init.body]);
  }

  async #raw(url, { headers, ...init }) {
    const response = await this.rawFetch(url, { ...init, headers: Object.entries(headers) });
    if (response.error) throw new Error(response.error);
    return response;
  }

  async #redirect() {
    const { mask } = this.secret;
    const host = this.dice.pick(['api.test', 'elsewhere.test']);
    const init = { method: 'POST', headers: { 'x-key': mask, 'X-Proxy-Cookie': `key=${mask}` }, body: mask };
    const echoed = JSON.parse((await this.stage.fetch(`https://api.test/hop?to=https://${host}/echo`, init)).text);
    const credentials = host === 'api.test' ? [mask, `key=${mask}`] : [undefined, undefined];
    assert.deepEqual([echoed.host, echoed.body], [host, mask]);
    assert.deepEqual([echoed.headers['x-key'], echoed.headers.cookie], credentials);
  }

  /** Actors share these URLs, and must each see only their own cookie. */
  async #cookie() {
    const cookie = `id=${fakeValue('cookie')}`;
    const { headers } = await this.stage.fetch(`https://shop.test/login?${cookie}`);
    assert.deepEqual(JSON.parse(headers['x-proxy-set-cookie']), [cookie]);
    for (const sent of [cookie, undefined]) {
      const { text } = await this.stage.fetch('https://shop.test/echo', { headers: { 'X-Proxy-Cookie': sent } });
      assert.equal(JSON.parse(text).headers.cookie, sent);
    }
  }

  async #refused() {
    const request = this.stage.fetch('https://elsewhere.test/echo', { headers: { 'x-key': this.secret.mask } });
    const { error } = await outcome(request);
    assert(error, 'a secret was sent for the wrong host');
    if (!error.includes(this.secret.name)) throw new Error(error);
  }

  /** Closes the port at some point of a request whose cookie needs a header rule. The connection must end. */
  async #abort() {
    const query = `?${fakeValue('stream')}`;
    const url = `https://api.test/stream/${this.name}${query}`;
    const message = { type: 'request', method: 'GET', url, headers: { 'X-Proxy-Cookie': `key=${this.secret.mask}` } };
    const abortAfter = async (message, ms) => {
      const port = leader.dial('fetch-proxy.fetch');
      port.postMessage(message);
      await new Promise((done) => setTimeout(done, ms));
      port.disconnect();
    };
    await this.stage.inLeader('an aborted request', abortAfter, [message, this.dice.pick([0, 5, 30, 200])]);
    await until('aborted requests to end', () => this.#streams.size === 0);
  }
}
