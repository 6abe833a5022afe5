// Mangled messages for every way into the worker. Each request must be answered, and none may cause a fault.
import assert from 'node:assert/strict';
import { dice as seeded } from './dice.mjs';
import { mangle } from './mangle.mjs';
import * as samples from './samples.mjs';
import { within } from './wait.mjs';

/** The app gives up after this. */
export const PATIENCE_MS = 30_000;

export async function checkNoFault(stage) {
  const { fault } = await stage.inWorker(() => chrome.storage.session.get('fault'));
  assert.equal(fault, undefined, `the worker recorded a fault: ${fault}`);
}

/** Tries `cases` messages on each way in, and gives their number. It leaves settings and secrets in disorder. */
export async function fuzzPorts(stage, seed, cases) {
  const ways = await waysIn(stage);
  for (const [name, attempt] of Object.entries(ways)) {
    const dice = seeded(seed, name);
    for (let count = 0; count < cases; count++) {
      const sent = [];
      const draw = (choices) => sent[sent.push(mangle(dice.pick(choices), dice)) - 1];
      await within(PATIENCE_MS, name, attempt(draw)).catch(async (error) => {
        const fault = await checkNoFault(stage).catch(({ message }) => message);
        const shown = JSON.stringify(sent).replace(/x{100,}/g, 'x…');
        assert.fail(`${name}, seed ${seed}, case ${count}: ${fault ?? error.message}\n${shown}`);
      });
    }
    await checkNoFault(stage);
  }
  return Object.keys(ways).length * cases;
}

/** Each is `(draw) => promise`, where `draw` mangles one of the samples that it is given. */
async function waysIn(stage) {
  const { browser, channelId } = stage;
  const { mask } = await stage.store('FUZZ', ['api.test']);
  for (const [field, value] of Object.entries(samples.s3Profile)) {
    await stage.secrets('set', { name: `s3.fuzz.${field}`, value, domains: ['s3.test'] });
  }
  const tab = await stage.agentOpens('https://fuzz.test/');
  await browser.open('https://launcher.test/');
  const launcherTab = Number((await stage.listed('launcher.test')).targetId);
  const options = await browser.open(`chrome-extension://${browser.extensionId}/options.html`);

  const from = (page, name) => (messages, awaited) =>
    page.run(converse, browser.extensionId, name, JSON.stringify(messages), awaited);
  const bridge = from(stage.leader, 'slicc.cdp-bridge');
  const proxy = from(stage.leader, 'fetch-proxy.fetch');
  const view = from(options, 'view');
  const envelope = { bridge: 1, channelId };
  const hello = { ...envelope, kind: 'handshake.hello' };
  const request = { ...envelope, kind: 'cdp.request', id: 7, method: 'Target.getTargets' };
  const joinUrl = { ...envelope, kind: 'leader.join-url', joinUrl: 'https://www.sliccy.ai/join/fake' };
  const greeting = { token: null, returning: true };
  const watch = { WatchActivity: true };

  return {
    handshake: (draw) => bridge([draw([hello]), hello], 'handshake.(welcome|rejected)'),
    bridge: (draw) => bridge([hello, draw([request, joinUrl, hello]), { ...request, id: 8 }], '"id":8'),
    commands: (draw) => bridge([hello, { ...request, ...draw(samples.commands(tab, mask)), id: 7 }], '"id":7'),
    fetch: (draw) => proxy([draw(samples.requests(mask))], 'response-(end|error)'),
    'raw fetch': (draw) =>
      proxy(
        [draw(samples.rawRequests(mask)), draw(samples.rawParts), ...samples.rawParts],
        'response-(end|error)|probe-reply',
      ),
    mount: (draw) => from(stage.leader, 'mount.sign-and-forward')([draw(samples.mountCalls)], '"response"'),
    secrets: (draw) => from(stage.leader, 'secrets.crud')([draw(samples.secretCalls)], '"response"'),
    'one-off message': (draw) =>
      stage.leader.run(sendOnce, browser.extensionId, draw([{ type: 'discovery.set-enabled', enabled: true }])),
    launcher: (draw) => stage.inWorker(sendAsLauncher, launcherTab, JSON.stringify(draw(samples.launcherMessages))),
    options: (draw) => from(options, 'secrets.options')([draw(samples.edits)], '"secrets"|^closed$'),
    'view greeting': (draw) => view([draw([greeting]), watch], '"Activity"|^closed$'),
    // Last, as it can pause the agent and replace the leader.
    view: (draw) => view([greeting, draw(samples.viewCommands), watch], '"Activity"'),
  };
}

/** Runs in a page. Posts the messages on a new port, and waits for one that matches, or for `closed`. */
function converse(extensionId, name, messages, awaited) {
  const port = chrome.runtime.connect(extensionId, { name });
  return new Promise((done, fail) => {
    const hear = (text) => new RegExp(awaited).test(text) && done();
    port.onMessage.addListener((message) => hear(JSON.stringify(message)));
    port.onDisconnect.addListener(() => {
      hear('closed');
      fail(new Error('the port closed without an answer'));
    });
    for (const message of JSON.parse(messages)) port.postMessage(message);
  }).finally(() => port.disconnect());
}

function sendOnce(extensionId, message) {
  return chrome.runtime.sendMessage(extensionId, message, {});
}

/** Runs in the worker, which alone can put code beside the launcher. */
async function sendAsLauncher(tabId, message) {
  const func = (message) => chrome.runtime.sendMessage(chrome.runtime.id, JSON.parse(message), {});
  await chrome.scripting.executeScript({ target: { tabId }, func, args: [message] });
}
