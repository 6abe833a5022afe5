import assert from 'node:assert/strict';
import { skipTime } from '../support/agent.mjs';
import { scenario, sleep, until } from '../support/index.mjs';

scenario('an update waits until no work and no session secret would be lost', async (stage) => {
  let finish;
  stage.routes['/think'] = (_, response) => (finish = () => response.end());
  await stage.start();
  const hasReloaded = () => stage.inWorker(() => !!self.hasReloaded);
  async function checkStillWaits(why) {
    await skipTime(stage, 600);
    await sleep(2500);
    assert.equal(await hasReloaded(), false, why);
  }
  const request = stage.fetch('https://api.test/think');
  await until('the request', () => finish);
  await stage.inWorker(() => {
    chrome.runtime.reload = () => (self.hasReloaded = true);
    chrome.runtime.onUpdateAvailable.dispatch({ version: '9' });
  });
  await checkStillWaits('a request is under way');
  await stage.store('PASSING', ['api.test'], { type: 'session.set' });
  finish();
  await request;
  await checkStillWaits('a session secret would be lost');
  await stage.secrets('delete', { name: 'PASSING' });
  await until('the update', hasReloaded);
});
