// Not every Chrome that we support honours `message_serialization`, so all messages must survive JSON as well.
import assert from 'node:assert/strict';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXTENSION, scenario, scratchDir } from '../support/index.mjs';
import { openOverlay, press, shows, visit } from '../support/views.mjs';

scenario('the chat, commands and requests work with JSON messages', async (stage) => {
  stage.extension = scratchDir();
  cpSync(EXTENSION, stage.extension, { recursive: true });
  const manifest = { ...stage.manifest, message_serialization: undefined };
  writeFileSync(join(stage.extension, 'manifest.json'), JSON.stringify(manifest));

  const overlay = await openOverlay(stage, await visit(stage));
  await stage.checkUnmasks(await stage.store('TOKEN', ['api.test']));
  assert.equal(await (await stage.agentOpens('https://other.test/')).evaluate('6 * 7'), 42);
  await press(overlay, 'Pause');
  await shows(overlay, 'Paused');
});
