// The fetch proxy's standard mode.
import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { html, outcome, plain, redirect, scenario, sleep, until } from '../support/index.mjs';

const API = 'https://api.test';

const failureOf = async (request) => (await outcome(request)).error ?? 'no failure';
const inUtf8 = (text) => Buffer.from(text).toString('latin1');
const rules = async (stage) => JSON.stringify(await stage.inWorker('chrome.declarativeNetRequest.getSessionRules()'));

/** Leaves a request open as `window.call`, whose `text` grows with the response. */
const beginCall = (stage, url, headers = {}) =>
  stage.leader.run(
    (url, headers) => {
      const call = (window.call = { port: leader.dial('fetch-proxy.fetch'), text: '' });
      call.port.onMessage.addListener(({ dataBase64 = '', error }) => {
        call.text += atob(dataBase64);
        call.error ??= error;
      });
      call.port.postMessage({ type: 'request', url, method: 'GET', headers });
    },
    url,
    headers,
  );

/** Gives a function that waits for a request to `/held`, and gives its unfinished response. */
function hold(stage) {
  const held = [];
  stage.routes['/held'] = (_, response) => held.push(response);
  return () => until('the request', () => held.shift());
}

scenario('a request arrives as it was written', async (stage) => {
  await stage.start();
  const headers = {
    'X-Proxy-Cookie': 'town=Köln',
    'X-Proxy-Origin': 'https://front.test',
    'X-Proxy-Referer': 'https://front.test/cart',
    'X-Proxy-Proxy-Authorization': 'Basic ZmFrZQ==',
    'User-Agent': 'checker/1',
    'X-Price': '5 €',
  };
  const seen = await stage.arrival('ann:p%40ss@api.test', { method: 'PATCH', headers, body: 'héllo' });
  assert.deepEqual([seen.method, seen.body], ['PATCH', 'héllo']);
  assert.deepEqual(seen.headers, {
    host: 'api.test',
    connection: 'keep-alive',
    'content-length': '6',
    accept: '*/*',
    'accept-encoding': seen.headers['accept-encoding'],
    authorization: `Basic ${btoa('ann:p@ss')}`,
    cookie: inUtf8('town=Köln'),
    origin: 'https://front.test',
    referer: 'https://front.test/cart',
    'proxy-authorization': 'Basic ZmFrZQ==',
    'user-agent': 'checker/1',
    'x-price': inUtf8('5 €'),
  });

  const { headers: next } = await stage.arrival('api.test', { method: 'POST' });
  assert.deepEqual([next.origin, next.cookie, next.referer], [API, undefined, undefined]);
});

scenario('parallel requests to one URL each get their own cookie, both ways', async (stage) => {
  stage.routes['/me'] = async (request, response) => {
    await sleep(request.headers.cookie?.length ?? 0);
    plain('', { 'set-cookie': request.headers.cookie ?? 'none' })(request, response);
  };
  await stage.start();
  const cookies = Array.from({ length: 40 }, (_, i) => (i % 5 ? `user=${'x'.repeat(40 - i)}` : 'none'));
  const ask = (cookie) => stage.fetch(`${API}/me`, { headers: cookie === 'none' ? {} : { 'X-Proxy-Cookie': cookie } });
  const answers = await Promise.all(cookies.map(ask));
  assert.deepEqual(
    answers.flatMap(({ headers }) => JSON.parse(headers['x-proxy-set-cookie'])),
    cookies,
  );
});

scenario("the cookies that the asked site sets on a redirect are reported, scrubbed, and no other's", async (stage) => {
  await stage.start();
  const { value, mask } = await stage.store('KEY', ['api.test']);
  const hop = (cookies, location) => (_, response) =>
    response.writeHead(302, { 'set-cookie': cookies, location }).end();
  stage.routes['/login'] = hop(['sid=1', `key=${value}`], 'https://other.test/away');
  stage.routes['/away'] = hop('sid=other', `${API}/home`);
  stage.routes['/home'] = plain('', { 'set-cookie': 'sid=2' });
  const { headers } = await stage.fetch(`${API}/login`, { method: 'POST' });
  assert.deepEqual(JSON.parse(headers['x-proxy-set-cookie']), ['sid=1', `key=${mask}`, 'sid=2']);
});

scenario('a rule with a credential ends with its request, and other rules are reused', async (stage) => {
  const arrived = hold(stage);
  await stage.start();
  await stage.arrival('api.test');
  const before = await rules(stage);
  await stage.arrival('api.test');
  assert.equal(await rules(stage), before);

  for (const end of [
    (response) => response.end(),
    () => stage.leader.run('call.port.disconnect()'),
    () => stage.restartWorker(),
  ]) {
    await beginCall(stage, `${API}/held`, { 'X-Proxy-Cookie': 'sid=fake' });
    const response = await arrived();
    assert.match(await rules(stage), /sid=fake/);
    await end(response);
    await until('the rule to go', async () => !(await rules(stage)).includes('sid=fake'));
  }
  assert.equal((await stage.arrival('api.test', { headers: { 'X-Proxy-Cookie': 'a=1' } })).headers.cookie, 'a=1');
});

