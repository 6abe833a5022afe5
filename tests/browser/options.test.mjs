// Secrets on the options page, and what the leader can do to them.
import assert from 'node:assert/strict';
import { accessibilityFaults, fakeValue, scenario, until } from '../support/index.mjs';
import { openOptions } from '../support/options.mjs';

scenario('the user adds, edits and deletes a secret that the leader can only use', async (stage) => {
  await stage.start();
  const options = await openOptions(stage);
  const value = fakeValue('value');
  await options.press('Add a secret');
  assert.match(await options.submit({ name: 'KEY', value: `${value}\n`, domains: 'api.*.test' }), /not a domain/);
  assert.equal(await options.submit({ domains: 'HTTPS://API.test/v1, shop.test' }), undefined);
  assert.equal(await options.textOf('#secret-list'), 'KEY api.test, shop.test Edit Delete');
  assert.match(await options.textOf('#secrets-news'), /^Saved.*secret get.*may be empty/);
  assert.equal(await options.page.run('document.querySelector("[name=value]").value'), '');
  const mask = await stage.maskOf('KEY');
  await stage.checkUnmasks({ name: 'KEY', value, mask });

  for (const type of ['set', 'session.set', 'set-domains', 'delete']) {
    const { ok, error } = await stage.secrets(type, { name: 'KEY', value: fakeValue('x'), domains: ['other.test'] });
    assert.equal(ok, false, type);
    assert.match(error, /options page/);
  }

  const tab = await stage.agentOpens('https://shop.test/');
  const reachesPages = () => tab.evaluate(`"${mask}".startsWith("fake-")`);
  assert.equal(await reachesPages(), false);
  await options.press('Edit secret KEY');
  assert.equal(await options.submit({ in_pages: true }), undefined);
  assert.equal(await reachesPages(), true);

  await options.press('Delete secret KEY');
  assert.equal(await options.submit(), undefined);
  assert.deepEqual(await stage.secrets('list'), { entries: [] });
});

scenario('the leader cannot repoint an S3 profile that the user entered', async (stage) => {
  await stage.start();
  const options = await openOptions(stage);
  const keys = { access_key_id: fakeValue('id'), secret_access_key: fakeValue('key') };
  await options.press('Add an S3 profile');
  assert.equal(await options.submit({ name: 'mine', ...keys, region: 'eu-central-1' }), undefined);
  assert.equal(await options.textOf('#secret-list'), 'mine S3 profile Amazon S3 Edit Delete');
  for (const type of ['set', 'session.set']) {
    const { error } = await stage.secrets(type, { name: 's3.mine.endpoint', value: 'https://s3.test', domains: ['*'] });
    assert.match(error, /S3 profile mine.*options page/);
  }
  assert.equal(await stage.maskOf('s3.mine.region'), 'eu-central-1');
  await options.press('Delete profile mine');
  await options.submit();
  assert.deepEqual(await stage.secrets('list'), { entries: [] });
});

scenario('an import shows a preview, and saves the whole file or nothing', async (stage) => {
  await stage.start();
  const options = await openOptions(stage);
  const value = `${fakeValue('value')}= $x #1`;
  const file = `\uFEFF# mine\r\nexport KEY = "${value}"\r\nKEY_DOMAINS=https://API.test/\r\n`;
  for (const [content, fault] of [
    [`${file}OTHER=${value.slice(0, 20)}`, /Line 4: OTHER has no domains/],
    [Buffer.from('\nKEY=pässword', 'latin1'), /Line 2: .*UTF-8/],
    ['x'.repeat(2 << 20), /larger than 1 MiB/],
  ]) {
    assert.match(await options.choose(content), fault);
    await options.press('Cancel');
  }
  assert.match(await options.choose(file), new RegExp(`KEY api.test ${value.length} characters`));
  assert.deepEqual(await stage.secrets('list'), { entries: [] });
  assert.equal(await options.submit(), undefined);
  await stage.checkUnmasks({ name: 'KEY', value, mask: await stage.maskOf('KEY') });
});

scenario('only the options page may use its port, and it gets no value back', async (stage) => {
  await stage.start();
  const { value } = await stage.store('<img src=x>', ['api.test']);
  const ask = () =>
    new Promise((done) => {
      const port = chrome.runtime.connect({ name: 'secrets.options' });
      port.onMessage.addListener((answer) => done(JSON.stringify(answer)));
      port.onDisconnect.addListener(() => done('closed'));
      port.postMessage({ delete: [], save: [], startOver: false });
    });
  const options = await openOptions(stage);
  const answer = await options.page.run(ask);
  assert(answer.includes('api.test') && !answer.includes(value));
  assert.match(await options.textOf('#secret-list'), /^<img src=x> Set in SLICC/);

  const chat = await stage.browser.open(`chrome-extension://${stage.browser.extensionId}/chat.html?/options.html`);
  assert.equal(await chat.run(ask), 'closed');
  await stage.browser.open('https://shop.test/');
  const inContentScript = `chrome.tabs.query({ url: 'https://shop.test/' })
    .then(([{ id }]) => chrome.scripting.executeScript({ target: { tabId: id }, func: ${ask} }))`;
  assert.equal((await stage.inWorker(inContentScript))[0].result, 'closed');
});

scenario('the secrets section and its dialogs are accessible, light and dark', async (stage) => {
  await stage.start();
  await stage.store('PASSING', ['api.test'], { type: 'session.set' });
  await stage.secrets('set', { name: 'PIN', value: '1234', domains: ['api.test'] });
  const { page, press, submit, choose, textOf } = await openOptions(stage);
  await until('the list', () => textOf('#secret-list'));
  for (const value of ['light', 'dark']) {
    await page.call('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value }] });
    assert.deepEqual(await accessibilityFaults(page), []);
    for (const openDialog of [
      () => press('Add a secret').then(() => submit()),
      () => press('Add an S3 profile'),
      () => press('Delete secret PIN'),
      () => choose('PIN=fake-value\nPIN_DOMAINS=api.test'),
      () => choose('PIN'),
    ]) {
      await openDialog();
      assert.deepEqual(await accessibilityFaults(page), []);
      await press('Cancel');
    }
  }
});
