// Only the leader document may use the ports, and nothing that it sends stops the worker.
import assert from 'node:assert/strict';
import { fails } from '../support/agent.mjs';
import { HOSTED, outcome, scenario, until } from '../support/index.mjs';

const ALL = ['bridge', 'fetch', 'secrets', 'mount'];

/** Runs in any document. Gives the ports that served it; each must answer one way or the other. */
async function knock(extensionId) {
  const attempt = (label, name, message, isServed) =>
    new Promise((done) => {
      const port = globalThis.chrome?.runtime?.connect(extensionId, { name });
      if (!port) return done([]);
      port.onMessage.addListener((reply) => done(isServed(reply) ? [label] : []));
      port.onDisconnect.addListener(() => {
        void chrome.runtime.lastError;
        done([]);
      });
      port.postMessage(message);
    });
  const hello = { bridge: 1, channelId: 'bridge-knock', kind: 'handshake.hello' };
  const request = { type: 'request', url: 'https://api.test/echo', method: 'GET', headers: {} };
  const mount = { id: 1, type: 'mount.da-sign-and-forward', envelope: { method: 'GET', path: '/', imsToken: 'fake' } };
  const served = await Promise.all([
    attempt('bridge', 'slicc.cdp-bridge', hello, ({ kind }) => kind === 'handshake.welcome'),
    attempt('fetch', 'fetch-proxy.fetch', request, ({ type }) => type === 'response-head'),
    attempt('secrets', 'secrets.crud', { id: 1, type: 'secrets.list' }, ({ response }) => response.entries),
    attempt('mount', 'mount.sign-and-forward', mount, ({ response }) => response.ok),
  ]);
  return served.flat();
}

const servedIn = (stage, page) => page.run(knock, stage.browser.extensionId);
const leaderQuery = (stage) => `?slicc=leader&ext=${stage.browser.extensionId}`;

/** Runs in a page. Gives `kind channelId` of each reply until the port closes or `count` have come. */
const converse = (extensionId, messages, count) =>
  new Promise((done) => {
    const port = chrome.runtime.connect(extensionId, { name: 'slicc.cdp-bridge' });
    const replies = [];
    port.onMessage.addListener(
      ({ kind, channelId }) => replies.push(`${kind} ${channelId}`) === count && done(replies),
    );
    port.onDisconnect.addListener(() => done(replies));
    for (const message of messages) port.postMessage({ bridge: 1, channelId: 'mine', ...message });
  });

scenario('other origins, tabs, frames and extensions are refused on every port', async (stage) => {
  await stage.start({ bystander: true });
  const query = leaderQuery(stage);
  const strangers = [
    `http://localhost:${stage.web.port}/${query}`,
    `${HOSTED}.other.test/${query}`,
    `https://sub.sliccy.ai/${query}`,
    `${HOSTED}/preview/page.html${query}`,
    `${HOSTED}/?cherry=1`,
    stage.bystander.url,
  ];
  for (const url of strangers) assert.deepEqual(await servedIn(stage, await stage.browser.open(url)), [], url);
  const inFrame = async (source) => {
    const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), { src: '/preview/' }));
    await new Promise((loaded) => (frame.onload = loaded));
    return frame.contentWindow.eval(source);
  };
  assert.deepEqual(await stage.leader.run(inFrame, `(${knock})("${stage.browser.extensionId}")`), []);
  assert.deepEqual(await servedIn(stage, stage.leader), ALL);
});

scenario('the document counts, and not the URL that it shows', async (stage) => {
  await stage.start();
  await stage.leader.run(() => history.replaceState(null, '', '/?tray=x'));
  assert.deepEqual(await servedIn(stage, stage.leader), ALL);
  await stage.leader.call('Page.navigate', { url: `${HOSTED}/preview/page.html` });
  await until('the preview', async () =>
    (await outcome(stage.leader.run('location.pathname'))).value?.includes('preview'),
  );
  await stage.leader.run((url) => history.replaceState(null, '', url), `/${leaderQuery(stage)}`);
  assert.deepEqual(await servedIn(stage, stage.leader), []);
});

