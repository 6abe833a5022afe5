// The proxy's other paths.
/* global rawFetch, s3, textOfSize, nextToken */
import assert from 'node:assert/strict';
import { feature, sample, timed } from './measure.mjs';

const after = (prepare, workload) => feature(async (stage) => prepare(stage).then(() => workload(stage)));
const raw = (count, work) => after((stage) => stage.leader.run(installRawFetch), timed(count, work));

export const network = {
  'fetch-new-host': timed(20, async (i) => (await leader.fetch(`https://host${i}.test/small`)).body.size === 11),
  'fetch-cookie': feature(
    timed(50, async (i) => {
      const { body } = await leader.fetch(`https://api.test/cookie?${i}`, { headers: { 'X-Proxy-Cookie': `n=${i}` } });
      return (await body.text()) === `n=${i}`;
    }),
  ),
  'fetch-2-redirects': timed(30, async (i) => (await leader.fetch(`https://api.test/hop?${i}`)).body.size === 11),
  'token-latency': tokenLatency,
  'raw-fetch': raw(50, async (i) => (await rawFetch(`https://api.test/small?${i}`)).size === 11),
  'raw-download-32mb': raw(1, async () => (await rawFetch('https://api.test/big')).size === 32 << 20),
  'raw-upload-8mb': raw(1, async () => {
    const chunks = Array(32).fill((window.chunk ??= textOfSize(256 << 10)));
    return (await (await rawFetch('https://api.test/sink', chunks)).text()) === `${8 << 20}`;
  }),
  's3-put-1mb': after(
    prepareS3,
    timed(10, async () => (await s3('PUT', window.object)).status === 200),
  ),
  's3-get-1mb': after(
    prepareS3,
    timed(10, async () => (await s3('GET')).bodyBase64 === window.object),
  ),
};

/** From the server's write to the leader's page, and back to this process over the debugging pipe. */
async function tokenLatency(stage) {
  const opened = new Promise((done) => (stage.routes['/stream'] = (_, response) => done(response)));
  await stage.leader.run(() => {
    const port = leader.dial('fetch-proxy.fetch');
    let hear;
    port.onMessage.addListener(({ dataBase64 }) => dataBase64 && hear(atob(dataBase64)));
    window.nextToken = () => new Promise((done) => (hear = done));
    port.postMessage({ type: 'request', url: 'https://api.test/stream', method: 'GET', headers: {} });
  });
  const stream = (await opened).writeHead(200, { 'content-type': 'text/event-stream' });
  const latency = await sample(40, async (i) => {
    const heard = stage.leader.run(() => nextToken());
    await stage.leader.run('"the listener is in place"');
    const start = performance.now();
    stream.write(`data: token ${i}\n\n`);
    assert.equal(await heard, `data: token ${i}\n\n`);
    return performance.now() - start;
  });
  stream.end();
  return latency;
}

async function installRawFetch() {
  /** Posts `first` on a new port, and gives each message to `hear` until that gives a result. */
  const converse = (first, hear) =>
    new Promise((done, fail) => {
      const port = leader.dial('fetch-proxy.fetch');
      port.onDisconnect.addListener(() => fail(new Error('port closed')));
      port.onMessage.addListener((message) => {
        const result = message.error ? undefined : hear(message, (reply) => port.postMessage(reply));
        if (result || message.error) port.disconnect();
        if (result) done(result);
        if (message.error) fail(new Error(message.error));
      });
      port.postMessage(first);
    });

  const silence = new Promise((done) => setTimeout(done, 5000));
  if (!(await Promise.race([converse({ type: 'raw-probe' }, ({ reply }) => reply), silence])))
    throw new Error('no raw mode');

  window.rawFetch = (url, chunks) => {
    const head = { url, method: chunks ? 'POST' : 'GET', headers: [['content-type', 'text/plain']] };
    const unsent = [...(chunks ?? [])];
    const received = [];
    return converse({ type: 'raw-request', head, hasBody: !!chunks, credits: 4 }, (message, post) => {
      if (message.type === 'raw-response-end') return new Blob(received);
      if (message.type === 'raw-response-chunk') {
        received.push(Uint8Array.fromBase64(message.dataBase64));
        post({ type: 'raw-credit', chunks: 1 });
      } else if (message.type === 'raw-body-credit' && unsent.length) {
        for (const dataBase64 of unsent.splice(0, message.chunks)) post({ type: 'raw-body-chunk', dataBase64 });
        if (!unsent.length) post({ type: 'raw-body-end' });
      }
    });
  };
}

async function prepareS3(stage) {
  const profile = {
    access_key_id: 'fake-access-key-id',
    secret_access_key: 'fake-secret-access-key',
    endpoint: 'https://s3.test',
    path_style: 'true',
  };
  for (const [field, value] of Object.entries(profile)) {
    await stage.secrets('set', { name: `s3.bench.${field}`, value, domains: ['s3.test'] });
  }
  await stage.leader.run(async () => {
    window.s3 = (method, bodyBase64) => {
      const envelope = { profile: 'bench', bucket: 'bucket', key: 'object', method, bodyBase64 };
      return leader.ask('mount.sign-and-forward', { type: 'mount.s3-sign-and-forward', envelope });
    };
    await s3('PUT', (window.object = textOfSize(1 << 20)));
  });
}
