import assert from 'node:assert/strict';
import { outcome, scenario, until } from '../support/index.mjs';
import { badge, control, fire, LAUNCHER, openPanel, press, shows, welcomes } from '../support/views.mjs';

scenario('the log tells what the agent did, without what it typed, and outlives the worker', async (stage) => {
  const panel = await openPanel(stage);
  const tab = await stage.agentOpens('https://shop.test/page?private-query');
  await tab.send('Input.insertText', { text: 'private words' });
  await stage.fetch('https://api.test/echo?private-query');
  await press(panel, 'Activity');
  for (const words of ['Opened shop.test', 'Typed on shop.test', 'Sent a request to api.test'])
    await shows(panel, words);

  const isStored = async () => JSON.stringify(await chrome.storage.session.get('activity')).includes('api.test');
  await until('the log to be stored', () => stage.inWorker(isStored));
  await stage.restartWorker();
  await stage.fetch('https://other.test/echo');
  await shows(panel, 'Sent a request to other.test');
  await shows(panel, 'Typed on shop.test');
  assert.doesNotMatch(await panel.run('document.body.innerHTML'), /private/);
});

scenario('the log tells why a page got a mask in place of its secret', async (stage) => {
  const panel = await openPanel(stage);
  const { mask } = await stage.store('PASSWORD', ['other.test']);
  await press(panel, 'Activity');
  await (await stage.agentOpens('https://shop.test/page')).send('Input.insertText', { text: mask });
  await shows(panel, 'Refused on shop.test: the page got only the mask');
  await (await stage.agentOpens('https://mail.test/page')).evaluate(`'${mask}'`);
  await shows(panel, 'Refused on mail.test: the page got only the mask');
});

scenario('a tab under control can be shown, released through a discard, and allowed again', async (stage) => {
  const panel = await openPanel(stage);
  const tab = await stage.agentOpens('https://shop.test/page');
  await tab.evaluate('document.title = "<b>Basket</b>"');
  await press(panel, 'Activity');
  await press(panel, 'Show <b>Basket</b>');
  await until('the tab in front', async () => (await stage.listed('shop.test')).active);

  await press(panel, 'Release');
  await shows(panel, 'SLICC is not using any tab');
  assert.match((await outcome(tab.evaluate('1'))).error, /released/i);
  await stage.browser.open('https://mine.test/');
  await stage.inWorker((id) => chrome.tabs.discard(id), +tab.targetId);
  assert.match((await outcome(tab.evaluate('1'))).error, /released/i);
  await press(panel, 'Allow');
  await until('the tab to be allowed', async () => !(await control(panel, 'Allow')));
  assert.equal(await (await stage.attach(tab.targetId)).evaluate('location.host'), 'shop.test');
});

scenario('the button and the shortcut pause and resume, and the chat stays', async (stage) => {
  const panel = await openPanel(stage);
  const tab = await stage.agentOpens('https://shop.test/page');
  await press(panel, 'Pause');
  await until('the badge', async () => (await badge(stage)) === 'II');
  assert.match((await outcome(tab.evaluate('1'))).error, /resume/i);
  await fire(stage, 'commands', 'onCommand', 'toggle-pause');
  await until('Pause', () => control(panel, 'Pause'));
  await fire(stage, 'commands', 'onCommand', 'toggle-pause');
  await press(panel, 'Resume');
  await until('Pause', () => control(panel, 'Pause'));
  assert.equal(await (await stage.attach(tab.targetId)).evaluate('location.host'), 'shop.test');
  assert.equal(welcomes(stage).length, 1);
});

scenario('the toolbar icon and the launcher show work while it lasts', async (stage) => {
  await openPanel(stage);
  const page = await stage.browser.open('https://mine.test/page');
  const both = async () => `${await badge(stage)} ${(await control(page, LAUNCHER))?.description?.value}`;
  await until(
    'work to show',
    async () => (await stage.fetch('https://api.test/echo')) && (await both()) === '••• Working',
  );
  await stage.browser.stopWorker();
  await until('rest to show', async () => (await both().catch(() => {})) === ' Connected');
});
