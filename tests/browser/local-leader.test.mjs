import assert from 'node:assert/strict';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { demonstrate } from '../leader/demo.mjs';
import { serveLeader } from '../leader/server.mjs';
import { accessibilityFaults, EXTENSION, scenario, scratchDir } from '../support/index.mjs';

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
