// The user approves the agent's requests in the overlay, so neither the agent nor the page may reach into it.
import assert from 'node:assert/strict';
import { accessibilityFaults, outcome, scenario, sleep, until } from '../support/index.mjs';
import { hitKey, LAUNCHER, middleOf, openOverlay, overlayFrame } from '../support/views.mjs';
import { press, reports, visit, welcomes, whereIs } from '../support/views.mjs';

const COUNTS_CLICKS =
  '<input><script>clicks = 0; onclick = ({ target }) => (clicks += target.localName !== "div")</script>';

const agentIn = async (stage) => stage.attach((await stage.listed('shop.test')).targetId);

async function agentClicks(tab, point) {
  for (const type of ['mousePressed', 'mouseReleased']) {
    await tab.send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1 });
  }
}

/** The user clicks into the chat and types. Gives that point. */
async function userTypes(stage, page) {
  const point = await middleOf(page, (await overlayFrame(page)).backendNodeId);
  await until("the user's click", async () => {
    await page.click(point.x, point.y);
    await sleep(300);
    return reports(stage, 'clicked').length;
  });
  await page.call('Input.insertText', { text: 'mine' });
  await until("the user's text", () => reports(stage, 'typed').length);
  stage.seen.length = 0;
  return point;
}

async function checkChatUntouched(stage) {
  await sleep(700);
  assert.deepEqual([reports(stage, 'typed'), reports(stage, 'clicked')], [[], []]);
}

scenario("the agent's keys and clicks go to the page, and then the chat is the user's again", async (stage) => {
  const page = await visit(stage, { body: COUNTS_CLICKS });
  await page.run('document.querySelector("input").focus()');
  await openOverlay(stage, page);
  const point = await userTypes(stage, page);
  const tab = await agentIn(stage);
  await tab.send('Input.insertText', { text: 'yes' });
  await hitKey(tab.send, 'Escape');
  await agentClicks(tab, point);
  assert.deepEqual(await page.run('[document.querySelector("input").value, clicks]'), ['yes', 1]);
  await checkChatUntouched(stage);
  await userTypes(stage, page);
});

scenario('the chat stays shut to the agent when script undoes what the launcher does', async (stage) => {
  const page = await visit(stage);
  await openOverlay(stage, page);
  const point = await userTypes(stage, page);
  const { object } = await page.call('DOM.resolveNode', { backendNodeId: (await overlayFrame(page)).backendNodeId });
  function keepReachable() {
    const undo = () => {
      if (this.parentNode.inert) this.parentNode.inert = false;
      this.focus();
    };
    new MutationObserver(undo).observe(this.parentNode, { attributes: true });
    setInterval(undo, 5);
    return this.contentWindow.length;
  }
  const call = { objectId: object.objectId, functionDeclaration: `${keepReachable}` };
  assert.equal((await page.call('Runtime.callFunctionOn', call)).result.value, 0, 'frames that script can name');

  // The app moves the focus to its composer by itself, for one when a turn ends.
  const follower = await stage.userSees('cherry=1');
  await follower.run('setInterval(() => document.querySelector("textarea").focus(), 5)');

  const tab = await agentIn(stage);
  for (const first of [() => agentClicks(tab, point), () => tab.send('Input.insertText', { text: 'yes' })]) {
    await first();
    for (const key of ['Tab', 'Enter', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await hitKey(tab.send, key);
    await agentClicks(tab, point);
    await tab.send('Input.insertText', { text: 'yes' });
    await checkChatUntouched(stage);
    await sleep(600);
    await userTypes(stage, page);
  }
});

scenario('the shield holds in a hidden tab and across a worker restart', async (stage) => {
  const page = await visit(stage, { body: COUNTS_CLICKS });
  await openOverlay(stage, page);
  const point = await userTypes(stage, page);
  const tab = await agentIn(stage);
  await stage.restartWorker();
  await tab.send('Input.insertText', { text: 'yes' });
  await checkChatUntouched(stage);

  await userTypes(stage, page);
  await stage.browser.open('https://other.test/');
  const before = await page.run('clicks');
  await tab.send('Input.insertText', { text: 'yes' });
  await agentClicks(tab, point);
  await checkChatUntouched(stage);
  assert.equal(await page.run('clicks'), before + 1);
  assert.deepEqual(welcomes(stage), [], 'the chat was not loaded again');
});

scenario("the launcher takes none of the agent's clicks, and nothing of ours is in its pictures", async (stage) => {
  const page = await visit(stage, { body: `${COUNTS_CLICKS}<style>input { display: none }</style>` });
  const point = await whereIs(page, LAUNCHER);
  const tab = await agentIn(stage);
  await agentClicks(tab, point);
  assert.deepEqual([await page.run('clicks'), await overlayFrame(page)], [1, undefined]);

  const isBlank = async (send) =>
    page.run(
      async (png) => {
        const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(png)]));
        const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
        canvas.drawImage(image, 0, 0);
        return canvas.getImageData(0, 0, image.width, image.height).data.every((byte) => byte === 255);
      },
      (await send('Page.captureScreenshot')).data,
    );
  assert.equal(await isBlank(page.call), false);
  assert.equal(await isBlank(tab.send), true);
  await openOverlay(stage, page);
  assert.equal(await isBlank(page.call), false);
  assert.equal(await isBlank(tab.send), true);
});

