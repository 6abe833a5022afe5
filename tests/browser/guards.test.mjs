// What the agent may not reach: the leader, our own pages, local files, and the sites that the user blocked.
import assert from 'node:assert/strict';
import { click, fails, goTo, isAttached, letGo, skipTime, tabsOf } from '../support/agent.mjs';
import { HOSTED, html, outcome, redirect, scenario, sleep, until } from '../support/index.mjs';

const REFUSED = /slicc: refused: /;
const BLOCKED = /the user blocked this site/;

scenario('the leader can be raised and nothing else, and /preview/ pages can be driven', async (stage) => {
  await stage.start();
  const leader = await stage.attach((await stage.listed(HOSTED)).targetId);
  await leader.send('Page.enable');
  await leader.send('Page.bringToFront');
  assert.deepEqual([(await stage.listed(HOSTED)).active, await isAttached(stage, leader)], [true, false]);
  await fails(leader.evaluate('1'), REFUSED);
  await fails(stage.cdp('Target.closeTarget', leader), REFUSED);
  assert.equal(await (await stage.agentOpens(`${HOSTED}/preview/a.html`)).evaluate('6 * 7'), 42);
});

scenario('guarded pages and methods are refused', async (stage) => {
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/');
  const options = `chrome-extension://${stage.browser.extensionId}/options.html`;
  for (const url of [`${HOSTED}/?slicc=leader`, `${HOSTED}/?cherry=1`, 'file:///', 'chrome://version', options]) {
    await fails(stage.cdp('Target.createTarget', { url }), REFUSED);
    await fails(tab.send('Page.navigate', { url }), REFUSED);
  }
  await fails(stage.cdp('Target.createTarget', { url: 'options.html' }), /absolute URL/);
  const commands = {
    'DOM.setFileInputFiles': {},
    'Input.dispatchDragEvent': { data: { files: ['/a'] } },
    'Target.setAutoAttach': {},
    'Debugger.enable': {},
    'Network.loadNetworkResource': {},
    'Storage.clearDataForOrigin': { origin: HOSTED, storageTypes: 'all' },
    'DOMStorage.getDOMStorageItems': { storageId: { storageKey: `${HOSTED}/`, isLocalStorage: true } },
    'CacheStorage.requestEntries': { cacheId: `${HOSTED}/|a`, origin: 'https://shop.test' },
  };
  for (const [method, params] of Object.entries(commands)) await fails(tab.send(method, params), REFUSED);
  await tab.send('Storage.clearDataForOrigin', { origin: 'https://shop.test', storageTypes: 'local_storage' });
});

scenario('no script of the agent follows its tab back into an extension page', async (stage) => {
  await stage.start();
  const page = await stage.browser.open(`chrome-extension://${stage.browser.extensionId}/options.html`);
  await page.call('Page.navigate', { url: 'https://shop.test/' });
  const tab = await stage.attach((await stage.listed('shop.test')).targetId);
  const mark = 'window.agentWasHere = true';
  await tab.send('Page.addScriptToEvaluateOnNewDocument', { source: mark });
  const race = (sessionId, expression) =>
    Promise.allSettled(
      ['history.back()', ...Array(300).fill(expression)].map((expression) =>
        link.cdp('Runtime.evaluate', { expression }, sessionId),
      ),
    );
  await stage.inLeader('the race', race, [tab.sessionId, mark]);
  await until('the options page', async () => (await outcome(page.run('!!chrome.runtime?.id'))).value);
  await fails(tab.evaluate(mark), REFUSED);
  assert.equal(await page.run('window.agentWasHere'), undefined);
});

async function startWithBankBlocked(stage, before = () => {}) {
  const headers = { 'set-cookie': 'login=mine; Secure' };
  stage.routes['/account'] = (request, response, url) => {
    stage.seen.push({ host: url.host });
    html('<title>Balance</title>', headers)(request, response);
  };
  await stage.start();
  await before();
  await stage.configure({ blocked: ['bank.test'] });
  stage.seen.length = 0;
}

scenario('a blocked site shows only its origin, and takes no session', async (stage) => {
  await startWithBankBlocked(stage, () => stage.browser.open('https://www.bank.test/account?mine'));
  const { targetId, url, title } = await stage.listed('bank.test');
  assert.deepEqual([url, title], ['https://www.bank.test/', 'https://www.bank.test/']);
  await fails(stage.attach(targetId), BLOCKED);
  await fails(stage.session(`${targetId}.script`).evaluate('1'), BLOCKED);
  await fails(stage.cdp('Target.closeTarget', { targetId }), BLOCKED);
  await fails(stage.cdp('Target.createTarget', { url }), BLOCKED);
  await stage.browser.open('https://bank.test/account');
  assert.deepEqual(await stage.events('Page.frameNavigated'), []);
});

scenario('a blocked site is not reached by redirect, script, frame, request or popup', async (stage) => {
  await startWithBankBlocked(stage);
  const bank = 'https://bank.test/account';
  stage.routes['/hop'] = redirect(bank);
  stage.routes['/shop'] = html(`<a href="${bank}?popup" target="_blank">Bank</a>`);
  for (const leave of [
    (tab) => tab.send('Page.navigate', { url: 'https://shop.test/hop' }),
    (tab) => tab.evaluate(`location = '${bank}'`),
  ]) {
    const tab = await stage.agentOpens('https://shop.test/');
    await outcome(leave(tab));
    await letGo(stage, tab);
    await fails(tab.evaluate('document.title'), BLOCKED);
  }
  const tab = await stage.agentOpens('https://shop.test/shop');
  await fails(tab.send('Page.navigate', { url: bank }), BLOCKED);
  await tab.evaluate(
    `new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), { src: '${bank}', onload })))`,
  );
  assert.equal(
    await tab.evaluate(`fetch('${bank}', { mode: 'no-cors' }).then(() => 'sent', () => 'stopped')`),
    'stopped',
  );
  assert.deepEqual(stage.seen, []);
  await click(tab, 'a');
  await sleep(500);
  await until('the popup to close', async () => !(await tabsOf(stage, { url: `${bank}?popup` })).length);
  assert.deepEqual(stage.seen, []);
});

