// Tabs and windows, which the extension answers for itself, and plain commands.
import assert from 'node:assert/strict';
import { fails, isAttached, tabsOf } from '../support/agent.mjs';
import { HOSTED, plain, scenario, until } from '../support/index.mjs';

scenario('tabs are opened in the background, listed, attached by count, and closed', async (stage) => {
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/');
  const { targetId, sessionId } = tab;
  const { targetInfo } = await stage.cdp('Target.getTargetInfo', { targetId });
  assert.deepEqual(await stage.listed('shop.test'), { ...targetInfo, url: 'https://shop.test/', active: false });
  await tab.send('Page.bringToFront');
  assert.equal((await stage.listed('shop.test')).active, true);

  await Promise.all([stage.attach(targetId), stage.attach(targetId)]);
  for (const attach of [1, 2, 3]) {
    assert.equal(await tab.evaluate(`${attach}`), attach);
    await stage.cdp('Target.detachFromTarget', { sessionId });
  }
  await fails(tab.evaluate('1'), /^Runtime.evaluate: No tab attached for sessionId/);
  assert.equal(await isAttached(stage, tab), false);
  assert.deepEqual(await stage.cdp('Target.closeTarget', { targetId }), { success: true });
  await fails(stage.attach(targetId), /No target/);
  await fails(stage.cdp('Target.setDiscoverTargets', { discover: true }), /not offered/);
  await stage.checkBridgeUndisturbed();
});

scenario("a path opens the app's preview of that file, and other relative URLs are named as such", async (stage) => {
  await stage.start();
  const tab = await stage.attach((await stage.cdp('Target.createTarget', { url: '/shared/a.html' })).targetId);
  const isAt = (path) => until(path, async () => (await tab.evaluate('location.href')) === `${HOSTED}/preview${path}`);
  await isAt('/shared/a.html');
  await tab.send('Page.navigate', { url: '/shared/b.html' });
  await isAt('/shared/b.html');
  for (const [url, cause] of [
    ['shop.test', /no absolute URL/],
    ['/../?slicc=leader', /refused/],
  ]) {
    await fails(stage.cdp('Target.createTarget', { url }), cause);
    await fails(tab.send('Page.navigate', { url }), cause);
  }
});

scenario('a script right after a navigation runs once, in the new page', async (stage) => {
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/');
  for (let i = 0; i < 20; i++) {
    await tab.send('Page.navigate', { url: `https://shop.test/${i}` });
    assert.equal(
      await tab.evaluate('location.pathname + (sessionStorage.runs = +(sessionStorage.runs ?? 0) + 1)'),
      `/${i}${i + 1}`,
    );
  }
});

scenario('a script that loses its page to a navigation says that it may have acted', async (stage) => {
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/');
  await fails(tab.evaluate('new Promise(() => (location = "https://other.test/"))'), /look before you repeat it/);
  assert.equal(await tab.evaluate('location.host'), 'other.test');
});

scenario('windows are opened, measured and moved', async (stage) => {
  await stage.start();
  const options = {
    url: 'https://shop.test/',
    newWindow: true,
    decorated: false,
    left: 20,
    top: 30,
    width: 520,
    height: 400,
  };
  const { targetId } = await stage.cdp('Target.createTarget', options);
  const { windowId, bounds } = await stage.cdp('Browser.getWindowForTarget', { targetId });
  assert.deepEqual([bounds.left, bounds.top, bounds.windowState], [20, 30, 'normal']);
  assert.equal((await tabsOf(stage, { windowType: 'popup' }))[0].windowId, windowId);
  await stage.cdp('Browser.setWindowBounds', { windowId, bounds: { width: 600, height: 450 } });
  assert.deepEqual((await stage.cdp('Browser.getWindowBounds', { windowId })).bounds, {
    ...bounds,
    width: 600,
    height: 450,
  });
  const leaders = await stage.cdp('Browser.getWindowForTarget', await stage.listed(HOSTED));
  await fails(stage.cdp('Browser.setWindowBounds', { ...leaders, bounds: { windowState: 'minimized' } }), /refused/);
});

scenario("the agent's tabs share one group per window, however often the link drops", async (stage) => {
  await stage.start();
  for (let run = 0; run < 3; run++) {
    await Promise.all([1, 2].map(() => stage.cdp('Target.createTarget', { url: 'https://shop.test/' })));
    await stage.leader.run('link.port.disconnect()');
    await stage.dial();
  }
  await until('six grouped tabs', async () => (await tabsOf(stage)).filter(({ groupId }) => groupId >= 0).length === 6);
  assert.deepEqual(
    (await stage.inWorker(() => chrome.tabGroups.query({}))).map(({ title }) => title),
    ['slicc'],
  );
});

