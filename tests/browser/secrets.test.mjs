// The leader's secrets port, and scrubbing of what the worker passes on.
import assert from 'node:assert/strict';
import { fakeValue, scenario } from '../support/index.mjs';

scenario('every message of the port gets its answer', async (stage) => {
  await stage.start();
  const domains = ['api.test'];
  const check = async (type, fields, expected) => assert.deepEqual(await stage.secrets(type, fields), expected, type);
  const { value, mask } = await stage.store('Z', domains, { value: 'fake-value-of-zed' });
  await stage.store('__proto__', domains);
  await stage.store('A', domains);
  await stage.store('PASSING', domains, { type: 'session.set' });

  await check('list', {}, { entries: ['A', 'Z', '__proto__'].map((name) => ({ name, domains })) });
  await check('session.list', {}, { entries: [{ name: 'PASSING', domains }] });
  await check('set-domains', { name: 'Z', domains: ['a.test, b.test'] }, { ok: true });
  await check('peek', { name: 'Z' }, { record: { name: 'Z', preview: 'fake…-zed', domains: ['a.test', 'b.test'] } });
  await check('peek', { name: 'constructor' }, {});
  await check('set-domains', { name: 'NONE', domains }, { ok: false, error: 'secret not found' });
  await check('scrub-tool-result', { text: `is ${value}` }, { text: `is ${mask}` });
  const marker = '⟦REDACTED:known-secret:k1⟧';
  await check('redact-export', { texts: [value, '', mask] }, { texts: [marker, '', marker], redactionCount: 2 });
  await check('delete', { name: 'PASSING' }, { ok: true, removed: true, fromSession: true });
  await check('delete', { name: 'Z' }, { ok: true, removed: true, fromSession: false });
  await check('delete', { name: 'Z' }, { ok: true, removed: false });

  await check('mask-oauth-token', { providerId: 'hub' }, {});
  const signIn = { providerId: 'hub', accessToken: 'gho_not.a.real.token', domains: 'a.test, b.test' };
  const { maskedValue } = await stage.secrets('mask-oauth-token', signIn);
  assert.match(maskedValue, /^gho_[0-9a-f]{16}$/);
  await check('mask-oauth-token', { ...signIn, accessToken: '' }, { maskedValue });

  await check('set', { name: 'A', value, domains: value }, { ok: false, error: 'domains must be an array of strings' });
  await check('scrub-tool-result', { text: [value] }, { error: 'text must be a string' });
  await check('list-with-values-for-pipeline', {}, { error: 'unknown message type' });
});

scenario('a long text is scrubbed across the pieces that it is read in', async (stage) => {
  await stage.start();
  const { value, mask } = await stage.store('KEY', ['api.test'], { value: 'fake-🔑-pässword' });
  const wrongOffsets = await stage.inLeader(
    'scrubbing',
    async (value, mask) => {
      const wrong = [];
      for (let offset = 32_740; offset < 32_770; offset++) {
        const around = (middle) => `\uFEFF${'x'.repeat(offset)}${middle}${'é🔒'.repeat(30_000)}`;
        const { text } = await leader.secrets('scrub-tool-result', { text: around(value) });
        if (text !== around(mask)) wrong.push(offset);
      }
      return wrong;
    },
    [value, mask],
    60_000,
  );
  assert.deepEqual(wrongOffsets, []);
  const isIntact = async () =>
    (await leader.secrets('scrub-tool-result', { text: 'cut \uD83D' })).text === 'cut \uD83D';
  assert(await stage.inLeader('a broken character', isIntact));
});

scenario('a CDP result is scrubbed at any depth, in keys, numbers and encoded forms', async (stage) => {
  await stage.start();
  const text = await stage.store('TEXT', ['shop.test'], { value: `${fakeValue('value')} "a\\b" &\n` });
  const digits = await stage.store('DIGITS', ['shop.test'], { value: '400012345678' });
  const tab = await stage.agentOpens('https://shop.test/');
  const shapes = (text, digits) => [
    { [text]: [[[[[[`<${text}>`, 7, null]]]]]] },
    digits,
    JSON.stringify(text),
    encodeURIComponent(text),
    btoa(`ann:${text}`),
  ];
  const user = await stage.userSees('shop.test');
  await user.run(`void (window.shapes = (${shapes})(${JSON.stringify(text.value)}, ${digits.value}))`);
  for (const [index, expected] of shapes(text.mask, digits.mask).entries()) {
    assert.deepEqual(await tab.evaluate(`shapes[${index}]`), expected);
  }
});
