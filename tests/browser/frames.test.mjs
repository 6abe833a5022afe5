// Cross-site frames are part of the tab, and a secret goes only to the frame that may have it.
import assert from 'node:assert/strict';
import { click, fails, goTo } from '../support/agent.mjs';
import { html, outcome, scenario, until } from '../support/index.mjs';

const flatten = ({ frame, childFrames = [] }) => [frame, ...childFrames.flatMap(flatten)];
const framesOf = async (tab) => flatten((await tab.send('Page.getFrameTree')).frameTree);

/** shop.test holds guest.shop.test, in its process, and pay.test, which holds card.test. */
async function openCheckout(stage) {
  stage.routes['/checkout'] = html(
    '<input><iframe src="//guest.shop.test/"></iframe><iframe src="//pay.test/pay"></iframe>',
  );
  stage.routes['/pay'] = html('<input><iframe src="//card.test/"></iframe>');
  const tab = await stage.agentOpens('https://shop.test/checkout');
  await tab.send('Runtime.enable');
  const frames = {};
  for (const { id, url } of await framesOf(tab)) {
    const isItsOwn = ({ params }) => params.context.auxData.frameId === id && params.context.auxData.isDefault;
    const created = (await stage.events('Runtime.executionContextCreated')).findLast(isItsOwn);
    frames[new URL(url).host] = { frameId: id, contextId: created.params.context.id };
  }
  return { tab, frames };
}

scenario('frames of other sites are listed, read and scripted, also after a restart', async (stage) => {
  await stage.start();
  const { tab, frames } = await openCheckout(stage);
  assert.deepEqual(Object.keys(frames), ['shop.test', 'guest.shop.test', 'pay.test', 'card.test']);
  await stage.restartWorker();
  for (const [host, { frameId, contextId }] of Object.entries(frames)) {
    assert.equal(await tab.evaluate('location.host', { contextId }), host);
    const { executionContextId } = await tab.send('Page.createIsolatedWorld', { frameId, worldName: 'agent' });
    const { result } = await tab.send('Runtime.evaluate', { expression: 'location', contextId: executionContextId });
    const call = { functionDeclaration: 'function (same) { return { objectId: same === this && this.host }; }' };
    const { objectId } = result;
    const read = await tab.send('Runtime.callFunctionOn', {
      ...call,
      objectId,
      arguments: [{ objectId }],
      returnByValue: true,
    });
    assert.deepEqual(read.result.value, { objectId: host });
  }
  await tab.evaluate('document.querySelector("[src*=pay]").remove()');
  await stage.event(
    'Runtime.executionContextDestroyed',
    ({ params }) => params.executionContextId === frames['card.test'].contextId,
  );
  await fails(tab.evaluate('1', { contextId: frames['card.test'].contextId }), /Cannot find context/);
  assert.equal((await framesOf(tab)).length, 2);
  await stage.checkBridgeUndisturbed();
});

scenario('a secret is unmasked for the frame that receives it, by script and by typing', async (stage) => {
  await stage.start();
  const { value, mask } = await stage.store('CARD', ['shop.test', 'card.test']);
  const { tab, frames } = await openCheckout(stage);
  // Reversed, so that the answer is not masked again.
  const reverse = (text) => [...text].reverse().join('');
  await click(tab, 'input');
  for (const [host, { contextId }] of Object.entries(frames)) {
    const { result } = await tab.send('Runtime.evaluate', { expression: 'document', contextId });
    const call = async (target) =>
      (
        await tab.send('Runtime.callFunctionOn', {
          functionDeclaration: `${reverse}`,
          arguments: [{ value: mask }],
          ...target,
        })
      ).result.value;
    await tab.evaluate('document.querySelector("input").focus()', { contextId });
    await until('the focus', () => tab.evaluate('document.hasFocus()', { contextId }));
    await tab.send('Input.insertText', { text: mask });
    const received = [
      await tab.evaluate(`(${reverse})("${mask}")`, { contextId }),
      await call({ executionContextId: contextId }),
      await call({ objectId: result.objectId }),
      await tab.evaluate(`(${reverse})(document.querySelector("input").value)`, { contextId }),
    ];
    assert.deepEqual(
      received.map(reverse),
      Array(4).fill(['shop.test', 'card.test'].includes(host) ? value : mask),
      host,
    );
  }
});

scenario('a secret arrives whole in any kind of string literal', async (stage) => {
  await stage.start();
  const { value, mask } = await stage.store('LOGIN', ['shop.test'], { value: 'fake"pa\\ss\'wo`rd${1}\r\né' });
  const tab = await stage.agentOpens('https://shop.test/');
  await tab.evaluate(`window.received = ["${mask}", '${mask}', \`${mask}\`]`);
  const { result } = await tab.send('Runtime.evaluate', { expression: 'received' });
  const add = { functionDeclaration: 'function (text) { this.push(text) }', arguments: [{ value: mask }] };
  await tab.send('Runtime.callFunctionOn', { ...add, objectId: result.objectId });
  assert.deepEqual(await (await stage.userSees('shop.test')).run('received'), Array(4).fill(value));
});

scenario('a secret does not follow the tab to another host, however close behind the navigation', async (stage) => {
  await stage.start();
  const { value, mask } = await stage.store('PIN', ['shop.test']);
  const tab = await stage.agentOpens('https://shop.test/');
  const race = async (sessionId, mask) => {
    const expression = `navigator.sendBeacon('/echo', '${mask}')`;
    const commands = [link.cdp('Page.navigate', { url: 'https://other.test/' }, sessionId)];
    for (let round = 0; round < 30; round++) {
      commands.push(link.cdp('Runtime.evaluate', { expression }, sessionId));
      await fetch('/tick');
    }
    await Promise.allSettled(commands);
  };
  for (let round = 0; round < 3; round++) {
    await goTo(tab, 'https://shop.test/');
    await outcome(stage.inLeader('the race', race, [tab.sessionId, mask]));
  }
  const atOther = () => stage.seen.filter(({ host }) => host === 'other.test').map(({ body }) => body);
  await until('commands that ran on the other host', () => atOther().length);
  assert(!atOther().includes(value));
  await goTo(tab, 'http://shop.test/');
  assert.equal(await tab.evaluate(`"${mask}".startsWith("fake-")`), false, 'unmasked over plain HTTP');
});

scenario('results, events, errors and the tab list are masked', async (stage) => {
  await stage.start();
  const { value, mask } = await stage.store('PIN', ['shop.test']);
  const tab = await stage.agentOpens('https://shop.test/');
  await tab.send('Runtime.enable');
  assert.equal(await tab.evaluate(`console.log(document.title = "${mask}"), document.title`), mask);
  assert.equal(await (await stage.userSees('shop.test')).run('document.title'), value);
  await until('the title', async () => (await stage.listed('shop.test')).title === mask);
  await fails(tab.evaluate('alert(document.title)'), new RegExp(mask));
  assert.equal((await stage.event('Runtime.consoleAPICalled')).params.args[0].value, mask);
});
