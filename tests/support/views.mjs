// The extension's own controls, found by role and name as a screen reader would, and used with real input.
import { isDeepStrictEqual } from 'node:util';
import { until } from './wait.mjs';
import { html } from './web.mjs';

export const LAUNCHER = 'Open SLICC';

export async function control(page, name, role = 'button') {
  const { nodes } = await page.call('Accessibility.getFullAXTree');
  return nodes.find((node) => !node.ignored && node.role?.value === role && node.name?.value.startsWith(name));
}

export async function middleOf(page, backendNodeId) {
  const { border } = (await page.call('DOM.getBoxModel', { backendNodeId })).model;
  return { x: (border[0] + border[4]) / 2, y: (border[1] + border[5]) / 2 };
}

/** Waits until the control is there and has stopped moving, and gives its middle. */
export function whereIs(page, name, role) {
  let last;
  return until(name, async () => {
    const earlier = last;
    last = await scrollTo(page, await control(page, name, role)).catch(() => undefined);
    return isDeepStrictEqual(last, earlier) && last;
  });
}

async function scrollTo(page, { backendDOMNodeId: backendNodeId }) {
  await page.call('DOM.scrollIntoViewIfNeeded', { backendNodeId });
  return middleOf(page, backendNodeId);
}

export async function press(page, name, role) {
  const { x, y } = await whereIs(page, name, role);
  await page.click(x, y);
}

export async function hitKey(send, key) {
  const [windowsVirtualKeyCode, text] = { Tab: [9], Enter: [13, '\r'], Escape: [27] }[key];
  await send('Input.dispatchKeyEvent', { type: 'keyDown', key, windowsVirtualKeyCode, text });
  await send('Input.dispatchKeyEvent', { type: 'keyUp', key, windowsVirtualKeyCode });
}

export async function submit(page, field, text) {
  await press(page, field, 'textbox');
  await page.run('document.activeElement.select()');
  await page.call('Input.insertText', { text });
  await hitKey(page.call, 'Enter');
}

export const shows = (page, text) =>
  until(`the words "${text}"`, () => page.run((text) => document.body?.innerText.includes(text), text));

/** What the stand-in follower has reported: `follower` (messages from its host), `typed` or `clicked`. */
export const reports = (stage, what) =>
  stage.seen.filter(({ query }) => query === what).map(({ body }) => JSON.parse(body));

export const welcomes = (stage) => reports(stage, 'follower').filter(({ data }) => data.kind === 'handshake.welcome');

/** Starts with a ready leader, and gives the user's view of the side panel. */
export async function openPanel(stage, options) {
  await stage.start({ panel: true, ...options });
  stage.joinUrl = await stage.announce();
  await until('the welcome', () => welcomes(stage).length);
  return stage.userSees('/chat.html');
}

export async function openOptions({ browser }) {
  const page = await browser.open(`chrome-extension://${browser.extensionId}/options.html`);
  const isFilled = '!!document.querySelector("#findings li") && !document.getElementById("vault").hidden';
  await until('the options', () => page.run(isFilled));
  return page;
}

/** Starts with a ready leader, and gives the user's view of a page. */
export async function visit(stage, { body = '<input>', headers, url = 'https://shop.test/page', ...options } = {}) {
  stage.routes['/page'] = html(body, headers);
  await stage.start(options);
  stage.joinUrl = await stage.announce();
  return stage.browser.open(url);
}

/** Clicks the launcher, and waits until the chat takes input. Gives the user's view of the overlay's frame. */
export async function openOverlay(stage, page) {
  const earlier = welcomes(stage).length;
  await press(page, LAUNCHER);
  await until('the welcome', () => welcomes(stage).length > earlier);
  const overlay = await stage.userSees('/chat.html');
  await until('the chat', () => overlay.run('!document.body.inert && document.getElementById("notice").hidden'));
  return overlay;
}

/** The overlay's `iframe` element, which is in a closed shadow root. */
export async function overlayFrame(page) {
  const find = (node) =>
    node.nodeName === 'IFRAME' ? node : [...(node.shadowRoots ?? []), ...(node.children ?? [])].map(find).find(Boolean);
  return find((await page.call('DOM.getDocument', { depth: -1, pierce: true })).root);
}

/** DevTools can neither press a browser's shortcut nor open its menus, so these fire Chrome's event in the worker. */
export const fire = (stage, api, event, ...details) =>
  stage.inWorker(
    async (api, event, details) => {
      const [tab] = await chrome.tabs.query({ active: true });
      chrome[api][event].dispatch(...details, tab);
    },
    api,
    event,
    details,
  );

export const badge = (stage) => stage.inWorker(() => chrome.action.getBadgeText({}));