scenario("the user's pages, cookies and cache are left alone", async (stage) => {
  let count = 0;
  stage.routes['/login'] = html('', { 'set-cookie': 'login=user; Secure' });
  stage.routes['/plant'] = plain('', { 'set-cookie': 'login=agent; Secure' });
  stage.routes['/count'] = (_, response) =>
    response.writeHead(200, { 'cache-control': 'max-age=600' }).end(`${++count}`);
  await stage.start();
  const user = await stage.browser.open('https://bank.test/login');
  assert.equal((await stage.arrival('bank.test', { headers: { 'User-Agent': 'agent' } })).headers.cookie, undefined);
  await stage.fetch('https://bank.test/plant');

  const [mark] = /\.rule\d+/.exec(await rules(stage));
  const { headers } = await user.run(`fetch("/echo#1${mark}").then((response) => response.json())`);
  assert.equal(headers.cookie, 'login=user');
  assert.match(headers['user-agent'], /Chrome/);

  for (const [method, text] of [
    ['GET', '1'],
    ['GET', '2'],
    ['POST', '3'],
    ['POST', '4'],
  ]) {
    const response = await stage.fetch('http://api.test/count', { method });
    assert.deepEqual([response.text, response.headers['cache-control']], [text, 'max-age=600']);
  }
});

scenario('each redirect gets only what is meant for its host', async (stage) => {
  stage.routes['/hop'] = (request, response, { searchParams }) =>
    redirect(searchParams.get('to'), +searchParams.get('status'))(request, response);
  stage.routes['/loop'] = redirect('/loop');
  await stage.start();
  const { value, mask } = await stage.store('KEY', ['api.test']);
  async function after(status, to) {
    const headers = { 'X-Proxy-Cookie': 'a=1', authorization: 'plain', 'x-key': mask };
    await stage.fetch(`${API}/hop?status=${status}&to=${to}`, { method: 'POST', headers, body: mask });
    const seen = stage.seen.pop();
    return [seen.method, seen.body, seen.headers.cookie, seen.headers.authorization, seen.headers['x-key']];
  }
  assert.deepEqual(await after(307, '/echo'), ['POST', value, 'a=1', 'plain', value]);
  assert.deepEqual(await after(303, '/echo'), ['GET', '', 'a=1', 'plain', value]);
  for (const to of ['https://other.test/echo', 'http://api.test/echo']) {
    assert.deepEqual(await after(308, to), ['POST', mask, undefined, undefined, undefined]);
  }
  assert.match(await failureOf(stage.fetch(`${API}/loop`)), /more than 20 redirects/);
  assert.match(await failureOf(after(302, 'app://done')), /other than an http/);
  // Chrome upgrades all of .dev by itself.
  assert.equal(JSON.parse((await stage.fetch('http://site.dev/echo')).text).headers.origin, 'https://site.dev');
});

scenario('a response is described as it is delivered', async (stage) => {
  stage.routes['/packed'] = plain(gzipSync('squeezed'), { 'content-encoding': 'gzip', 'x-proxy-set-cookie': '["a"]' });
  stage.routes['/locked'] = (_, response) =>
    response.writeHead(401, { 'www-authenticate': 'Basic realm="x"', 'x-price': inUtf8('€'), 'x-town': 'Köln' }).end();
  await stage.start();
  const packed = await stage.fetch(`${API}/packed`);
  assert.equal(packed.text, 'squeezed');
  assert.deepEqual(Object.keys(packed.headers).sort(), ['cache-control', 'content-type', 'date']);
  const { status, headers } = await stage.fetch(`${API}/locked`);
  assert.deepEqual(
    [status, headers['www-authenticate'], headers['x-price'], headers['x-town']],
    [401, 'Basic realm="x"', inUtf8('€'), 'Köln'],
  );
});

scenario('a stream flows as it comes, and ends when either side does', async (stage) => {
  const arrived = hold(stage);
  await stage.start();
  const { value, mask } = await stage.store('KEY', ['api.test']);
  const shows = (text) => until(text, async () => (await stage.leader.run('call.text')) === text);

  await beginCall(stage, `${API}/held`);
  const aborted = (await arrived()).setHeader('content-type', 'text/event-stream');
  aborted.write(`one ${value.slice(0, 12)}`);
  await shows('one ');
  aborted.write(`${value.slice(12)}.`);
  await shows(`one ${mask}.`);
  await stage.leader.run('call.port.disconnect()');
  await until('the connection to close', () => aborted.destroyed);

  await beginCall(stage, `${API}/held`);
  const broken = await arrived();
  broken.write(`two ${value.slice(0, -1)}`);
  await shows('two ');
  broken.destroy();
  assert.match(await until('an error', () => stage.leader.run('call.error')), /broke off/);
  await shows('two ');
});

