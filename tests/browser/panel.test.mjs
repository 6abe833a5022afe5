import assert from 'node:assert/strict';
import { accessibilityFaults, followerPage, HOSTED, html, leaderPage } from '../support/index.mjs';
import { clickToolbar, redirect, scenario, sleep, until } from '../support/index.mjs';
import { openOptions, openPanel, press, reports, shows, welcomes } from '../support/views.mjs';

const leaderIsInFront = async (stage) => (await stage.leaders())[0]?.embedderData.tabActive;

/** Has the follower post a message on its channel. */
async function followerSays(stage, message) {
  const { channelId } = welcomes(stage).at(-1).data;
  const follower = await stage.userSees('cherry=1');
  await follower.run((message) => parent.postMessage(message, '*'), { cherry: 2, channelId, ...message });
}

scenario('the panel joins a ready leader, and loads the chat again only for another join URL', async (stage) => {
  await stage.start({ panel: true });
  const panel = await stage.userSees('/chat.html');
  await shows(panel, 'Starting SLICC');
  const joinUrl = await stage.announce();
  const { data, ancestors } = await until('the welcome', () => welcomes(stage)[0]);
  assert.deepEqual([data.cherry, data.joinUrl, data.features.terminal], [2, joinUrl, false]);
  assert.deepEqual(ancestors, [`chrome-extension://${stage.browser.extensionId}`]);

  await stage.restartWorker();
  await stage.announce(joinUrl);
  await press(panel, 'Pause');
  await shows(panel, 'Paused');
  const next = await stage.announce();
  await until('the second welcome', () => welcomes(stage)[1]);
  assert.deepEqual(
    welcomes(stage).map(({ data }) => data.joinUrl),
    [joinUrl, next],
  );
});

scenario("the follower reaches the leader's tab and sign-in, and gets no CDP", async (stage) => {
  await openPanel(stage);
  await followerSays(stage, { kind: 'cdp.request', id: 4, method: 'Runtime.evaluate' });
  const refusal = await until('the refusal', () => reports(stage, 'follower').find(({ data }) => data.id === 4));
  assert.equal(refusal.data.error.code, -32601);

  await followerSays(stage, { kind: 'slicc.event', name: 'slicc.focus-leader-tab' });
  await until('the leader in front', () => leaderIsInFront(stage));
  assert.deepEqual(await stage.pushed('extension.open-settings'), []);
  await followerSays(stage, { kind: 'slicc.event', name: 'slicc.open-leader-tab' });
  await until('the sign-in', async () => (await stage.pushed('extension.open-settings')).length);
});

scenario('a slow, a disconnected and a closed leader each have a button that mends it', async (stage) => {
  await stage.start({ panel: true });
  const panel = await stage.userSees('/chat.html');
  await shows(panel, 'slow to start');
  await press(panel, 'Show the leader tab');
  await until('the leader in front', () => leaderIsInFront(stage));

  await stage.announce();
  await stage.announce(null);
  await press(panel, 'Reconnect');
  await until('the leader to reload', () => stage.leader.run('!window.link').catch(() => false));

  await stage.browser.send('Target.closeTarget', { targetId: stage.leader.targetId });
  await shows(panel, 'SLICC is not running');
  await stage.browser.stopWorker();
  await sleep(1500);
  assert.deepEqual(await stage.leaders(), [], 'a panel that only reconnects opens no leader');
  await press(panel, 'Start SLICC');
  await until('a leader', async () => (await stage.leaders()).length);
});

for (const [words, answer] of [
  ['SLICC cannot be reached', (_, response) => response.destroy()],
  ['serves SLICC 6', redirect('/os/')],
]) {
  scenario(`the panel says "${words}"`, async (stage) => {
    stage.routes['/'] = answer;
    await stage.launch();
    await stage.browser.open('https://shop.test/page');
    await clickToolbar(stage.browser);
    await shows(await stage.userSees('/chat.html'), words);
  });
}

scenario('a chat that does not load is reported, and can be tried again', async (stage) => {
  let follower = html('', { 'x-frame-options': 'deny' });
  stage.routes['/'] = (request, response, url) =>
    (url.searchParams.has('cherry') ? follower : leaderPage)(request, response);
  await stage.start({ panel: true });
  await stage.announce();
  const panel = await stage.userSees('/chat.html');
  await shows(panel, 'The chat did not load');
  await shows(await openOptions(stage), 'The chat did not load');
  follower = followerPage;
  await press(panel, 'Try again');
  await until('the welcome', () => welcomes(stage).length);
});

scenario('the header rule frees the follower alone, and only for us', async (stage) => {
  const panel = await openPanel(stage);
  stage.routes['/'] = html('<script>parent.postMessage("framed", "*")</script>', {
    'content-security-policy': "frame-ancestors 'none'",
  });
  const isFramed = (src) =>
    new Promise((done) => {
      addEventListener('message', () => done(true));
      const onload = () => setTimeout(done, 500, false);
      document.body.append(Object.assign(document.createElement('iframe'), { src, onload }));
    });
  const [page, follower] = [await stage.browser.open('https://shop.test/page'), `${HOSTED}/?cherry=1&ui-only=1`];
  assert.equal(await page.run(isFramed, follower), false);
  assert.equal(await panel.run(isFramed, `${follower}&slicc=leader`), false);
  assert.equal(await panel.run(isFramed, follower), true);
});

scenario('the follower can capture the screen', async (stage) => {
  await openPanel(stage, { headed: true, flags: ['--auto-select-screen-capture-source'] });
  const follower = await stage.userSees('cherry=1');
  await follower.click(20, 20);
  const width = await follower.run(async () => {
    const [track] = (await navigator.mediaDevices.getDisplayMedia({ video: true })).getVideoTracks();
    return (await new ImageCapture(track).grabFrame()).width;
  });
  assert(width > 0);
});

scenario('a fault in the worker is reported until it is dismissed', async (stage) => {
  const panel = await openPanel(stage);
  await stage.inWorker(() => reportError(new Error('a made-up fault')));
  await shows(panel, 'hit a bug');
  await shows(await openOptions(stage), 'a made-up fault');
  await press(panel, 'Dismiss');
  await until('the banner to go', () => panel.run('!document.body.innerText.includes("hit a bug")'));
  assert.equal(welcomes(stage).length, 1);
});

scenario('every view is accessible and fits 320 px, light and dark', async (stage) => {
  async function check(view) {
    await view.call('Emulation.setDeviceMetricsOverride', {
      width: 320,
      height: 600,
      deviceScaleFactor: 1,
      mobile: false,
    });
    for (const value of ['light', 'dark']) {
      await view.call('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value }] });
      assert.deepEqual(await accessibilityFaults(view), []);
      assert.equal(await view.run('document.body.scrollWidth <= innerWidth'), true);
    }
  }
  const panel = await openPanel(stage);
  await check(panel);
  await stage.agentOpens('https://shop.test/page');
  await press(panel, 'Activity');
  await shows(panel, 'Opened shop.test');
  await check(panel);
  await press(panel, 'Activity');
  await press(panel, 'Pause');
  await stage.announce(null);
  await shows(panel, 'Reconnect');
  await check(panel);
  const options = await openOptions(stage);
  await shows(options, 'SLICC is paused');
  await check(options);
});
