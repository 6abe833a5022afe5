// What the user does to the browser, beside the extension.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { idOf, scratchDir } from './browser.mjs';
import { sleep, until } from './wait.mjs';

/** Clicks the extension's toolbar icon until `hasEffect`; by default, until the side panel is open. */
export async function clickToolbar(browser, hasEffect = () => sidePanel(browser)) {
  const { targetId } = await activeTab(browser);
  // Chrome drops a click that comes before a new worker has set itself up, so one without effect is repeated.
  await sleep(150);
  return until('the toolbar click to have an effect', async () => {
    await browser.send('Extensions.triggerAction', { id: browser.extensionId, targetId });
    return until('an effect', hasEffect, 4000).catch(() => false);
  });
}

export function activeTab(browser) {
  return until('an active tab', async () => (await browser.targets()).find((target) => target.embedderData?.tabActive));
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

export async function clickLauncher(page) {
  const { x, y } = await launcherPoint(page);
  await page.click(x, y);
}

/** The middle of the launcher, which is found as a screen reader finds it. */
export async function launcherPoint(page, patience = undefined) {
  const isLauncher = ({ role, name }) => role?.value === 'button' && name?.value === 'Open SLICC';
  const find = async () => (await page.call('Accessibility.getFullAXTree')).nodes.find(isLauncher);
  const { backendDOMNodeId } = await until('the launcher', find, patience);
  const { border } = (await page.call('DOM.getBoxModel', { backendNodeId: backendDOMNodeId })).model;
  return { x: (border[0] + border[4]) / 2, y: (border[1] + border[5]) / 2 };
}
