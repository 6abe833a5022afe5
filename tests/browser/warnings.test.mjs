// Chrome's warning pages, where it refuses every debugger call.
import assert from 'node:assert/strict';
import { hash, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import https from 'node:https';
import { fails, goTo, letGo } from '../support/agent.mjs';
import { selfSigned } from '../support/certificate.mjs';
import { html, scenario, until } from '../support/index.mjs';

const WARNING = /Chrome shows a warning.*goto/;

const stranger = https.createServer(selfSigned()).listen(0, '127.0.0.1').unref();
await once(stranger, 'listening');
const BAD = `https://localhost:${stranger.address().port}/`;

/** The browser accepts the test web's certificate, and no other. */
function startDistrusting(stage) {
  // Or Chrome takes the test web for a captive portal, and shows another warning.
  stage.routes['/generate_204'] = (_, response) => response.writeHead(204).end();
  const key = new X509Certificate(stage.web.certificate).publicKey.export({ type: 'spki', format: 'der' });
  stage.web.flags = stage.web.flags.filter((flag) => flag !== '--ignore-certificate-errors');
  return stage.start({ flags: [`--ignore-certificate-errors-spki-list=${hash('sha256', key, 'base64')}`] });
}

async function runIntoWarning(stage) {
  const tab = await stage.agentOpens('https://shop.test/');
  await tab.send('Page.enable');
  await tab.send('Page.navigate', { url: BAD });
  await stage.event('Page.loadEventFired');
  await fails(tab.evaluate('1'), WARNING);
  return tab;
}

scenario('a certificate warning is named, and only a permitted navigation leaves it', async (stage) => {
  await startDistrusting(stage);
  const tab = await runIntoWarning(stage);
  await fails(tab.send('Page.reload'), WARNING);
  await fails(tab.send('Page.navigate', { url: 'chrome://version' }), WARNING);
  await stage.listed(BAD);
  await tab.send('Page.enable');
  await goTo(tab, 'https://other.test/');
  await stage.event('Page.frameNavigated', ({ params }) => params.frame.url === 'https://other.test/');
});

scenario('a tab that opens at a warning reports the load that leaves it', async (stage) => {
  await startDistrusting(stage);
  await stage.cdp('Target.createTarget', { url: BAD });
  const tab = await stage.attach((await stage.listed(BAD)).targetId);
  await until('the warning', async () => (await stage.listed(BAD)).title === 'Privacy error');
  await tab.send('Page.enable');
  await tab.send('Page.navigate', { url: 'https://other.test/' });
  await stage.event('Page.loadEventFired');
  assert.equal(await tab.evaluate('document.title'), 'other.test');
});

scenario('a tab that was let go at a warning loses its debugger once the user moves on', async (stage) => {
  await startDistrusting(stage);
  const tab = await runIntoWarning(stage);
  await stage.inWorker((id) => chrome.tabs.update(id, { url: 'https://mine.test/' }), Number(tab.targetId));
  await until('my page', async () => (await stage.listed('mine.test')).title === 'mine.test');
  await letGo(stage, tab);
});

scenario("a frame's bad certificate leaves its page usable", async (stage) => {
  stage.routes['/shop'] = html(`<iframe src="${BAD}"></iframe>`);
  await startDistrusting(stage);
  assert.equal(await (await stage.agentOpens('https://shop.test/shop')).evaluate('6 * 7'), 42);
});
