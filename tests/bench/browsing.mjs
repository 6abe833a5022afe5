// Work in tabs, and what the extension costs the user's own browsing.
/* global tab */
import assert from 'node:assert/strict';
import { followerPageFor, frontPage } from '../support/hosted.mjs';
import { activeTab, launcherPoint } from '../support/user.mjs';
import { sleep, until, within } from '../support/wait.mjs';
import { putToSleep } from './core.mjs';
import { feature, sample, timed } from './measure.mjs';

/** Long enough for content scripts and a waking worker to finish. */
const SETTLE_MS = 400;

export const browsing = {
  screenshot: timed(5, async () => (await tab('Page.captureScreenshot')).data.startsWith('iVBORw0KGgo')),
  'type-50-keys': timed(3, async () => {
    const input = async (code) =>
      (await tab('Runtime.evaluate', { expression: `document.querySelector("input")${code}` })).result.value;
    await input('.select()');
    const line = crypto.randomUUID().padEnd(50, '.');
    for (const text of line)
      for (const type of ['keyDown', 'keyUp']) await tab('Input.dispatchKeyEvent', { type, text });
    return (await input('.value')) === line;
  }),
  'page-load-main-thread': pageLoad,
  'click-to-chat-overlay': feature(async (stage) => {
    const page = await stage.browser.open('https://chat.test/');
    const { x, y } = await launcherPoint(page, 5000);
    return untilChat(stage, () => page.click(x, y));
  }),
  'click-to-chat-panel': feature(async (stage) => {
    const { browser } = stage;
    const { targetId } = await activeTab(browser);
    return untilChat(stage, () => browser.send('Extensions.triggerAction', { id: browser.extensionId, targetId }));
  }),
  // Last, since it ends the session that the others use.
  'navigation-cpu-asleep': navigationAsleep,
};

export const tabs = {
  async '200-tabs'(stage) {
    const open = (i) => stage.browser.send('Target.createTarget', { url: `https://many.test/${i}`, background: true });
    for (let i = 0; i < 200; i++) await open(i);
    const loaded = async () =>
      (await stage.browser.targets()).filter(({ type, title }) => type === 'page' && title === 'many.test');
    await until('200 tabs to load', async () => (await loaded()).length === 200, 300_000);
    await sleep(2000);
    const list = timed(20, async () => (await link.cdp('Target.getTargets')).targetInfos.length > 200);
    const evaluate = timed(
      150,
      async (i) => (await tab('Runtime.evaluate', { expression: `${i}` })).result.value === i,
    );
    return { list: await list(stage), evaluate: await evaluate(stage) };
  },
};

/** From `click` until the follower has its join URL. */
async function untilChat(stage, click) {
  // The host names the official extension in its policy. Here that is whichever one is being timed.
  const follower = followerPageFor(stage.browser.extensionId);
  stage.routes['/'] = (request, response, url) =>
    (url.searchParams.has('cherry') ? follower : frontPage)(request, response, url);
  const echo = stage.routes['/echo'];
  const welcomed = new Promise((done) => {
    stage.routes['/echo'] = (...request) => echo(...request).then(() => done(performance.now()));
  });
  const start = performance.now();
  await click();
  const end = await within(10_000, 'the chat', welcomed).finally(() => (stage.routes['/echo'] = echo));
  assert.match(JSON.parse(stage.seen.at(-1).body).data.joinUrl, /\/join\//);
  return end - start;
}

async function visit(page, i) {
  await page.call('Page.navigate', { url: `https://news.test/${i}` });
  await sleep(SETTLE_MS);
  assert.equal(await page.run('location.pathname + document.readyState'), `/${i}complete`);
}

/** Processor time of the page's main thread for one small page. What exceeds the floor's is the launcher's. */
async function pageLoad({ browser }) {
  const page = await browser.open('https://news.test/');
  return sample(25, async (i) => {
    // The count starts here, and again with the new document.
    await page.call('Performance.enable');
    await visit(page, i);
    const { metrics } = await page.call('Performance.getMetrics');
    await page.call('Performance.disable');
    return metrics.find(({ name }) => name === 'ThreadTime').value * 1000;
  });
}

/** Processor time of the whole browser for a navigation that finds the worker stopped. */
async function navigationAsleep(stage) {
  const page = await stage.browser.open('https://news.test/');
  const processes = async () => (await stage.browser.send('SystemInfo.getProcessInfo')).processInfo;
  // The system counts in steps of 10 ms, so this takes a mean.
  const turns = 10;
  let seconds = 0;
  for (let i = 0; i < turns; i++) {
    await putToSleep(stage);
    await sleep(SETTLE_MS);
    const before = new Map((await processes()).map(({ id, cpuTime }) => [id, cpuTime]));
    await visit(page, i);
    for (const { id, cpuTime } of await processes()) seconds += cpuTime - (before.get(id) ?? 0);
  }
  return (seconds * 1000) / turns;
}
