import assert from 'node:assert/strict';
import { appendFileSync, cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { demonstrate } from '../leader/demo.mjs';
import { reloadExtension } from '../leader/reload.mjs';
import { serveLeader } from '../leader/server.mjs';
import { accessibilityFaults, EXTENSION, scenario, scratchDir, until } from '../support/index.mjs';

scenario('the demonstration drives a page from the leader, the overlay and the panel', async (stage, t) => {
  const server = await serveLeader(0);
  t.after(server.close);
  // As `build --leader` does.
  stage.extension = scratchDir();
  stage.manifest.externally_connectable.matches[0] = `${server.origin}/*`;
  cpSync(EXTENSION, stage.extension, { recursive: true });
  writeFileSync(join(stage.extension, 'manifest.json'), JSON.stringify(stage.manifest));
  await stage.launch();

  const folder = scratchDir();
  await demonstrate(stage.browser, server, folder, () => {});
  assert.deepEqual(readdirSync(folder).sort(), ['overlay.png', 'page.png', 'panel.png']);
  assert.deepEqual(await accessibilityFaults(await stage.userSees('slicc=leader')), []);
});

scenario('on a kept profile, a new build runs with the old secrets and one pinned leader', async (stage) => {
  const options = { profile: scratchDir(), headed: true };
  stage.extension = scratchDir();
  cpSync(EXTENSION, stage.extension, { recursive: true });
  await stage.start(options);
  const secret = await stage.store('KEPT', ['api.test']);

  appendFileSync(join(stage.extension, 'worker.js'), '\nglobalThis.isNewBuild = true;');
  await stage.launch(options);
  await reloadExtension(stage.browser, stage.extension);
  assert.equal(await stage.inWorker('globalThis.isNewBuild'), true);
  await stage.lead();
  await stage.checkUnmasks(secret);
  const pinned = async () => (await stage.leaders()).map(({ embedderData }) => embedderData.tabPinned).join();
  await until('one pinned leader', async () => (await pinned()) === 'true');
});
