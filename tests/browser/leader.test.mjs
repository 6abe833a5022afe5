// One pinned leader tab, whatever Chrome and the user do to it.
import assert from 'node:assert/strict';
import { tabsOf } from '../support/agent.mjs';
import {
  clickToolbar,
  HOSTED,
  isLeaderUrl,
  outcome,
  redirect,
  scenario,
  scratchDir,
  sleep,
  until,
} from '../support/index.mjs';
import { fire, openOptions, shows, submit } from '../support/views.mjs';

const leaders = async (stage) => (await tabsOf(stage)).filter((tab) => isLeaderUrl(tab.url || tab.pendingUrl || ''));

async function checkOneLeader(stage) {
  const isKept = ({ pinned, autoDiscardable, status }) => pinned && !autoDiscardable && status === 'complete';
  await until('one pinned leader', async () => (await leaders(stage)).map(isKept).join() === 'true');
  await sleep(300);
  const found = await leaders(stage);
  assert.equal(found.length, 1);
  assert.equal(new URL(found[0].url).searchParams.get('ext'), stage.browser.extensionId);
  return found[0];
}

const pinnedIds = async (stage) => (await tabsOf(stage)).filter(({ pinned }) => pinned).map(({ id }) => id);

/** Leaves a tab as Chrome does when it cancels a load as it starts. */
async function pinEmptyTab(stage) {
  stage.routes['/never'] = () => {};
  const url = `https://shop.test/never?${(await pinnedIds(stage)).length}`;
  const { id } = await stage.inWorker((url) => chrome.tabs.create({ url, pinned: true, active: false }), url);
  const page = await stage.userSees(url);
  await page.call('Page.stopLoading');
  await page.run('document.title');
  const isEmpty = (tab) => tab.id === id && !tab.url && !tab.pendingUrl;
  await until('an empty tab', async () => (await tabsOf(stage)).some(isEmpty));
  return id;
}

/** The server holds back every answer until the upset is over, since a starting Chrome may ask twice. */
async function upsetFirstLoad(stage, upset) {
  const front = stage.routes['/'];
  const over = Promise.withResolvers();
  let isAsked = false;
  stage.routes['/'] = async (...exchange) => {
    isAsked = true;
    await over.promise;
    front(...exchange);
  };
  await stage.launch();
  const { id } = await until('a waiting leader', async () => isAsked && (await leaders(stage))[0]);
  await upset(id);
  over.resolve();
  assert.equal((await checkOneLeader(stage)).id, id);
}

scenario('the leader is pinned on install, and a second one gives way to it', async (stage) => {
  await stage.start();
  const { id, url } = await checkOneLeader(stage);
  await stage.browser.send('Target.createTarget', { url, background: true });
  assert.partialDeepStrictEqual(await checkOneLeader(stage), { id, active: false });
  await stage.browser.open(url);
  await until('the user to be shown the leader', async () => (await checkOneLeader(stage)).active);
  assert.equal((await checkOneLeader(stage)).id, id);
  await stage.clickToolbar();
  assert.equal(await stage.leader.run('link.closed'), false, 'the working leader was reloaded');
});

scenario('a restored leader is adopted after each restart', async (stage) => {
  const options = { profile: scratchDir(), flags: ['--restore-last-session'] };
  for (let start = 0; start < 3; start++) {
    await stage.launch(options);
    await stage.clickToolbar();
    await checkOneLeader(stage);
    await stage.lead();
  }
});

scenario('a leader tab that comes up blank is sent to the leader again', async (stage) => {
  await upsetFirstLoad(stage, (id) => stage.inWorker((id) => chrome.tabs.update(id, { url: 'about:blank' }), id));
});

scenario('a leader whose first load is cancelled is loaded again', async (stage) => {
  await upsetFirstLoad(stage, async () => (await stage.userSees('slicc=leader')).call('Page.stopLoading'));
});

scenario('a pinned tab whose URL Chrome has forgotten takes the leader, once that is asked for', async (stage) => {
  await stage.launch();
  await stage.inWorker((id) => chrome.tabs.remove(id), (await checkOneLeader(stage)).id);
  const ids = [await pinEmptyTab(stage), await pinEmptyTab(stage)];
  await fire(stage, 'runtime', 'onInstalled', { reason: 'update' });
  await sleep(1000);
  assert.deepEqual(await leaders(stage), []);
  await stage.clickToolbar();
  assert.equal((await checkOneLeader(stage)).id, ids[0]);
  assert.deepEqual(await pinnedIds(stage), ids);
});

scenario('an empty leader tab stays open for the leader that the user chooses instead', async (stage) => {
  await stage.launch();
  await stage.inWorker((id) => chrome.tabs.remove(id), (await checkOneLeader(stage)).id);
  const id = await pinEmptyTab(stage);
  await stage.inWorker(async (tab) => {
    const { leader } = await chrome.storage.session.get('leader');
    await chrome.storage.session.set({ leader: { ...leader, tab } });
  }, id);
  await stage.browser.stopWorker();
  await submit(await openOptions(stage), 'Address of a local leader', `localhost:${stage.web.port}`);
  await stage.userSees(`http://localhost:${stage.web.port}/?slicc=leader`);
  await sleep(300);
  assert.deepEqual(await pinnedIds(stage), [id]);
});

scenario('a leader whose first load hangs is loaded again', async (stage) => {
  const front = stage.routes['/'];
  const hangOnce = () => (stage.routes['/'] = () => (stage.routes['/'] = front));
  hangOnce();
  await stage.launch();
  const { id } = await checkOneLeader(stage);
  await stage.inWorker((id) => chrome.tabs.remove(id), id);
  hangOnce();
  await stage.clickToolbar();
  await checkOneLeader(stage);
});

scenario('a closed leader stays closed until asked for, and quick requests open one', async (stage) => {
  await stage.start();
  await stage.browser.send('Target.closeTarget', { targetId: stage.leader.targetId });
  await stage.browser.open('https://shop.test/');
  assert.deepEqual(await leaders(stage), []);
  const commands = Object.keys(stage.manifest.commands).filter((name) => name.includes('leader'));
  await Promise.all([1, 2, 3, 4].map(() => fire(stage, 'commands', 'onCommand', commands[0])));
  await checkOneLeader(stage);
});

scenario('a discarded leader comes back with the panel, also to a new worker', async (stage) => {
  await stage.launch();
  const { id } = await checkOneLeader(stage);
  assert((await stage.inWorker((id) => chrome.tabs.discard(id), id)).discarded);
  await stage.browser.stopWorker();
  await stage.clickToolbar();
  await checkOneLeader(stage);
  await stage.lead();
});

scenario('after a move to SLICC 7, no further tab is opened', async (stage) => {
  stage.routes['/'] = redirect('/os/');
  await stage.launch();
  const appTabs = async () => (await tabsOf(stage)).filter(({ url }) => url.startsWith(HOSTED));
  await until('the move', async () => (await appTabs())[0]?.url === `${HOSTED}/os/`);
  await stage.inWorker((id) => chrome.tabs.remove(id), (await appTabs())[0].id);
  await clickToolbar(stage.browser);
  await shows(await stage.userSees('/chat.html'), 'SLICC 6');
  assert.deepEqual(await appTabs(), []);
});

scenario('a leader that loaded before the extension is loaded again when the chat opens', async (stage) => {
  await stage.start();
  await stage.leader.run('link.port.disconnect(), void (chrome.runtime = undefined)');
  await stage.clickToolbar();
  await until('a page that can connect', async () => (await outcome(stage.leader.run('!!chrome.runtime'))).value);
  await checkOneLeader(stage);
});
