// What the agent does in a tab, with the commands that the app sends.
import assert from 'node:assert/strict';
import { outcome, until } from './wait.mjs';

export async function click(tab, selector) {
  const box = await tab.evaluate(`document.querySelector('${selector}').getBoundingClientRect().toJSON()`);
  const point = { x: box.x + box.width / 2, y: box.y + box.height / 2, button: 'left', clickCount: 1 };
  for (const type of ['mousePressed', 'mouseReleased']) await tab.send('Input.dispatchMouseEvent', { type, ...point });
}

export async function goTo(tab, url) {
  await tab.send('Page.navigate', { url });
  const hasArrived = `location.href === '${url}' && document.readyState === 'complete'`;
  await until(`${url} to load`, async () => (await outcome(tab.evaluate(hasArrived))).value);
}

/** The command must be answered, with an error that matches. */
export async function fails(command, pattern) {
  const { value, error } = await outcome(command);
  assert.match(error ?? `it succeeded with ${JSON.stringify(value)}`, pattern);
}

/** Moves the worker's clock on, in place of waiting. */
export const skipTime = (stage, seconds) =>
  stage.inWorker((ms) => {
    const now = Date.now;
    Date.now = () => now() + ms;
  }, seconds * 1000);

/** Whether the extension's debugger holds the tab, asked of Chrome itself. */
export const isAttached = (stage, tab) =>
  stage.inWorker(
    (tabId) => chrome.debugger.sendCommand({ tabId }, 'Inspector.enable').then(Boolean, () => false),
    Number(tab.targetId),
  );

export const letGo = (stage, tab) => until('the tab to be let go', async () => !(await isAttached(stage, tab)));

export const tabsOf = (stage, filter = {}) => stage.inWorker((filter) => chrome.tabs.query(filter), filter);
