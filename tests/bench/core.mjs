// What an agent does all day. The speed targets are set on these.
/* global tab, scrub, secretsPort, textOfSize */
import { until } from '../support/wait.mjs';
import { sample, timed } from './measure.mjs';

export const core = {
  evaluate: timed(150, async (i) => (await tab('Runtime.evaluate', { expression: `${i}+1` })).result.value === i + 1),
  'evaluate-x100': timed(3, async () => {
    const commands = Array.from({ length: 100 }, (_, i) => tab('Runtime.evaluate', { expression: `${i}` }));
    return (await Promise.all(commands)).every(({ result }, i) => result.value === i);
  }),
  'plain-command': timed(150, async () => (await tab('Page.getFrameTree')).frameTree.frame.url.endsWith('/table')),
  'ax-tree': timed(3, async () => (await tab('Accessibility.getFullAXTree')).nodes.length > 2000),
  'result-4mb': timed(3, async () => {
    const { result } = await tab('Runtime.evaluate', { expression: '"ab".repeat(1 << 21)' });
    return result.value.length === 1 << 22;
  }),
  'events-x1000': timed(3, async () => {
    await tab('Runtime.enable');
    link.pushed.length = 0;
    await tab('Runtime.evaluate', { expression: 'for (let i = 0; i < 1000; i++) console.log("line", i)' });
    return link.pushed.filter(({ method }) => method === 'Runtime.consoleAPICalled').length === 1000;
  }),
  fetch: timed(50, async (i) => (await leader.fetch(`https://api.test/small?${i}`)).body.size === 11),
  'fetch-x50': timed(3, async (n) => {
    const requests = Array.from({ length: 50 }, (_, i) => leader.fetch(`https://api.test/small?${n}-${i}`));
    return (await Promise.all(requests)).every(({ body }) => body.size === 11);
  }),
  'download-32mb': timed(1, async () => (await leader.fetch('https://api.test/big')).body.size === 32 << 20),
  'upload-8mb': timed(1, async () => {
    const bodyBase64 = (window.upload ??= textOfSize(8 << 20));
    const { body } = await leader.fetch('https://api.test/sink', { method: 'POST', bodyBase64 });
    return (await body.text()) === `${8 << 20}`;
  }),
  'scrub-50kb': timed(40, async (i) => (await scrub(i, 'some tool output\n'.repeat(3000))).length === 51000),
  // Last, since it ends the session that the others use.
  wake: (stage) => sample(3, () => wake(stage)),
};

/** The headline figure is the geometric mean of these. */
export const HEADLINE = [
  ...['evaluate', 'evaluate-x100', 'events-x1000', 'scrub-50kb'],
  ...['fetch', 'fetch-x50', 'download-32mb', 'upload-8mb'],
];

export async function putToSleep({ browser, leader }) {
  await leader.run(() => [link.port, secretsPort].forEach((port) => port.disconnect()));
  await until('the worker to stop', async () => {
    await browser.stopWorker();
    return until('its end', async () => !(await browser.worker()), 2000).catch(() => false);
  });
}

async function wake(stage) {
  await putToSleep(stage);
  return stage.leader.run(async () => {
    const start = performance.now();
    window.link = await leader.bridge();
    const { targetInfos } = await link.cdp('Target.getTargets');
    if (!targetInfos.some(({ url }) => url.includes('shop.test'))) throw new Error('wrong answer');
    return performance.now() - start;
  });
}
