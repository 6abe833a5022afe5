// The fetch proxy's raw mode, request signing, and bodies of any size.
import assert from 'node:assert/strict';
import { createHash, createHmac, randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { plain, scenario, sleep } from '../support/index.mjs';
import { startRaw } from '../support/raw.mjs';

const API = 'https://api.test';
const MIB = 1 << 20;

const valuesOf = ({ headers }, wanted) => headers.filter(([name]) => name === wanted).map(([, value]) => value);

function hashOf(parts) {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

/** The size of the worker's wasm memory, which only the debugger can reach. */
async function wasmBytes({ browser }) {
  const worker = await browser.attach((await browser.worker()).targetId);
  const { result } = await worker.call('Runtime.evaluate', { expression: 'WebAssembly.Memory.prototype' });
  const { objects } = await worker.call('Runtime.queryObjects', { prototypeObjectId: result.objectId });
  const functionDeclaration = 'function () { return this[0].buffer.byteLength; }';
  const size = await worker.call('Runtime.callFunctionOn', { objectId: objects.objectId, functionDeclaration });
  await worker.detach();
  return size.result.value;
}

scenario('a raw client sees the real head, and adds nothing of its own', async (stage) => {
  const raw = await startRaw(stage);
  const { reply } = await stage.leader.run('new RawCall({ type: "raw-probe" }).next()');
  assert.deepEqual(reply, { rawFetch: 1, requestBodyStreaming: false, maxRequestBodyBytes: 256 * MIB });
  const { value, mask } = await stage.store('KEY', ['api.test']);

  for (const location of ['/echo', 'app://done']) {
    stage.routes['/moved'] = (_, response) =>
      response.writeHead(302, 'Gone Fishing', { location, 'set-cookie': ['a=1', `key=${value}`] }).end('moved');
    const moved = await raw(`${API}/moved#part`);
    assert.deepEqual(
      [moved.status, moved.statusText, moved.url, moved.hasBody],
      [302, 'Gone Fishing', `${API}/moved#part`, false],
    );
    assert.deepEqual(
      [valuesOf(moved, 'location'), valuesOf(moved, 'set-cookie')],
      [[location], ['a=1', `key=${mask}`]],
    );
  }
  assert.deepEqual(stage.seen, []);

  const headers = [
    ['cookie', 'a=1'],
    ['Cookie', `key=${mask}`],
    ['host', 'other.test'],
  ];
  const echoed = JSON.parse((await raw(`${API}/echo`, { method: 'POST', headers, body: mask })).text);
  const [seen] = stage.seen;
  assert.deepEqual(
    [seen.host, seen.headers.cookie, seen.headers.origin, seen.body],
    ['api.test', `a=1; key=${value}`, undefined, value],
  );
  assert.equal(echoed.body, mask);

  stage.routes['/packed'] = plain(gzipSync(value), {
    'content-encoding': 'gzip',
    'content-type': 'application/octet-stream',
  });
  const [got, head] = [await raw(`${API}/packed`), await raw(`${API}/packed`, { method: 'HEAD' })];
  assert.deepEqual([got.text, valuesOf(got, 'content-encoding')], [mask, []]);
  assert.deepEqual([head.hasBody, valuesOf(head, 'content-encoding')], [false, ['gzip']]);
});

scenario('a failure has its code and status', async (stage) => {
  stage.routes['/drop'] = (request) => request.socket.destroy();
  const raw = await startRaw(stage);
  const { mask } = await stage.store('KEY', ['api.test']);
  const upload = { method: 'PUT', body: 'x'.repeat(MIB), times: 257 };
  for (const [url, options, expected] of [
    [`${API}/drop`, {}, 'upstream 502'],
    ['https://other.test/echo', { headers: [['x-key', mask]] }, 'forbidden-secret 403'],
    ['https://other.test/echo', { headers: [['x-slicc-hmac-sign', 'KEY:x-signature']] }, 'forbidden-secret 403'],
    [`${API}/echo`, { ...upload, bodyLength: 257 * MIB }, 'request-body-too-large 413'],
    [`${API}/echo`, upload, 'request-body-too-large 413'],
  ]) {
    const { code, status } = await raw(url, options);
    assert.equal(`${code} ${status}`, expected);
  }
  assert.deepEqual(stage.seen, []);
});

scenario('a large upload is unmasked and signed, outside wasm memory', async (stage) => {
  const raw = await startRaw(stage);
  const { value, mask } = await stage.store('KEY', ['api.test']);
  let received;
  stage.routes['/up'] = async (request, response) => {
    received = { headers: request.headers, parts: await request.toArray() };
    response.end();
  };
  // A line is a little short of a MiB, so masks lie across the ends of the first chunks.
  const noise = randomBytes(MIB / 2)
    .toString('hex')
    .slice(mask.length + 3);
  const headers = [['x-slicc-hmac-sign', 'KEY:x-signature:x-time']];
  await raw(`${API}/up`, { method: 'PUT', headers, body: mask + noise, times: 100 });

  assert.equal(hashOf(received.parts), hashOf(Array(100).fill(value + noise)));
  const mac = createHmac('sha256', value).update(`${received.headers['x-time']}.`);
  received.parts.forEach((part) => mac.update(part));
  assert.equal(received.headers['x-signature'], mac.digest('hex'));
  assert.equal(received.headers['x-slicc-hmac-sign'], undefined);
  assert((await wasmBytes(stage)) < 16 * MIB);
});

scenario('a download arrives intact, and waits for a slow reader at the server', async (stage) => {
  const blocks = Array(100).fill(randomBytes(MIB));
  let served = 0;
  stage.routes['/down'] = (_, response) =>
    Readable.from(blocks, { highWaterMark: 1 })
      .on('data', () => served++)
      .pipe(response);
  await startRaw(stage);
  await stage.store('KEY', ['api.test']);
  await stage.leader.run((url) => {
    const head = { url, method: 'GET', headers: [] };
    return (window.call = new window.RawCall({ type: 'raw-request', head, hasBody: false, credits: 4 })).next();
  }, `${API}/down`);

  await sleep(2000);
  assert((await stage.leader.run('call.inbox.length')) <= 4);
  assert(served < 30, `${served} MiB left the server while nobody read`);

  const digest = await stage.leader.run(async () => {
    const parts = [];
    for (let part; (part = await window.call.read());) parts.push(part);
    return new Uint8Array(await crypto.subtle.digest('SHA-256', await new Blob(parts).bytes())).toHex();
  });
  assert.equal(digest, hashOf(blocks));
  assert((await wasmBytes(stage)) < 16 * MIB);
});