scenario('what cannot be done is named, and nothing is sent', async (stage) => {
  await stage.start();
  const { mask } = await stage.store('KEY', ['api.test']);
  for (const [url, init, cause] of [
    ['file:///none', {}, /not a whole http/],
    [`${API}/echo`, { headers: { 'X-Proxy-Cookie': 'a\r\nx-more: b' } }, /line break/],
    [`${API}/echo`, { headers: { count: 1 } }, /object of strings/],
    [`${API}/echo`, { body: 'x' }, /body with GET/],
    ['https://other.test/echo', { headers: { 'x-key': mask } }, /forbidden: KEY on other.test/],
    ['https://api.test:444/echo', {}, /api.test: net::ERR_NAME_NOT_RESOLVED/],
  ]) {
    assert.match(await failureOf(stage.fetch(url, init)), cause);
  }
  const tooLarge = await stage.inLeader(
    'an answer',
    (url) =>
      new Promise((answered) => {
        const port = leader.dial('fetch-proxy.fetch');
        port.onMessage.addListener(answered);
        port.postMessage({ type: 'request', url, method: 'POST', headers: {}, requestBodyTooLarge: true });
      }),
    [`${API}/echo`],
  );
  assert.deepEqual(tooLarge, { type: 'response-head', status: 413, statusText: 'Payload Too Large', headers: {} });
  assert.deepEqual(stage.seen, []);
});

scenario('a blocked site is not reached, not by redirect or mount either, and the log says so', async (stage) => {
  stage.routes['/hop'] = redirect('https://www.bank.test/echo');
  await stage.start();
  await stage.configure({ blocked: ['bank.test', 'da.live'] });
  const { mask } = await stage.store('KEY', ['api.test']);
  assert.match(await failureOf(stage.fetch('https://BANK.test./echo')), /blocked/);
  assert.match(await failureOf(stage.fetch(`${API}/hop`, { headers: { 'x-key': mask } })), /blocked/);
  const mount = { type: 'mount.da-sign-and-forward', envelope: { method: 'GET', path: '/echo', imsToken: 'fake' } };
  assert.match(
    (await stage.inLeader('the mount', (call) => leader.ask('mount.sign-and-forward', call), [mount])).error,
    /blocked/,
  );
  await outcome(stage.fetch('https://other.test/echo', { headers: { 'x-key': mask } }));
  assert.deepEqual(stage.seen, []);

  const log = await until('the log', async () => {
    const { activity = [] } = await stage.inWorker('chrome.storage.session.get("activity")');
    return activity.at(-1)?.place === 'other.test' && activity;
  });
  assert.deepEqual(
    log.map(({ action, place }) => `${action.Refused ? 'Refused' : (action.SecretUsed ?? action)} ${place}`),
    [
      'Refused bank.test.',
      'Request api.test',
      'KEY api.test',
      'Refused www.bank.test',
      'Refused admin.da.live',
      'Refused other.test',
    ],
  );
});

scenario('a reply may be silent for longer than Chrome lets a worker idle', async (stage) => {
  const arrived = hold(stage);
  await stage.start();
  await stage.leader.run('link.port.disconnect()');
  await beginCall(stage, `${API}/held`);
  const response = await arrived();
  await sleep(35_000);
  response.end('at last');
  await until('the reply', async () => (await stage.leader.run('call.text')) === 'at last');
});

scenario('requests work again after the listeners have gone', async (stage) => {
  stage.routes['/hop'] = redirect('/echo');
  await stage.start();
  const isListening = () => stage.inWorker('chrome.webRequest.onBeforeRedirect.hasListeners()');
  await stage.fetch(`${API}/hop`);
  assert(await isListening());
  await until('the listeners to go', async () => !(await isListening()), 25_000);
  assert.equal((await stage.fetch(`${API}/hop`)).status, 200);
});

scenario('a stored secret cannot be read in ranges, which still add up to the file', async (stage) => {
  await stage.start();
  const { value, mask } = await stage.store('KEY', ['api.test']);
  const around = (middle) => `${'a'.repeat(1000)}${middle}${'z'.repeat(1000)}`;
  const file = around(value);
  stage.routes['/file'] = ({ headers }, response) => {
    const [first, last] = headers.range.match(/\d+/g).map((place) => Math.min(place, file.length - 1));
    response.writeHead(206, { 'content-range': `bytes ${first}-${last}/${file.length}` });
    response.end(file.slice(first, last + 1));
  };
  for (let first = 990; first < 1010 + value.length; first += 5) {
    const { headers, text } = await stage.fetch(`${API}/file`, { headers: { range: `bytes=${first}-${first + 4}` } });
    assert.equal(text, around(mask).slice(first, first + 5));
    assert.equal(headers['content-range'], `bytes ${first}-${first + 4}/${file.length}`);
  }
});
