// How secrets are kept: across restarts, on disk, and when the record is damaged.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { accessibilityFaults, fakeValue, scenario, scratchDir, until } from '../support/index.mjs';
import { openOptions } from '../support/options.mjs';
import { openPanel, shows } from '../support/views.mjs';

/** Written by the extension itself, with a key that was planted beforehand. Never regenerate it. */
const STORED = JSON.parse(readFileSync(join(import.meta.dirname, '../fixtures/vault-1.json'), 'utf8'));

/** Leaves the profile as an earlier run of the browser would have. */
async function plant(stage, { key, record }) {
  await stage.inWorker(
    async (bytes, vault) => {
      await new Promise((done) => (indexedDB.deleteDatabase('keystore').onsuccess = done));
      if (bytes) {
        const usages = ['encrypt', 'decrypt'];
        const key = await crypto.subtle.importKey('raw', Uint8Array.fromHex(bytes), 'AES-GCM', false, usages);
        const opening = indexedDB.open('keystore', 1);
        opening.onupgradeneeded = () => opening.result.createObjectStore('keys').add(key, 'vault');
        await new Promise((done) => (opening.onsuccess = done));
        opening.result.close();
      }
      await chrome.storage.local.set({ vault });
      await chrome.storage.session.remove('vault');
    },
    key,
    record,
  );
  await stage.restartWorker();
}

const onDisk = (stage) => stage.inWorker(() => chrome.storage.local.get());

function filesHolding(dir, text) {
  const needles = [Buffer.from(text), Buffer.from(text, 'utf16le')];
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const holds = (content) => needles.some((needle) => content.includes(needle));
  return files.map((entry) => join(entry.parentPath, entry.name)).filter((file) => holds(readFileSync(file)));
}

scenario('a vault in the format of version 0.1 opens, with its masks and owners', async (stage) => {
  await stage.start();
  await plant(stage, STORED);
  assert.deepEqual((await stage.secrets('list-masked-entries')).entries, STORED.maskedEntries);
  await stage.checkUnmasks({ name: 'USERS', value: 'fake-value-of-the-user', mask: await stage.maskOf('USERS') });
  assert.equal((await stage.secrets('delete', { name: 'USERS' })).ok, false);
  assert.equal((await stage.secrets('delete', { name: 'LEADERS' })).ok, true);
});

scenario('secrets last as long as they should, and no value is readable on disk', async (stage) => {
  const profile = scratchDir();
  await stage.start({ profile });
  const passing = await stage.store('PASSING', ['api.test'], { type: 'session.set' });
  const wanted = Array.from({ length: 20 }, (_, n) => ({ name: `K${n}`, value: fakeValue(n), domains: ['api.test'] }));
  await stage.inLeader('20 sets', (all) => Promise.all(all.map((each) => leader.secrets('set', each))), [wanted]);
  const typed = { name: 'TYPED', value: fakeValue('typed'), domains: 'api.test' };
  const options = await openOptions(stage);
  await options.press('Add a secret');
  await options.submit(typed);
  const { entries } = await stage.secrets('list-masked-entries');
  assert.equal(entries.length, 22);

  await stage.restartWorker();
  assert.deepEqual((await stage.secrets('list-masked-entries')).entries, entries);

  const marker = fakeValue('marker');
  await stage.inWorker((marker) => chrome.storage.local.set({ marker }), marker);
  await stage.browser.close();
  assert.notDeepEqual(filesHolding(profile, marker), []);
  for (const { value } of [passing, typed, wanted[0]]) assert.deepEqual(filesHolding(profile, value), []);

  await stage.start({ profile });
  assert.deepEqual((await stage.secrets('list-masked-entries')).entries, entries.slice(1));
  await stage.checkUnmasks({ ...typed, mask: await stage.maskOf('TYPED') });
});

scenario('a content script can read neither store', async (stage) => {
  await stage.start();
  await stage.store('KEY', ['api.test']);
  await stage.browser.open('https://shop.test/');
  const outcomes = await stage.inWorker(async () => {
    const [{ id }] = await chrome.tabs.query({ url: 'https://shop.test/' });
    const func = async () =>
      (await Promise.allSettled(['local', 'session'].map(async (area) => chrome.storage[area].get()))).map(
        ({ status }) => status,
      );
    return (await chrome.scripting.executeScript({ target: { tabId: id }, func }))[0].result;
  });
  assert.deepEqual(outcomes, ['rejected', 'rejected']);
});

scenario('a vault that cannot be opened is reported, closes the port and is never overwritten', async (stage) => {
  await stage.start();
  const damaged = { ...STORED.record, sealed: `AAAA${STORED.record.sealed.slice(4)}` };
  for (const [planted, cause] of [
    [{ record: STORED.record }, /key is missing/],
    [{ ...STORED, record: { ...STORED.record, version: 2 } }, /newer version/],
    [{ ...STORED, record: 'nonsense' }, /damaged/],
    [{ ...STORED, record: damaged }, /damaged/],
  ]) {
    await plant(stage, planted);
    assert.match((await stage.secrets('scrub-tool-result', { text: 'fake-value-of-the-user' })).error, cause);
    assert.equal((await stage.secrets('set', { name: 'A', value: fakeValue('a'), domains: ['*'] })).ok, false);
    assert.deepEqual((await onDisk(stage)).vault, planted.record);
  }

  const options = await openOptions(stage);
  assert.match(await options.textOf('#vault-fault'), /damaged/);
  assert.deepEqual(await accessibilityFaults(options.page), []);
  await options.press('Start with no secrets');
  assert.equal(await options.submit(), undefined);
  await stage.store('A', ['api.test']);
  const aside = Object.entries(await onDisk(stage)).find(([key]) => key.startsWith('vault.unreadable.'));
  assert.deepEqual(aside[1], damaged);
});

scenario('the panel and the status section say so while the vault cannot be opened', async (stage) => {
  const panel = await openPanel(stage);
  await plant(stage, { record: STORED.record });
  await shows(panel, 'secrets cannot be opened');
  const options = await openOptions(stage);
  await shows(options.page, 'mend this under Secrets');
  await options.press('Start with no secrets');
  await options.submit();
  await until('the banner to go', () => panel.run('!document.body.innerText.includes("cannot be opened")'));
});

scenario('a new port sees the last writes of one that dropped', async (stage) => {
  await stage.start();
  const { entries } = await stage.leader.run(async () => {
    const port = leader.dial('secrets.crud');
    for (let id = 0; id < 100; id++)
      port.postMessage({ id, type: 'secrets.set', name: `KEY_${id}`, value: `fake-value-${id}`, domains: ['a.test'] });
    await new Promise((done) => port.onMessage.addListener(done));
    port.disconnect();
    return leader.secrets('list');
  });
  assert.equal(entries.length, 100);
});
