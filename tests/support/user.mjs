// What the user does to the browser, beside the extension.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { idOf, scratchDir } from './browser.mjs';
import { sleep, until } from './wait.mjs';

/** Clicks the extension's toolbar icon until `hasEffect`; by default, until the side panel is open. */
export async function clickToolbar(browser, hasEffect = () => sidePanel(browser)) {
  const activeTab = async () => (await browser.targets()).find((target) => target.embedderData?.tabActive);
  const { targetId } = await until('an active tab', activeTab);
  // Chrome drops a click that comes before a new worker has set itself up, so one without effect is repeated.
  await sleep(150);
  return until('the toolbar click to have an effect', async () => {
    await browser.send('Extensions.triggerAction', { id: browser.extensionId, targetId });
    return until('an effect', hasEffect, 4000).catch(() => false);
  });
}

/** The side panel's target, if the panel is open. */
export async function sidePanel(browser) {
  const isOurs = (url) => url.startsWith(`chrome-extension://${browser.extensionId}/`) && !url.includes('/options');
  return (await browser.targets()).find(({ type, url }) => type === 'page' && isOurs(url));
}

/** Writes a second extension, with a page and no worker. Gives its folder and that page's URL. */
export function writeBystander() {
  const dir = scratchDir();
  const manifest = {
    manifest_version: 3,
    name: 'Bystander',
    version: '1',
    permissions: ['tabs', 'tabGroups'],
    web_accessible_resources: [{ resources: ['page.html'], matches: ['<all_urls>'] }],
  };
  writeFileSync(join(dir, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(dir, 'page.html'), '<!doctype html><title>Bystander</title>');
  return { dir, url: `chrome-extension://${idOf(dir)}/page.html` };
}
