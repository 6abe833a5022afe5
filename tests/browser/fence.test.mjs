// Whose way to a blocked site is barred: the agent's, in new tabs and late too, and never the user's.
import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { click, fails, goTo, letGo, tabsOf } from '../support/agent.mjs';
import { html, outcome, redirect, scenario, sleep, until } from '../support/index.mjs';

const BANK = 'https://bank.test/account';
const BLOCKED = /the user blocked this site/;
const BANK_PAGE = '<script src="/title.js"></script>';
const script = (source) => (_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(source);

/** Gives the bodies of the requests that reach the bank. */
async function startWithBankBlocked(stage) {
  const reached = [];
  stage.routes['/account'] = async (request, response) => {
    reached.push(await text(request));
    html(BANK_PAGE, { 'cache-control': 'no-store' })(request, response);
  };
  stage.routes['/title.js'] = script('document.title = "Balance"');
  stage.routes['/hop'] = redirect(BANK);
  await stage.start();
  await stage.configure({ blocked: ['bank.test'] });
  return reached;
}

const endsAtBank = (stage) =>
  until('a tab to end at the bank', async () => (await tabsOf(stage, { url: BANK, status: 'complete' }))[0]);
const showsBalance = (page) =>
  until('my bank', async () => (await outcome(page.run('document.title'))).value === 'Balance');

async function agentUsesMyTab(stage, url) {
  const page = await stage.browser.open(url);
  const tab = await stage.attach((await stage.listed(url)).targetId);
  await tab.evaluate('1');
  return { page, tab };
}

const rulesOf = (stage) => stage.inWorker(() => chrome.declarativeNetRequest.getSessionRules());

async function isHandedBack(stage, tab) {
  const rules = await rulesOf(stage);
  const covers = ({ tabIds, resourceTypes }) => tabIds?.includes(+tab.targetId) && resourceTypes;
  return !rules.some(({ condition }) => covers(condition));
}

for (const newWindow of [false, true]) {
  scenario(`a ${newWindow ? 'window' : 'tab'} that the agent opens is fenced from its first request`, async (stage) => {
    const reached = await startWithBankBlocked(stage);
    stage.routes['/framed'] = html(`<title>Shop</title><iframe src="${BANK}"></iframe><img src="${BANK}">`);
    const open = async (url) => (await stage.cdp('Target.createTarget', { url, newWindow })).targetId;
    const [led, framed] = await Promise.all(['https://short.test/hop', 'https://shop.test/framed'].map(open));
    await endsAtBank(stage);
    await fails(stage.attach(led), BLOCKED);
    await until('the shop', async () => (await tabsOf(stage, { title: 'Shop', status: 'complete' })).length);
    assert.equal(await (await stage.attach(framed)).evaluate('document.title'), 'Shop');
    assert.deepEqual(reached, []);
    await showsBalance(await stage.browser.open(BANK));
  });
}

scenario("a tab that the agent's click opens is fenced, and the user's own is not", async (stage) => {
  const reached = await startWithBankBlocked(stage);
  const links = `<a href="${BANK}" target="_blank">Bank</a> <a id="hop" href="https://short.test/hop" target="_blank">Hop</a>`;
  stage.routes['/links'] = html(links);
  const mine = await stage.browser.open('https://search.test/links');
  for (const url of ['https://shop.test/links', `data:text/html,${links}`]) {
    const tab = await stage.agentOpens(url);
    await click(tab, 'a');
    await click(tab, '#hop');
    await until('both to be stopped', async () => (await tabsOf(stage, { url: BANK, status: 'complete' })).length);
    await sleep(500);
    assert.deepEqual(reached, []);
    await stage.cdp('Target.closeTarget', { targetId: tab.targetId });
  }
  await click(await stage.agentOpens('https://shop.test/links'), 'body');
  await mine.run('document.querySelector("a").click()');
  await until('my bank', async () => (await tabsOf(stage, { title: 'Balance' })).length);
});

scenario("a slow redirect after the agent's click, in the tab in front, is still the agent's", async (stage) => {
  const reached = await startWithBankBlocked(stage);
  stage.routes['/slow'] = (...exchange) => setTimeout(redirect(BANK), 3000, ...exchange);
  stage.routes['/shop'] = html('<a href="/slow">Checkout</a>');
  const { tab } = await agentUsesMyTab(stage, 'https://shop.test/shop');
  await click(tab, 'a');
  await letGo(stage, tab);
  await sleep(500);
  assert.deepEqual(reached, []);
});

scenario("the user's form reaches a blocked site from a tab that the agent has used", async (stage) => {
  const reached = await startWithBankBlocked(stage);
  stage.routes['/pay'] = html(`<form method="post" action="${BANK}"><input name="sum" value="12"></form>`);
  const { page, tab } = await agentUsesMyTab(stage, 'https://shop.test/pay');
  await tab.send('Page.enable');
  await until('the tab to be mine', () => isHandedBack(stage, tab));
  await page.run('document.forms[0].submit()');
  await showsBalance(page);
  assert.deepEqual(reached, ['sum=12']);
  await fails(tab.evaluate('document.title'), BLOCKED);
  assert.doesNotMatch(JSON.stringify(await stage.pushed()), /Balance|account/);
});

scenario("the agent's next command fences a tab that was handed back", async (stage) => {
  const reached = await startWithBankBlocked(stage);
  const { tab } = await agentUsesMyTab(stage, 'https://shop.test/page');
  await until('the tab to be mine', () => isHandedBack(stage, tab));
  await outcome(tab.evaluate(`location = '${BANK}'`));
  await endsAtBank(stage);
  await sleep(500);
  assert.deepEqual(reached, []);
});

scenario("the user's link reaches a blocked site through that site's service worker", async (stage) => {
  await startWithBankBlocked(stage);
  stage.routes['/relay.js'] = script('onfetch = (event) => event.respondWith(fetch(event.request))');
  stage.routes['/search'] = html(`<a href="${BANK}">Bank</a>`);
  const bank = await stage.browser.open('https://bank.test/');
  await bank.run('navigator.serviceWorker.register("/relay.js"), navigator.serviceWorker.ready.then(() => {})');
  await stage.agentOpens('https://shop.test/');
  const page = await stage.browser.open('https://search.test/search');
  await until('the page to count as mine', async () => JSON.stringify(await rulesOf(stage)).includes('search.test'));
  await page.run('document.querySelector("a").click()');
  await showsBalance(page);
});

scenario('the agent gains nothing from the service worker of the site in front', async (stage) => {
  const reached = await startWithBankBlocked(stage);
  stage.routes['/relay.js'] = script('onfetch = (event) => event.respondWith(fetch(event.request))');
  const tab = await stage.agentOpens('https://shop.test/');
  const page = await stage.browser.open('https://search.test/');
  await page.run('navigator.serviceWorker.register("/relay.js"), navigator.serviceWorker.ready.then(() => {})');
  await until('the page to count as mine', async () => JSON.stringify(await rulesOf(stage)).includes('search.test'));
  await goTo(tab, 'https://search.test/page');
  assert(await tab.evaluate('!!navigator.serviceWorker.controller'));
  await tab.evaluate(`fetch('${BANK}', { mode: 'no-cors' }).catch(() => {})`);
  assert.deepEqual(reached, []);
});
