// A workload is `async (stage) => milliseconds`, or an object of several figures. It throws on a wrong answer.
// In the leader page, `tab` sends commands to a page with a table of 300 rows, and `scrub` asks for a scrubbing.
/* global secretsPort */
import { randomBytes } from 'node:crypto';
import { Stage } from '../support/stage.mjs';
import { sleep, within } from '../support/wait.mjs';
import { routes } from './routes.mjs';

const LONGEST_MS = 20 * 60_000;
/** An extension that lacks a feature may just stay silent. */
const FEATURE_MS = 60_000;
/** Chrome loads parts of its own interface for a while, which would count against whoever is ready first. */
const SETTLE_MS = 2500;

export const median = (list) => list.toSorted((a, b) => a - b)[list.length >> 1];

/** Gives the median of `count` turns. */
export async function sample(count, turn) {
  const figures = [];
  for (let i = 0; i < count; i++) figures.push(await turn(i));
  return median(figures);
}

/** The mean time of `work(i)`, which runs in the leader page and says whether the answer was right. */
export const timed = (count, work) => (stage) => stage.leader.run(`(${timeInPage})(${count}, ${work})`);

async function timeInPage(count, work) {
  async function once(i) {
    if (!(await work(i))) throw new Error('wrong answer');
  }
  await once(-1);
  const start = performance.now();
  for (let i = 0; i < count; i++) await once(i);
  return (performance.now() - start) / count;
}

/** Marks a workload as needing something that another extension may lack. */
export const feature = (workload) =>
  Object.assign((stage) => within(FEATURE_MS, 'the feature', workload(stage)), { isFeature: true });

/** Starts `extension` in a fresh browser with so many secrets stored, and gives `use` a way to run workloads. */
export async function withContender(extension, secrets, use) {
  const stage = await Stage.create(extension);
  try {
    Object.assign(stage.routes, routes());
    await stage.launch();
    await sleep(SETTLE_MS);
    await stage.lead({ patience: 500 });
    await (await stage.browser.open('https://shop.test/table')).detach();
    for (let i = 0; i < secrets; i++) {
      const value = randomBytes(20).toString('hex');
      await stage.secrets('set', { name: `TOKEN_${i}`, value, domains: ['api.test', 'shop.test'] });
    }
    await stage.announce();
    await stage.inLeader('attaching', prepareLeader);
    await use((workload) => within(LONGEST_MS, 'the workload', workload(stage)));
  } finally {
    await stage.close();
  }
}

async function prepareLeader() {
  window.tab = await link.attach('shop.test');
  window.secretsPort = leader.dial('secrets.crud');
  let answer;
  secretsPort.onMessage.addListener(({ response }) => answer(response.text));
  window.scrub = (id, text) =>
    new Promise((done) => {
      answer = done;
      secretsPort.postMessage({ id, type: 'secrets.scrub-tool-result', text });
    });
  const printable = () => 32 + Math.random() * 90;
  window.textOfSize = (size) => new Uint8Array(size).map(printable).toBase64();
}