scenario('a tab that the agent drives is never adopted', async (stage) => {
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/');
  await tab.evaluate(`void (location = '${HOSTED}/${leaderQuery(stage)}&driven')`);
  const page = await stage.userSees('&driven');
  await until('its runtime', async () => (await outcome(page.run('!!chrome.runtime'))).value);
  assert.deepEqual(await servedIn(stage, page), []);
  await fails(tab.evaluate('1'), /refused/);
});

scenario('a loopback leader is admitted once configured, and then the hosted one is not', async (stage) => {
  await stage.start();
  const origin = `http://localhost:${stage.web.port}`;
  await stage.inWorker(async (leader) => {
    await chrome.storage.local.set({ settings: { leader } });
    await chrome.storage.session.remove('leader');
  }, origin);
  await stage.browser.stopWorker();
  await until('the worker to stop', () => stage.leader.run('link.closed'));
  assert.deepEqual(await servedIn(stage, stage.leader), []);
  assert.deepEqual(await servedIn(stage, await stage.browser.open(`${origin}/${leaderQuery(stage)}`)), ALL);
});

scenario('a rejection carries the channel, and a request right behind a cold hello is answered', async (stage) => {
  await stage.start();
  const hello = { kind: 'handshake.hello' };
  const request = { kind: 'cdp.request', id: 1, method: 'Target.getTargets' };
  const replies = (page, messages) => page.run(converse, stage.browser.extensionId, messages, 2);
  const rejected = ['handshake.rejected mine'];
  assert.deepEqual(await replies(await stage.browser.open(`${HOSTED}/preview/`), [hello]), rejected);
  assert.deepEqual(await replies(stage.leader, [{ ...hello, bridge: 2 }]), rejected);
  assert.deepEqual(await replies(stage.leader, [request]), rejected);
  await stage.browser.stopWorker();
  await until('the worker to stop', () => stage.leader.run('link.closed'));
  assert.deepEqual(await replies(stage.leader, [hello, request]), ['handshake.welcome mine', 'cdp.response mine']);
});

scenario('malformed requests get errors, and the session goes on', async (stage) => {
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/');
  const junk = [undefined, null, true, -1.5, 1e308, '', '\ud800', [null], { objectId: 1, url: {}, arguments: [7] }];
  const methods = ['Runtime.callFunctionOn', 'Page.navigate', 'Input.insertText', 'Target.closeTarget', ...junk];
  const send = async (methods, junk, sessionId) => {
    for (const message of junk) link.port.postMessage(message);
    const requests = methods.flatMap((method) =>
      junk.flatMap((params) => [sessionId, undefined, 'none'].map((session) => link.cdp(method, params, session))),
    );
    return (await Promise.allSettled(requests)).filter(({ status }) => status !== 'rejected').length;
  };
  assert.equal(await stage.inLeader('junk', send, [methods, junk, tab.sessionId]), 0);
  assert.equal(await tab.evaluate('6 * 7'), 42);
  await stage.checkBridgeUndisturbed();
});

scenario('a panic is reported, and the worker recovers with its sessions', async (stage) => {
  await stage.start();
  const secret = await stage.store('API_KEY', ['api.test'], { type: 'session.set' });
  const tab = await stage.agentOpens('https://shop.test/');
  await stage.restartWorker();
  await stage.inWorker(() => {
    // The worker expects its own manifest to name a leader, and reads it once per instance.
    const { getManifest } = chrome.runtime;
    chrome.runtime.getManifest = () => void (chrome.runtime.getManifest = getManifest);
    reportError(new Error('a fault outside the wasm'));
  });
  await until('the port to close', () => stage.leader.run('link.closed'));
  await until('a welcome', async () => !(await outcome(stage.dial())).error);
  const fault = () => stage.inWorker(async () => (await chrome.storage.session.get('fault')).fault);
  await until('the report', async () => /panicked at src.worker.leader.mod\.rs:\d+/.test(await fault()));
  assert.equal(await tab.evaluate('location.host'), 'shop.test');
  await stage.checkUnmasks(secret);
});