scenario('the agent is refused, and not let in, when the overlay does not answer', async (stage) => {
  const page = await visit(stage);
  const overlay = await openOverlay(stage, page);
  await userTypes(stage, page);
  const tab = await agentIn(stage);
  // From now on the overlay does not hear its follower say that it is shielded.
  await overlay.run(() => void Object.defineProperty(MessagePort.prototype, 'onmessage', { set() {} }));
  assert.match((await outcome(tab.send('Input.insertText', { text: 'yes' }))).error, /did not step aside/);
  await checkChatUntouched(stage);
  await press(overlay, 'Close the chat');
  await whereIs(page, LAUNCHER);
  await tab.send('Input.insertText', { text: 'yes' });
});

scenario('the overlay is accessible', async (stage) => {
  assert.deepEqual(await accessibilityFaults(await openOverlay(stage, await visit(stage))), []);
});

scenario('a page learns nothing, and gets no chat by framing our page itself', async (stage) => {
  const page = await visit(stage, { body: '<script>heard = []; onmessage = ({ data }) => heard.push(data)</script>' });
  const overlay = await openOverlay(stage, page);
  const { attributes } = await overlayFrame(page);
  await press(overlay, 'Close the chat');
  const answer = await page.run(
    (src) =>
      new Promise((done) => {
        const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), { src }));
        const { port1, port2 } = new MessageChannel();
        frame.onload = () => frame.contentWindow.postMessage({ token: crypto.randomUUID() }, '*', [port2]);
        port1.onmessage = ({ data }) => data === 'started' || done(data);
      }),
    attributes[attributes.indexOf('src') + 1],
  );
  assert.deepEqual([answer, welcomes(stage).length, await page.run('heard')], ['failed', 1, []]);
});

scenario("the launcher's world gets no state and changes no guard", async (stage) => {
  await whereIs(await visit(stage), LAUNCHER);
  const [{ result }] = await stage.inWorker(async () => {
    const [{ id: tabId }] = await chrome.tabs.query({ active: true });
    const func = () =>
      new Promise((done) => {
        const [port, heard] = [chrome.runtime.connect({ name: 'view' }), []];
        port.onMessage.addListener((message) => heard.push(message));
        port.onDisconnect.addListener(() => done(heard));
        for (const message of [{ returning: true }, 'Pause']) port.postMessage(message);
      });
    return chrome.scripting.executeScript({ target: { tabId }, func });
  });
  assert.deepEqual(result, ['Refused']);
  assert.deepEqual(await outcome((await agentIn(stage)).evaluate('1')), { value: 1 });
});