scenario("results, errors and events keep Chrome's words and order", async (stage) => {
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/');
  const value = [1, -2.5, null, 'é 日本 🍦 "\\\n', { nested: [{}] }];
  assert.deepEqual(await tab.evaluate(JSON.stringify(value)), value);
  await fails(tab.evaluate('1', { contextId: 987654 }), /Cannot find context with specified id/);
  await fails(tab.send('Nothing.doing'), /wasn't found/);
  const heardBeforeAnswer = async (sessionId) => {
    await link.cdp('Runtime.enable', {}, sessionId);
    return link.pushed.filter((event) => event.sessionId === sessionId).map(({ method }) => method);
  };
  assert.deepEqual(await stage.inLeader('enable', heardBeforeAnswer, [tab.sessionId]), [
    'Runtime.executionContextCreated',
  ]);
});

scenario('a reply over 64 MiB is an error that says so', async (stage) => {
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/');
  await fails(tab.send('Runtime.evaluate', { expression: '"x".repeat(65 << 20)' }, 90_000), /64 MiB/);
  assert.equal(await tab.evaluate('6 * 7'), 42);
});

scenario('every navigation ends in a load event, ahead of those of other tabs', async (stage) => {
  let finishSlow;
  stage.routes['/slow'] = (_, response) => (finishSlow = () => response.end('slow'));
  stage.routes['/file'] = plain('data', { 'content-disposition': 'attachment' });
  await stage.start();
  await stage.browser.send('Browser.setDownloadBehavior', { behavior: 'deny' });
  const [tab, other] = [await stage.agentOpens('https://shop.test/'), await stage.agentOpens('https://other.test/')];
  for (const each of [tab, other]) await each.send('Page.enable');
  const loads = async () => (await stage.events('Page.loadEventFired')).map(({ sessionId }) => sessionId);
  await tab.send('Page.navigate', { url: 'https://shop.test/#part' });
  await tab.send('Page.navigate', { url: 'https://shop.test/file' });
  await stage.event('Page.downloadWillBegin');
  const slow = tab.send('Page.navigate', { url: 'https://shop.test/slow' });
  await until('the request', () => finishSlow);
  await other.evaluate('void location.reload()');
  await stage.event('Page.frameStoppedLoading', ({ sessionId }) => sessionId === other.sessionId);
  finishSlow();
  await slow;
  await until('four loads', async () => (await loads()).length >= 4);
  assert.deepEqual(await loads(), [...Array(3).fill(tab.sessionId), other.sessionId]);

  stage.routes['/endless'] = (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).write('<p>'.repeat(1000));
  await tab.send('Page.navigate', { url: 'https://shop.test/endless' });
  await other.evaluate('void location.reload()');
  const stops = async () =>
    (await stage.events('Page.frameStoppedLoading')).filter(({ sessionId }) => sessionId === other.sessionId);
  await until('the reload', async () => (await stops()).length >= 2);
  await stage.cdp('Target.closeTarget', { targetId: tab.targetId });
  await until('the load that waited for the closed tab', async () => (await loads()).length >= 5);
});

scenario("a navigation in the user's tab is announced, and attached only for a script", async (stage) => {
  await stage.start();
  const page = await stage.browser.open('https://mine.test/');
  const { sessionId } = await stage.event(
    'Page.frameNavigated',
    ({ params }) => params.frame.url === 'https://mine.test/',
  );
  const tab = { ...stage.session(sessionId), targetId: (await stage.listed('mine.test')).targetId };
  await tab.send('Runtime.enable');
  assert.equal(await isAttached(stage, tab), false);
  await tab.evaluate('document.title = "Scripted"');
  assert.equal(await page.run('document.title'), 'Scripted');
  await until('the debugger to leave', async () => !(await isAttached(stage, tab)));
});

scenario('a navigation to a PDF has a load event, and the tab stays usable', async (stage) => {
  await stage.start({ headed: true });
  const tab = await stage.agentOpens('https://shop.test/');
  const pdf = Buffer.from((await tab.send('Page.printToPDF')).data, 'base64');
  stage.routes['/bill'] = (_, response) => response.writeHead(200, { 'content-type': 'application/pdf' }).end(pdf);
  await tab.send('Page.enable');
  await tab.send('Page.navigate', { url: 'https://shop.test/bill' });
  await stage.event('Page.loadEventFired');
  assert.equal(await tab.evaluate('document.contentType'), 'application/pdf');
});
