// Work in hidden tabs is real, and the user's tab and keyboard stay put.
import assert from 'node:assert/strict';
import { click, tabsOf } from '../support/agent.mjs';
import { html, scenario, until } from '../support/index.mjs';

const FORM = html(`<body style="height: 3000px; background: rgb(0, 200, 0)"><input><input type="file">
  <button onclick="window.clicked = event.isTrusted" onmouseover="window.hovered = true">Buy</button>
  <a href="/terms" target="_blank">Terms</a><b onclick="open('/help', '', 'width=300,height=200')">Help</b>`);

async function checkWorks(stage, tab) {
  await click(tab, 'button');
  await click(tab, 'input');
  await tab.send('Input.insertText', { text: 'Zo' });
  await tab.send('Input.dispatchKeyEvent', { type: 'keyDown', text: 'ë' });
  await tab.send('Input.dispatchMouseEvent', { type: 'mouseWheel', x: 9, y: 99, deltaX: 0, deltaY: 300 });
  await until('the scroll', () => tab.evaluate('scrollY > 0'));
  assert.deepEqual(await tab.evaluate('[clicked, hovered, document.querySelector("input").value]'), [
    true,
    true,
    'Zoë',
  ]);
  const { data } = await tab.send('Page.captureScreenshot');
  const pixel = await stage.leader.run(async (data) => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d');
    canvas.drawImage(await createImageBitmap(new Blob([Uint8Array.fromBase64(data)])), 0, 0);
    return [...canvas.getImageData(0, 0, 1, 1).data];
  }, data);
  assert.deepEqual(pixel, [0, 200, 0, 255]);
}

scenario('the agent works in a hidden tab, and opens others, while the user types', async (stage) => {
  stage.routes['/form'] = FORM;
  await stage.start({ headed: true });
  const mine = await stage.browser.open('https://mine.test/');
  await mine.run('document.querySelector("input").focus()');
  const tab = await stage.agentOpens('https://shop.test/form');
  await Promise.all([checkWorks(stage, tab), mine.call('Input.insertText', { text: 'my words' })]);
  await tab.evaluate('scrollTo(0, 0)');
  for (const [selector, path] of Object.entries({ a: '/terms', b: '/help' })) {
    await click(tab, selector);
    await stage.listed(path);
    await until(`my tab after ${path}`, async () => (await stage.listed('mine.test')).active);
  }
  assert.equal(await mine.run('document.activeElement.value'), 'my words');
  const [terms, form] = [await tabsOf(stage, { url: '*://*/terms' }), await tabsOf(stage, { url: '*://*/form' })];
  assert.equal(terms[0].groupId, form[0].groupId);
});

scenario('the agent works in a minimised window', async (stage) => {
  stage.routes['/form'] = FORM;
  await stage.start();
  const { targetId } = await stage.cdp('Target.createTarget', { url: 'https://shop.test/form', newWindow: true });
  const { windowId } = await stage.cdp('Browser.getWindowForTarget', { targetId });
  await stage.cdp('Browser.setWindowBounds', { windowId, bounds: { windowState: 'minimized' } });
  const page = await stage.userSees('shop.test');
  await until('the page to hide', () => page.run('document.hidden && document.readyState === "complete"'));
  await checkWorks(stage, await stage.attach(targetId));
  assert.equal((await stage.cdp('Browser.getWindowBounds', { windowId })).bounds.windowState, 'minimized');
});

scenario('a file that the agent builds in the page is uploaded', async (stage) => {
  stage.routes['/form'] = FORM;
  await stage.start();
  await (
    await stage.agentOpens('https://shop.test/form')
  ).evaluate(`{
    const [chosen, input] = [new DataTransfer(), document.querySelector('[type=file]')];
    chosen.items.add(new File(['paid'], 'receipt.txt'));
    input.files = chosen.files;
    fetch('/echo', { method: 'POST', body: input.files[0] }).then(({ status }) => status);
  }`);
  assert.equal(stage.seen[0].body, 'paid');
});
