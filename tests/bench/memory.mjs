// The worker's memory must level off. These figures are MB: its JavaScript heap, its buffers and its wasm.
/* global tab, textOfSize */
import assert from 'node:assert/strict';

/** What the second half of the work may add. */
const SLACK_MB = 1;

export const memory = {
  'mb-after-commands': (stage) =>
    follow(stage, { '10,000': 1, '50,000': 5, '100,000': 10 }, async () => {
      for (let batch = 0; batch < 100; batch++) {
        const commands = Array.from({ length: 100 }, (_, i) => tab('Runtime.evaluate', { expression: `${i}` }));
        if (!(await Promise.all(commands)).every(({ result }, i) => result.value === i))
          throw new Error('wrong answer');
      }
    }),
  'mb-after-traffic': (stage) =>
    follow(stage, { '128 MiB': 2, '512 MiB': 8, '1 GiB': 16 }, async () => {
      let size = (await leader.fetch('https://api.test/big')).body.size;
      const upload = { method: 'POST', bodyBase64: (window.upload ??= textOfSize(8 << 20)) };
      for (let i = 0; i < 4; i++)
        size += Number(await (await leader.fetch('https://api.test/sink', upload)).body.text());
      if (size !== 64 << 20) throw new Error('wrong answer');
    }),
};

/** Runs `step` in the leader page again and again. `marks` name the counts of steps after which to weigh. */
async function follow(stage, marks, step) {
  const figures = {};
  let done = 0;
  for (const [mark, steps] of Object.entries(marks)) {
    for (; done < steps; done++) await stage.leader.run(step);
    figures[mark] = await workerMegabytes(stage.browser);
  }
  const [half, end] = Object.values(figures).slice(-2);
  assert(end < half + SLACK_MB, `the memory does not level off: ${JSON.stringify(figures)}`);
  return figures;
}

export async function workerMegabytes(browser) {
  const worker = await browser.attach((await browser.worker()).targetId);
  const { result: prototype } = await worker.call('Runtime.evaluate', { expression: 'WebAssembly.Memory.prototype' });
  const { objects } = await worker.call('Runtime.queryObjects', { prototypeObjectId: prototype.objectId });
  const { result: wasm } = await worker.call('Runtime.callFunctionOn', {
    objectId: objects.objectId,
    functionDeclaration: 'function () { return this.reduce((sum, memory) => sum + memory.buffer.byteLength, 0) }',
  });
  await worker.call('HeapProfiler.collectGarbage');
  const { usedSize, embedderHeapUsedSize, backingStorageSize } = await worker.call('Runtime.getHeapUsage');
  await worker.detach();
  return (usedSize + embedderHeapUsedSize + backingStorageSize + wasm.value) / 1e6;
}
