import { realpathSync } from 'node:fs';
import { manifestOf } from '../support/browser.mjs';
import { sleep, until } from '../support/wait.mjs';

/**
 * Makes a browser on a kept profile run this build, with a leader that can reach it. Chrome keeps the worker's
 * script from the last start until the extension is reloaded, and restores the leader tab before the extension
 * is there to connect to.
 */
export async function reloadExtension(browser, extension) {
  const query = `?slicc=leader&ext=${browser.extensionId}`;
  const leaders = async () =>
    (await browser.targets()).filter(({ type, url }) => type === 'page' && url.includes(query));
  const close = ({ targetId }) => browser.send('Target.closeTarget', { targetId }).catch(() => {});

  await browser.send('Extensions.loadUnpacked', { path: realpathSync(extension) });
  await until('the extension to start again', browser.worker);
  await until('the old leaders to close', async () => {
    const closed = await Promise.all((await leaders()).map(close));
    await sleep(200);
    return !closed.length;
  });
  const leader = manifestOf(extension).externally_connectable.matches[0].replace('*', query);
  await browser.send('Target.createTarget', { url: leader, background: true });
}
