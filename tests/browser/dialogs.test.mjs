// The agent answers the dialogs that it caused, and never the user's.
import assert from 'node:assert/strict';
import { click, fails, skipTime } from '../support/agent.mjs';
import { html, outcome, scenario, until } from '../support/index.mjs';
import { fire } from '../support/views.mjs';

async function openForm(stage) {
  stage.routes['/form'] = html(`<button onclick="window.answer = prompt('Name?')">Ask</button>`);
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/form');
  await tab.send('Page.enable');
  return tab;
}

scenario("a click's dialog waits for the agent, also across a worker restart", async (stage) => {
  const tab = await openForm(stage);
  await click(tab, 'button');
  await fails(tab.evaluate('1'), /prompt dialog: "Name\?".*dialog-accept/);
  assert.deepEqual(await stage.events('Page.javascriptDialogOpening'), []);
  await tab.send('Page.handleJavaScriptDialog', { accept: false });
  assert.equal(await tab.evaluate('answer'), null);

  await click(tab, 'button');
  await stage.restartWorker();
  await tab.send('Page.enable');
  await tab.send('Page.handleJavaScriptDialog', { accept: true, promptText: 'Ann' });
  assert.equal(await tab.evaluate('answer'), 'Ann');
});

scenario("Pause cancels the agent's dialog, which nobody could answer afterwards", async (stage) => {
  const tab = await openForm(stage);
  await click(tab, 'button');
  await fails(tab.evaluate('1'), /prompt dialog/);
  await fire(stage, 'commands', 'onCommand', 'toggle-pause');
  await fails(tab.evaluate('1'), /resume/i);
  await fire(stage, 'commands', 'onCommand', 'toggle-pause');
  assert.equal(await tab.evaluate('answer'), null);
});

scenario('a dialog that opens just after the port has dropped can be answered', async (stage) => {
  const tab = await openForm(stage);
  await tab.evaluate(`void setTimeout(() => (window.answer = prompt('Name?')), 500)`);
  await stage.leader.run('link.port.disconnect()');
  await stage.dial();
  await until('the dialog', async () => /prompt dialog/.test((await outcome(tab.evaluate('1'))).error));
  await tab.send('Page.handleJavaScriptDialog', { accept: true, promptText: 'Ann' });
  assert.equal(await tab.evaluate('answer'), 'Ann');
});

scenario('a dialog whose end a stopped worker missed does not block the tab', async (stage) => {
  const tab = await openForm(stage);
  await click(tab, 'button');
  const stored = () => stage.inWorker(() => chrome.storage.session.get('sessions'));
  await until('the dialog to be stored', async () => JSON.stringify(await stored()).includes('Name?'));
  const stale = await stored();
  await tab.send('Page.handleJavaScriptDialog', { accept: true, promptText: 'Ann' });
  assert.equal(await tab.evaluate('answer'), 'Ann');
  await stage.inWorker((stale) => chrome.storage.session.set(stale), stale);
  await stage.restartWorker();
  await fails(tab.send('Page.handleJavaScriptDialog', { accept: true }), /No dialog is showing/);
  assert.equal(await tab.evaluate('answer'), 'Ann');
});

scenario('a dialog whose start a stopped worker missed is dismissed in a background tab', async (stage) => {
  const tab = await openForm(stage);
  const unaware = await stage.inWorker(() => chrome.storage.session.get('sessions'));
  await click(tab, 'button');
  await fails(tab.evaluate('1'), /prompt dialog/);
  await stage.inWorker((unaware) => chrome.storage.session.set(unaware), unaware);
  await stage.restartWorker();
  assert.equal(await tab.evaluate('answer'), null);
});

scenario("a script's dialogs are named one after another", async (stage) => {
  const tab = await openForm(stage);
  await fails(tab.evaluate('alert("One"), window.answer = confirm("Two")'), /alert dialog: "One"/);
  await tab.send('Page.handleJavaScriptDialog', { accept: true });
  await fails(tab.evaluate('1'), /confirm dialog: "Two".*dialog-accept/);
  await tab.send('Page.handleJavaScriptDialog', { accept: true });
  assert.equal(await tab.evaluate('answer'), true);
});

scenario('the agent can leave a page that asks whether to', async (stage) => {
  const tab = await openForm(stage);
  await tab.evaluate('void (onbeforeunload = (event) => event.preventDefault())');
  await click(tab, 'body');
  await fails(tab.send('Page.navigate', { url: 'https://other.test/' }), /beforeunload dialog/);
  await tab.send('Page.handleJavaScriptDialog', { accept: true });
  await stage.listed('other.test');
  assert.equal(await tab.evaluate('location.host'), 'other.test');
});

scenario("the user's dialog is theirs to answer", async (stage) => {
  const tab = await openForm(stage);
  await tab.send('Page.bringToFront');
  await skipTime(stage, 5);
  const page = await stage.userSees('shop.test');
  await page.call('Page.enable');
  let isOpen = false;
  stage.browser.onEvent(({ method }) => (isOpen ||= method === 'Page.javascriptDialogOpening'));
  const answer = page.run('confirm("Save?")');
  await until('the dialog', () => isOpen);
  await fails(tab.send('Page.handleJavaScriptDialog', { accept: false }), /waiting for the user.*"Save\?"/);
  await page.call('Page.handleJavaScriptDialog', { accept: true });
  assert.equal(await answer, true);
  assert.equal(await tab.evaluate('6 * 7'), 42);
});

scenario('a dialog in a loading page ends the wait for its load event', async (stage) => {
  stage.routes['/greeting'] = html('<script src="/late"></script><script>alert("Hello")</script>');
  let letItLoad;
  stage.routes['/late'] = (_, response) => (letItLoad = () => response.end());
  await stage.start();
  const tab = await stage.agentOpens('https://shop.test/');
  await tab.send('Page.enable');
  await tab.send('Page.navigate', { url: 'https://shop.test/greeting' });
  (await until('the script request', () => letItLoad))();
  await stage.event('Page.loadEventFired');
  await fails(tab.evaluate('1'), /Hello.*dialog-accept/);
  await tab.send('Page.handleJavaScriptDialog', { accept: true });
  assert.equal(await tab.evaluate('location.pathname'), '/greeting');
});

scenario('a routed request is settled while a dialog is open', async (stage) => {
  const tab = await openForm(stage);
  await tab.send('Fetch.enable', { patterns: [{ urlPattern: '*/echo' }] });
  await fails(tab.evaluate('window.saving = fetch("/echo"), alert("Saved")'), /alert dialog/);
  const { requestId } = (await stage.event('Fetch.requestPaused')).params;
  await tab.send('Fetch.continueRequest', { requestId });
  await tab.send('Page.handleJavaScriptDialog', { accept: true });
  assert.equal(await tab.evaluate('saving.then(({ status }) => status)'), 200);
});
