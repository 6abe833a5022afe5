import assert from 'node:assert/strict';
import { clickToolbar, outcome, scenario, sidePanel, until } from '../support/index.mjs';
import { control, fire, LAUNCHER, openOptions, press, shows, submit, visit, whereIs } from '../support/views.mjs';

const inFront = async (stage) => (await stage.browser.targets()).find((target) => target.embedderData?.tabActive).url;

scenario('sites are blocked on the options page and from the context menu', async (stage) => {
  await visit(stage, { url: 'https://www.shop.test/page' });
  const isRefused = async (host) => /blocked/i.test((await outcome(stage.fetch(`https://${host}/echo`))).error);
  await fire(stage, 'contextMenus', 'onClicked', { menuItemId: 'block-site' });
  assert(await isRefused('api.shop.test'));

  const options = await openOptions(stage);
  await submit(options, 'Site to block', 'two words');
  await shows(options, 'Enter one site');
  assert.equal(await options.run('document.activeElement.value'), 'two words');
  await submit(options, 'Site to block', 'HTTPS://Bank.test/login');
  await press(options, 'Remove shop.test');
  await until('the list to change', async () => !(await control(options, 'Remove shop.test')));
  assert.deepEqual([await isRefused('bank.test'), await isRefused('api.shop.test')], [true, false]);
});

scenario('the launcher is turned off at once, for one site or for all', async (stage) => {
  const page = await visit(stage);
  const isGone = () => until('the launcher to go', async () => !(await control(page, LAUNCHER)));
  await whereIs(page, LAUNCHER);
  await fire(stage, 'contextMenus', 'onClicked', { menuItemId: 'hide-launcher' });
  await isGone();

  const options = await openOptions(stage);
  await press(options, 'Remove shop.test');
  await page.call('Page.bringToFront');
  await whereIs(page, LAUNCHER);
  await options.call('Page.bringToFront');
  await press(options, 'Show the launcher', 'checkbox');
  await page.call('Page.bringToFront');
  await isGone();
});

scenario('the toolbar icon and a shortcut can show the leader', async (stage) => {
  await stage.start();
  const leaderIsInFront = async () => (await inFront(stage)).includes('slicc=leader');
  const options = await openOptions(stage);
  await press(options, 'Shows the leader tab', 'radio');
  const opensPanel = async () => (await chrome.sidePanel.getPanelBehavior()).openPanelOnActionClick;
  await until('the setting', async () => !(await stage.inWorker(opensPanel)));
  await clickToolbar(stage.browser, leaderIsInFront);
  assert.equal(await sidePanel(stage.browser), undefined);

  await options.call('Page.bringToFront');
  await fire(stage, 'commands', 'onCommand', 'show-leader');
  await until('the leader in front', leaderIsInFront);
  const commands = await stage.inWorker(() => chrome.commands.getAll());
  assert.equal(commands.filter(({ shortcut }) => shortcut).length, 4, 'shortcuts that Chrome let us have');
});

scenario('a leader on this computer takes the place of the hosted one', async (stage) => {
  await stage.start();
  const options = await openOptions(stage);
  await submit(options, 'Address of a local leader', 'app.test');
  await shows(options, 'must be on localhost');
  await submit(options, 'Address of a local leader', `localhost:${stage.web.port}`);
  await stage.userSees(`http://localhost:${stage.web.port}/?slicc=leader`);
  await until('the hosted leader to close', async () => !(await stage.leaders()).length);
  await press(options, 'Use the default');
  await until('the hosted leader', async () => (await stage.leaders()).length);
});

scenario('the discovery setting is stored', async (stage) => {
  await stage.start();
  const options = await openOptions(stage);
  await shows(options, 'Starting SLICC');
  await press(options, 'Discovery', 'checkbox');
  await until('the setting', () =>
    options.run(async () => (await chrome.storage.local.get()).settings?.discovery === false),
  );
});

scenario('the status names withheld site access, and its report holds nothing private', async (stage) => {
  await visit(stage);
  const secret = await stage.store('TOKEN', ['api.test']);
  const options = await openOptions(stage);
  await shows(options, 'SLICC is connected');
  await stage.browser.send('Browser.grantPermissions', {
    permissions: ['clipboardReadWrite', 'clipboardSanitizedWrite'],
  });
  await press(options, 'Copy the report');
  await shows(options, 'Copied.');
  const report = await options.run('navigator.clipboard.readText()');
  assert.match(report, /Leader: https:\/\/www\.sliccy\.ai \(Connected\)/);
  for (const hidden of [stage.joinUrl, secret.value, secret.mask]) assert(!report.includes(hidden));

  const manager = await stage.browser.open('chrome://extensions/');
  await manager.run(
    (extensionId) => chrome.developerPrivate.updateExtensionConfiguration({ extensionId, hostAccess: 'ON_CLICK' }),
    stage.browser.extensionId,
  );
  await options.call('Page.bringToFront');
  await shows(options, 'Site access is withheld');
});
