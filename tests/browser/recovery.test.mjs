// Sessions outlast what Chrome does to the attachment, and every command gets an answer or a cause.
import assert from 'node:assert/strict';
import { click, fails, goTo, isAttached, letGo, skipTime, tabsOf } from '../support/agent.mjs';
import { html, outcome, scenario, until } from '../support/index.mjs';

const addFrame = (page, src) =>
  page.run((src) => {
    const root = document.body.appendChild(document.createElement('div')).attachShadow({ mode: 'closed' });
    return new Promise((done) =>
      root.append(Object.assign(document.createElement('iframe'), { src, onload: () => done() })),
    );
  }, src);

const upsets = {
  'a worker restart': (stage) => stage.restartWorker(),
  'a dropped port': async (stage) => {
    await stage.leader.run('link.port.disconnect()');
    await stage.dial();
  },
  "another extension's frame": async (stage) => addFrame(await stage.userSees('shop.test'), stage.bystander.url),
  'a silent detach': (stage, tab) => stage.inWorker((tabId) => chrome.debugger.detach({ tabId }), +tab.targetId),
};

for (const [name, upset] of Object.entries(upsets)) {
  scenario(`after ${name}, the session has its domains, scripts and overrides`, async (stage) => {
    stage.routes['/strict'] = html('', { 'content-security-policy': "default-src 'none'" });
    await stage.start({ bystander: true });
    const tab = await stage.agentOpens('https://shop.test/');
    await tab.send('Runtime.enable');
    await tab.send('Emulation.setUserAgentOverride', { userAgent: 'tester' });
    const add = (source) => tab.send('Page.addScriptToEvaluateOnNewDocument', { source });
    const [removed] = [await add('window.removed = 1'), await add('var kept = (window.kept ?? 0) + 1')];
    await tab.evaluate('console.log("before")');
    await upset(stage, tab);
    await stage.leader.run('link.pushed.length = 0');
    await tab.send('Page.removeScriptToEvaluateOnNewDocument', removed);
    await goTo(tab, 'https://shop.test/strict');
    const state = await tab.evaluate('console.log("after"), [navigator.userAgent, window.kept, window.removed]');
    assert.deepEqual(state, ['tester', 1, null]);
    assert.deepEqual(
      (await stage.events('Runtime.consoleAPICalled')).map(({ params }) => params.args[0].value),
      ['after'],
    );
    await stage.checkBridgeUndisturbed();
  });
}

scenario('a command that may have acted is not repeated', async (stage) => {
  await stage.start({ bystander: true });
  const tab = await stage.agentOpens('https://shop.test/');
  const page = await stage.userSees('shop.test');
  const running = fails(tab.evaluate('window.runs = (window.runs ?? 0) + 1; new Promise(() => {})'), /not repeated/);
  await until('the command', () => page.run('window.runs'));
  await addFrame(page, stage.bystander.url);
  await running;
  assert.equal(await tab.evaluate('runs'), 1);
});

scenario('an idle tab is let go and revives, unless it is recording', async (stage) => {
  await stage.start();
  const [idle, recording] = [await stage.agentOpens('https://idle.test/'), await stage.agentOpens('https://rec.test/')];
  await recording.send('Network.enable');
  await skipTime(stage, 61);
  await letGo(stage, idle);
  assert(await isAttached(stage, recording));
  for (const host of ['idle.test', 'rec.test']) {
    const page = await stage.userSees(host);
    await until(`${host} to be hidden`, () => page.run('document.hidden'));
  }
  assert.deepEqual(
    [await idle.evaluate('document.hidden'), await recording.evaluate('document.hidden')],
    [false, false],
  );
});

scenario('requests that the agent has paused go on when the port is lost', async (stage) => {
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/');
  await tab.send('Fetch.enable');
  const request = (await stage.userSees('shop.test')).run('fetch("/echo").then(({ status }) => status)');
  await stage.event('Fetch.requestPaused');
  await stage.leader.run('link.port.disconnect()');
  assert.equal(await request, 200);
});

scenario('sessions end when the leader reloads', async (stage) => {
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/');
  await stage.leader.run('void location.reload()');
  await letGo(stage, tab);
  await stage.lead();
  await fails(tab.evaluate('1'), /No tab attached for sessionId/);
});

scenario('a closed tab fails its own commands and no others', async (stage) => {
  await stage.start();
  const [closed, kept] = [await stage.agentOpens('https://closed.test/'), await stage.agentOpens('https://kept.test/')];
  const pending = outcome(closed.evaluate('new Promise(() => {})'));
  await stage.inWorker((id) => chrome.tabs.remove(id), +closed.targetId);
  assert((await pending).error);
  assert.equal(await kept.evaluate('location.host'), 'kept.test');
  await stage.checkBridgeUndisturbed();
});

