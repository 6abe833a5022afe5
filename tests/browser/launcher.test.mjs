import assert from 'node:assert/strict';
import { cpSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { EXTENSION, HOSTED, scenario, scratchDir, sidePanel, sleep, until } from '../support/index.mjs';
import { control, fire, hitKey, LAUNCHER, openOverlay, overlayFrame } from '../support/views.mjs';
import { press, reports, visit, welcomes, whereIs } from '../support/views.mjs';

const isGone = (page) => until('the launcher to go', async () => !(await control(page, LAUNCHER)));

test('a page pays for less than 5 KB of script', () => {
  assert(statSync(join(EXTENSION, 'launcher.js')).size < 5000);
});

const pages = {
  'a strict CSP': { headers: { 'content-security-policy': "default-src 'none'; require-trusted-types-for 'script'" } },
  COEP: { headers: { 'cross-origin-embedder-policy': 'require-corp' } },
  'hostile CSS': {
    body: `<style>html { transform: scale(.5) } div, button, iframe, [popover] { display: none !important }
      * { visibility: hidden !important; pointer-events: none !important }</style>
      <main style="position: fixed; inset: 0; z-index: 2147483647; pointer-events: auto !important"></main>`,
  },
};
for (const [name, options] of Object.entries(pages)) {
  scenario(`the chat opens over a page with ${name}, and not before the click`, async (stage) => {
    const page = await visit(stage, options);
    await whereIs(page, LAUNCHER);
    assert.equal(await overlayFrame(page), undefined);
    await openOverlay(stage, page);
    const [{ data, ancestors }] = welcomes(stage);
    assert.deepEqual([data.joinUrl, ancestors[1]], [stage.joinUrl, 'https://shop.test']);
  });
}

const unfit = {
  'a sandboxed page': { headers: { 'content-security-policy': 'sandbox allow-same-origin' } },
  'a page that is not secure': { url: 'http://shop.test/page' },
};
for (const [name, options] of Object.entries(unfit)) {
  scenario(`on ${name} the launcher opens the side panel`, async (stage) => {
    await press(await visit(stage, options), LAUNCHER);
    const { ancestors } = await until('the welcome', () => welcomes(stage)[0]);
    assert.equal(ancestors.length, 1);
    assert(await sidePanel(stage.browser));
  });
}

scenario('the launcher comes back when a page rewrites itself', async (stage) => {
  const page = await visit(stage);
  for (const rewrite of ['document.documentElement.innerHTML = "new"', 'document.write("newer"); document.close()']) {
    await whereIs(page, LAUNCHER);
    await page.run(rewrite);
  }
  await openOverlay(stage, page);
});

scenario('a dragged launcher goes to the nearest edge, and is there on the next page', async (stage) => {
  const page = await visit(stage);
  const mouse = (type, at) => page.call('Input.dispatchMouseEvent', { type, ...at, button: 'left', clickCount: 1 });
  await mouse('mousePressed', await whereIs(page, LAUNCHER));
  for (const type of ['mouseMoved', 'mouseReleased']) await mouse(type, { x: 90, y: 300 });
  const isAtLeft = async (page) => {
    const { x, y } = await whereIs(page, LAUNCHER);
    return x === 32 && Math.abs(y - 300) < 2;
  };
  await until('the left edge', () => isAtLeft(page));
  assert.equal(await overlayFrame(page), undefined);
  await stage.restartWorker();
  const next = await stage.browser.open('https://other.test/page');
  await until('the same place', () => isAtLeft(next));
});

scenario('Escape closes the chat, focus returns, and the chat is kept', async (stage) => {
  const page = await visit(stage);
  await page.run('document.querySelector("input").focus()');
  const overlay = await openOverlay(stage, page);
  await until('a click in the chat', async () => {
    await page.click((await page.run('innerWidth')) - 200, 300);
    return reports(stage, 'clicked').length;
  });
  await hitKey(page.call, 'Escape');
  await until('the focus', () => page.run('document.activeElement.localName === "input"'));

  await hitKey(page.call, 'Tab');
  await hitKey(page.call, 'Enter');
  await isGone(page);
  const follower = await stage.userSees('cherry=1');
  await until('the chat to take keys', async () => {
    return (await overlay.run('document.hasFocus()')) && follower.run('!document.documentElement.inert');
  });
  await hitKey(page.call, 'Escape');
  const isFocused = (node) => node?.properties.some(({ name }) => name === 'focused');
  await until('the focus on the launcher', async () => isFocused(await control(page, LAUNCHER)));
  await fire(stage, 'commands', 'onCommand', 'toggle-overlay');
  await isGone(page);
  assert.equal(welcomes(stage).length, 1);
});

scenario('opening a kept chat again brings back a closed leader', async (stage) => {
  const page = await visit(stage);
  await press(await openOverlay(stage, page), 'Close the chat');
  await stage.browser.send('Target.closeTarget', { targetId: stage.leader.targetId });
  await until(
    'the launcher to tell',
    async () => (await control(page, LAUNCHER))?.description?.value === 'Not running',
  );
  await press(page, LAUNCHER);
  await until('a leader', async () => (await stage.leaders()).length);
});

scenario("the launcher stays out of print, full screen and the app's own pages", async (stage) => {
  const page = await visit(stage);
  for (const [enter, leave] of [
    ['print', ''].map((media) => () => page.call('Emulation.setEmulatedMedia', { media })),
    ['documentElement.requestFullscreen', 'exitFullscreen'].map((method) => () => page.run(`document.${method}()`)),
  ]) {
    await whereIs(page, LAUNCHER);
    await enter();
    await isGone(page);
    await leave();
  }
  const app = await stage.browser.open(`${HOSTED}/`);
  await sleep(1000);
  assert.equal(await control(app, LAUNCHER), undefined);
});

scenario('a page that was open during an update gets one working launcher', async (stage) => {
  const page = await visit(stage);
  await whereIs(page, LAUNCHER);
  const launchers = 'document.querySelectorAll("html > div")';
  await page.run(`void (window.old = ${launchers}[0])`);
  const path = scratchDir();
  cpSync(EXTENSION, path, { recursive: true });
  await stage.browser.send('Extensions.loadUnpacked', { path });
  await until('the new launcher', () => page.run(`!old.isConnected && ${launchers}.length === 1`));
  await press(page, LAUNCHER);
  const overlay = await stage.userSees('/chat.html');
  await until('the overlay to be admitted', () => overlay.run('document.body?.inert === false'));
});