scenario('a blocked site is not reached by WebSocket', async (stage) => {
  const greeted = [];
  stage.routes['/socket'] = (_, response, { host }) => {
    greeted.push(host);
    response.end();
  };
  await startWithBankBlocked(stage);
  const tab = await stage.agentOpens('https://shop.test/');
  for (const host of ['bank.test', 'other.test']) {
    await tab.evaluate(`new Promise((onclose) => Object.assign(new WebSocket('wss://${host}/socket'), { onclose }))`);
  }
  assert.deepEqual(greeted, ['other.test']);
});

scenario(
  'a blocked site is not reached through a service worker, but its own goes on serving the user',
  async (stage) => {
    const reached = [];
    stage.routes['/relay.js'] = (_, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(`onactivate = () => clients.claim();
      onfetch = (event) => event.respondWith(fetch(event.request));`);
    stage.routes['/call'] = (_, response, { host, search }) => {
      reached.push(host + search);
      response.end();
    };
    const callThroughWorker = (url) => `new Promise((done) => {
    navigator.serviceWorker.oncontrollerchange = () => fetch('${url}', { mode: 'no-cors' }).catch(() => {}).then(() => done());
    navigator.serviceWorker.register('/relay.js');
  })`;
    await startWithBankBlocked(stage);
    await (await stage.agentOpens('https://shop.test/')).evaluate(callThroughWorker('https://bank.test/call?agent'));
    await (await stage.browser.open('https://bank.test/')).run(callThroughWorker('https://bank.test/call?user'));
    assert.deepEqual(reached, ['bank.test?user']);
  },
);

scenario('history is no way to a blocked site, but the user still gets there', async (stage) => {
  let page;
  await startWithBankBlocked(stage, async () => {
    page = await stage.browser.open('https://bank.test/account?mine');
    await page.call('Page.navigate', { url: 'https://shop.test/' });
  });
  const tab = await stage.attach((await stage.listed('shop.test')).targetId);
  for (const domain of ['Page', 'Runtime', 'Network']) await tab.send(`${domain}.enable`);
  const { entries } = await tab.send('Page.getNavigationHistory');
  assert.deepEqual([entries[0].url, entries[0].title], ['https://bank.test/', 'https://bank.test/']);
  await outcome(tab.send('Page.navigateToHistoryEntry', { entryId: entries[0].id }));
  await letGo(stage, tab);
  await fails(tab.evaluate('document.title'), BLOCKED);
  assert.doesNotMatch(JSON.stringify(await stage.pushed()), /Balance|\?mine|login=/);

  await page.call('Page.navigate', { url: 'https://shop.test/' });
  await stage.listed('shop.test');
  await goTo(tab, 'https://shop.test/');
  await skipTime(stage, 5);
  await page.call('Page.navigate', { url: 'https://bank.test/account' });
  await until('my bank', async () => (await outcome(page.run('document.title'))).value === 'Balance');
});

scenario("a page with a blocked site's frame is refused until a reload leaves it out", async (stage) => {
  stage.routes['/shop'] = html('<iframe src="https://bank.test/account"></iframe>');
  await startWithBankBlocked(stage, () => stage.browser.open('https://shop.test/shop'));
  const tab = await stage.attach((await stage.listed('shop.test')).targetId);
  await fails(tab.send('Page.captureScreenshot'), /frame of a blocked site/);
  await goTo(tab, 'https://shop.test/shop');
  assert.deepEqual(stage.seen, []);
});

scenario('cookie commands work, and pass over the leader and blocked sites', async (stage) => {
  await startWithBankBlocked(stage, async () => {
    for (const origin of ['https://bank.test', 'https://other.test', HOSTED])
      await stage.browser.open(`${origin}/account`);
  });
  const tab = await stage.agentOpens('https://shop.test/');
  const domains = ({ cookies }) => cookies.map(({ domain }) => domain).sort();
  await tab.send('Network.setCookies', { cookies: [{ name: 'a', value: 'b', url: 'https://shop.test/' }] });
  const urls = ['https://bank.test/', 'https://other.test/', 'https://shop.test/', HOSTED];
  for (const answer of [
    tab.send('Network.getAllCookies'),
    tab.send('Network.getCookies', { urls }),
    stage.cdp('Storage.getCookies'),
  ]) {
    assert.deepEqual(domains(await answer), ['other.test', 'shop.test']);
  }
  await fails(tab.send('Network.setCookie', { name: 'a', value: 'b', url: 'https://bank.test/' }), BLOCKED);
  await fails(tab.send('Storage.setCookies', { cookies: [{ name: 'a', value: 'b', domain: '.sliccy.ai' }] }), REFUSED);
  await fails(tab.send('Network.deleteCookies', { name: 'login', domain: 'bank.test' }), BLOCKED);
  await fails(tab.send('Storage.clearDataForOrigin', { origin: 'https://bank.test', storageTypes: 'all' }), BLOCKED);
  await tab.send('Network.clearBrowserCookies');
  assert.deepEqual(domains(await stage.browser.send('Storage.getCookies')), ['bank.test', 'www.sliccy.ai']);
});
