import assert from 'node:assert/strict';
import { html, plain, redirect, scenario, sleep, until } from '../support/index.mjs';

const CATALOG = '/.well-known/ai-catalog.json';

/** Every site has both files, unless `answers` has another answer for its host. Gives the probes that came. */
async function start(stage, answers = {}) {
  const probes = [];
  for (const path of ['/llms.txt', CATALOG]) {
    stage.routes[path] = (request, response, url) => {
      probes.push({ host: url.host, cookie: request.headers.cookie });
      (answers[url.host] ?? plain('about'))(request, response);
    };
  }
  stage.routes['/linked'] = html('', { link: '</catalog.json>; rel=ai-catalog' });
  await stage.start();
  await stage.announce();
  return probes;
}

const found = async (stage) =>
  (await stage.pushed('extension.discovery')).map(({ discoveryUrl }) => discoveryUrl).sort();
const hostsOf = (probes) => [...new Set(probes.map(({ host }) => host))].sort();

/** Visits a site that has both files. Once they are reported, whatever was visited earlier has had its turn. */
async function visitControl(stage, host = 'control.test') {
  await stage.browser.open(`https://${host}/`);
  const urls = [`https://${host}${CATALOG}`, `https://${host}/llms.txt`];
  await until(`the files of ${host}`, () => found(stage).then((all) => urls.every((url) => all.includes(url))));
  return urls;
}

const setEnabled = (page, id, enabled) =>
  page.run((id, enabled) => chrome.runtime.sendMessage(id, { type: 'discovery.set-enabled', enabled }), id, enabled);

scenario('an origin is probed once, without cookies, and a linked catalog is reported', async (stage) => {
  const probes = await start(stage);
  await stage.browser.send('Storage.setCookies', {
    cookies: [{ name: 'login', value: '1', url: 'https://docs.test/', sameSite: 'None', secure: true }],
  });
  await visitControl(stage, 'docs.test');
  assert.deepEqual(
    (await stage.pushed('extension.discovery')).find(({ discoveryKind }) => discoveryKind === 'llms-txt'),
    {
      ...{ bridge: 1, channelId: stage.channelId, kind: 'extension.discovery', discoveryKind: 'llms-txt' },
      ...{
        discoveryOrigin: 'https://docs.test',
        discoveryUrl: 'https://docs.test/llms.txt',
        url: 'https://docs.test/',
      },
    },
  );

  await stage.restartWorker();
  await stage.browser.open('https://docs.test/linked');
  const control = await visitControl(stage);
  assert.deepEqual(await found(stage), [...control, 'https://docs.test/catalog.json']);
  const ofDocs = probes.filter(({ host }) => host === 'docs.test');
  assert.deepEqual(
    ofDocs.map(({ cookie }) => cookie),
    [undefined, undefined],
  );
});

scenario('a redirect, a page and silence are no discovery', async (stage) => {
  let abandoned = 0;
  const answers = {
    'moved.test': redirect('https://elsewhere.test/llms.txt'),
    'page.test': html('Not found'),
    'silent.test': (_, response) => response.on('close', () => abandoned++),
  };
  const probes = await start(stage, answers);
  for (const host of Object.keys(answers)) await stage.browser.open(`https://${host}/`);
  await until('the silent probes to be given up', () => abandoned === 2);
  assert.deepEqual(await visitControl(stage), await found(stage));
  assert.deepEqual(hostsOf(probes), ['control.test', ...Object.keys(answers)]);
});

scenario('only the leader switches discovery off, and that is remembered', async (stage) => {
  const probes = await start(stage);
  const { extensionId } = stage.browser;
  await setEnabled(await stage.browser.open('https://www.sliccy.ai/preview/page'), extensionId, false);
  await visitControl(stage, 'before.test');

  await setEnabled(stage.leader, extensionId, false);
  await stage.inWorker(() => chrome.storage.local.get());
  await stage.restartWorker();
  await stage.browser.open('https://unasked.test/linked');
  await setEnabled(stage.leader, extensionId, true);
  assert.deepEqual(await visitControl(stage), await found(stage));
  assert.deepEqual(hostsOf(probes), ['before.test', 'control.test']);
});

scenario('a blocked site is not probed, nor is any while no leader listens', async (stage) => {
  const probes = await start(stage);
  await stage.configure({ blocked: ['bank.test'] });
  await stage.browser.open('https://www.bank.test/linked');
  await stage.leader.run('link.port.disconnect()');
  await sleep(200);
  await stage.browser.open('https://unheard.test/');
  await stage.dial();
  assert.deepEqual(await visitControl(stage), await found(stage));
  assert.deepEqual(hostsOf(probes), ['control.test']);
  await visitControl(stage, 'unheard.test');
});