scenario('a discarded tab wakes, with or without a session', async (stage) => {
  await stage.start();
  const discard = async () => {
    const [{ id }] = await tabsOf(stage, { url: 'https://shop.test/*' });
    assert((await stage.inWorker((id) => chrome.tabs.discard(id), id)).discarded);
  };
  const first = await stage.agentOpens('https://shop.test/');
  await stage.cdp('Target.detachFromTarget', first);
  await discard();
  const tab = await stage.attach((await stage.listed('shop.test')).targetId);
  assert.equal(await tab.evaluate('location.host'), 'shop.test');
  await skipTime(stage, 61);
  await letGo(stage, tab);
  await discard();
  assert.equal(await tab.evaluate('location.host'), 'shop.test');
});

scenario('a discarded tab that wakes takes clicks and screenshots, and stays in the background', async (stage) => {
  stage.routes['/button'] = html('<button onclick="window.clicked = true">Buy</button>');
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/button');
  const inFront = async () => (await tabsOf(stage, { active: true }))[0].id;
  const front = await inFront();
  await stage.inWorker((id) => chrome.tabs.discard(id), +tab.targetId);
  await until('the tab to wake', async () => (await outcome(tab.evaluate('1'))).value);
  await click(tab, 'button');
  assert.equal(await tab.evaluate('window.clicked'), true);
  assert((await tab.send('Page.captureScreenshot')).data);
  assert.equal(await inFront(), front);
});

scenario('a frozen tab thaws', async (stage) => {
  await stage.start();
  const page = await stage.browser.open('https://shop.test/', { background: true });
  await page.run('document.onfreeze = () => (window.froze = true)');
  await page.call('Page.setWebLifecycleState', { state: 'frozen' });
  const tab = await stage.attach((await stage.listed('shop.test')).targetId);
  assert.equal(await tab.evaluate('new Promise((done) => setTimeout(done, 10, window.froze))'), true);
});

scenario('a crash is named, and the next command loads the page again', async (stage) => {
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/');
  const crash = async () => void outcome((await stage.userSees('shop.test')).call('Page.crash'));
  const running = fails(tab.evaluate('new Promise(() => {})'), /crashed/);
  await crash();
  await running;
  assert.equal(await tab.evaluate('location.host'), 'shop.test');

  await skipTime(stage, 61);
  await letGo(stage, tab);
  const crashed = new Promise((done) =>
    stage.browser.onEvent(({ method }) => method === 'Inspector.targetCrashed' && done()),
  );
  await crash();
  await crashed;
  assert.equal(await tab.evaluate('location.host'), 'shop.test');
});

scenario('a tab that crashed before its first page came can be used again', async (stage) => {
  stage.routes['/never'] = () => {};
  await stage.start();
  const known = new Set((await stage.browser.targets()).map(({ targetId }) => targetId));
  const isNew = ({ type, targetId }) => type === 'page' && !known.has(targetId);
  const { targetId } = await stage.cdp('Target.createTarget', { url: 'https://shop.test/never' });
  const page = await stage.browser.attach((await stage.browser.targets()).find(isNew).targetId);
  await page.call('Page.stopLoading');
  void outcome(page.call('Page.crash'));
  await until('the crash', async () => (await tabsOf(stage, { status: 'unloaded' })).length);
  const tab = await stage.attach(targetId);
  await tab.send('Page.navigate', { url: 'https://shop.test/' });
  assert.equal(await tab.evaluate('location.host'), 'shop.test');
});

scenario('a crashed page that the user has loaded again keeps what they did there', async (stage) => {
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/');
  const running = fails(tab.evaluate('new Promise(() => {})'), /crashed/);
  void outcome((await stage.userSees('shop.test')).call('Page.crash'));
  await running;
  await stage.inWorker((id) => chrome.tabs.update(id, { url: 'https://shop.test/again' }), Number(tab.targetId));
  await stage.event('Page.frameNavigated', ({ params }) => params.frame.url.endsWith('/again'));
  await (await stage.userSees('shop.test')).run('window.draft = "Dear Ada"');
  assert.equal(await tab.evaluate('window.draft'), 'Dear Ada');
});

scenario('a page that hangs is named, and a script that waits on a live page is left to wait', async (stage) => {
  await stage.start();
  const [hung, alive] = [await stage.agentOpens('https://hung.test/'), await stage.agentOpens('https://alive.test/')];
  const waiting = alive.send(
    'Runtime.evaluate',
    { expression: 'new Promise((done) => (window.done = done))', awaitPromise: true },
    60_000,
  );
  await fails(hung.send('Runtime.evaluate', { expression: 'for (;;);' }, 29_000), /has not answered in 20 s/);
  await alive.evaluate('done(42)');
  assert.equal((await waiting).result.value, 42);
});

scenario('a page that Chrome forbids is named', async (stage) => {
  await stage.start();
  await stage.browser.open('https://chromewebstore.google.com/');
  const tab = await stage.attach((await stage.listed('chromewebstore')).targetId);
  await fails(tab.evaluate('1'), /Chrome forbids control of this page/);
});
