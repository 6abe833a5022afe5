// S3 and DA mounts.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { fakeValue, plain, redirect, scenario } from '../support/index.mjs';
import { startS3Server, whyNoS3Server } from '../support/s3.mjs';

/** Gives the response, with its body as `bytes`. */
async function call(stage, kind, { body, ...fields }) {
  const envelope = { method: 'GET', bodyBase64: body && Buffer.from(body).toString('base64'), ...fields };
  const message = { type: `mount.${kind}-sign-and-forward`, envelope };
  const response = await stage.inLeader(
    'the mount',
    (message) => leader.ask('mount.sign-and-forward', message),
    [message],
    60_000,
  );
  return { ...response, bytes: Buffer.from(response.bodyBase64 ?? '', 'base64') };
}

/** Sets a profile for this browser session, and gives a function that calls it. */
async function setProfile(stage, profile, fields) {
  for (const [field, value] of Object.entries({ access_key_id: 'FAKEACCESSKEYID', ...fields })) {
    await stage.secrets('session.set', { name: `s3.${profile}.${field}`, value, domains: ['none.test'] });
  }
  return (envelope) => call(stage, 's3', { profile, bucket: 'bucket', key: '', ...envelope });
}

scenario(
  'a real S3 server accepts our signatures, and only with the right key',
  { skip: whyNoS3Server() },
  async (stage, t) => {
    const secret = fakeValue('key');
    const endpoint = await startS3Server(t, 'FAKEACCESSKEYID', secret);
    await stage.start();
    const s3 = await setProfile(stage, 'right', { secret_access_key: secret, endpoint, path_style: 'true' });
    assert.equal((await s3({ method: 'PUT' })).status, 200);

    for (const key of ['annual report.txt', "dir/né €!'()*.txt", 'a+b=c&d?e#f%20~.txt']) {
      const body = randomBytes(300_000);
      const headers = {
        'Content-Type': 'text/plain',
        'content-length': `${body.length}`,
        'x-amz-meta-note': ' two  words',
      };
      assert.equal((await s3({ method: 'PUT', key, headers, body })).status, 200, key);
      const got = await s3({ key });
      assert.deepEqual([got.bytes, got.headers['cache-control']], [body, undefined]);
      assert.equal((await s3({ key, headers: { 'if-none-match': got.headers.etag } })).status, 304);
      assert.equal((await s3({ method: 'HEAD', key })).headers['content-length'], '300000');
      assert.match(`${(await s3({ query: { prefix: key, 'list-type': '2' } })).bytes}`, /<KeyCount>1</);
      assert.equal((await s3({ method: 'DELETE', key })).status, 204);
    }

    const wrong = await setProfile(stage, 'wrong', {
      secret_access_key: fakeValue('key'),
      endpoint,
      path_style: 'true',
    });
    assert.match(`${(await wrong({})).bytes}`, /SignatureDoesNotMatch/);
  },
);

scenario('files travel unchanged, while errors are scrubbed and redirects not followed', async (stage) => {
  await stage.start();
  const token = fakeValue('token');
  const s3 = await setProfile(stage, 'p', {
    secret_access_key: fakeValue('key'),
    session_token: token,
    endpoint: 'https://s3.test',
  });
  const { value, mask } = await stage.store('KEY', ['*']);
  stage.routes['/file'] = plain(value);
  stage.routes['/file.gz'] = plain(gzipSync(value), { 'content-encoding': 'gzip' });
  stage.routes['/denied'] = (request, response) => response.writeHead(403).end(request.headers['x-amz-security-token']);
  stage.routes['/moved'] = redirect('https://other.test/echo', 307);

  assert.equal(`${(await s3({ key: 'file' })).bytes}`, value);
  assert.deepEqual((await s3({ key: 'file.gz' })).bytes, gzipSync(value));
  assert.equal(`${(await s3({ key: 'denied' })).bytes}`, await stage.maskOf('s3.p.session_token'));
  assert.equal((await s3({ key: 'moved' })).status, 307);
  await s3({ method: 'PUT', key: 'echo', body: mask });
  assert.deepEqual(
    stage.seen.map(({ host, body, headers }) => [host, body, headers.origin]),
    [['bucket.s3.test', mask, undefined]],
  );
});

scenario("DA gets the app's token, and a host that it redirects to does not", async (stage) => {
  stage.routes['/moved'] = redirect('https://other.test/echo');
  await stage.start();
  await call(stage, 'da', { method: 'POST', path: '/echo', query: { a: 'b c' }, imsToken: 'fake', body: 'page' });
  await call(stage, 'da', { path: '/moved', imsToken: 'fake', origin: 'https://api.aem.live' });
  assert.deepEqual(
    stage.seen.map(({ host, query, body, headers }) => [host, query, body, headers.authorization]),
    [
      ['admin.da.live', 'a=b%20c', 'page', 'Bearer fake'],
      ['other.test', '', '', undefined],
    ],
  );
});

scenario('each failure has its code', async (stage) => {
  stage.routes['/drop'] = (request) => request.socket.destroy();
  stage.routes['/huge'] = plain(Buffer.alloc(48 << 20));
  await stage.start();
  for (const [kind, envelope, code, cause] of [
    ['s3', { profile: 'a b' }, 'invalid_profile', /name/],
    ['s3', { profile: 'p', bucket: 'b', key: '' }, 'profile_not_configured', /s3.p.access_key_id/],
    ['s3', { profile: 'p', bucket: 'b' }, 'invalid_request', /key/],
    ['da', { path: '/', imsToken: 'fake', origin: 'https://other.test' }, 'invalid_request', /origin/],
    ['da', { path: '/huge', imsToken: 'fake' }, 'invalid_request', /47 MiB/],
    ['da', { path: '/drop', imsToken: 'fake' }, 'fetch_failed', /ERR_EMPTY_RESPONSE/],
    ['other', {}, 'internal', /unknown/],
  ]) {
    const { ok, errorCode, error } = await call(stage, kind, envelope);
    assert.deepEqual([ok, errorCode], [false, code]);
    assert.match(error, cause);
  }
});
