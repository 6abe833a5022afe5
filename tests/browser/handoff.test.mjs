import assert from 'node:assert/strict';
import { HOSTED, html, scenario, sleep, until } from '../support/index.mjs';

const offer = (link, origin = 'https://site.test', path = '/offer') =>
  `${origin}${path}?link=${encodeURIComponent(link)}`;
const task = (title) => `</task>; rel="${HOSTED}/rel/handoff"; title="${title}"`;
const offerPage = (request, response, url) =>
  html('<title>Offer</title>', { link: url.searchParams.get('link') })(request, response);

async function start(stage) {
  stage.routes['/offer'] = stage.routes['/handoff'] = offerPage;
  await stage.start();
}

const instructions = async (stage) => (await stage.pushed('extension.lick')).map(({ instruction }) => instruction);
const arrival = (stage, title) =>
  until(`the handoff "${title}"`, async () =>
    (await stage.pushed('extension.lick')).find(({ instruction }) => instruction === title),
  );
const notifications = (stage) => stage.inWorker(async () => Object.keys(await chrome.notifications.getAll()));
const badge = (stage) => stage.inWorker(() => chrome.action.getBadgeText({}));

async function hangUp(stage) {
  await stage.leader.run('link.port.disconnect()');
  await sleep(200);
}

scenario('a handoff and an upskill arrive whole, whatever the status', async (stage) => {
  await start(stage);
  await stage.announce();
  const url = offer(task('Grüße, then more'));
  await stage.browser.open(url);
  const common = { bridge: 1, channelId: stage.channelId, kind: 'extension.lick' };
  const lick = await arrival(stage, 'Grüße, then more');
  delete lick.title;
  assert.deepEqual(lick, {
    ...common,
    verb: 'handoff',
    target: 'https://site.test/task',
    instruction: 'Grüße, then more',
    url,
  });

  const link = [
    '</a.css>; rel=preload',
    `<https://code.test/r>; rel="${HOSTED}/rel/upskill"; title=Learn; branch=main; path="a/SKILL.md"`,
  ];
  stage.routes['/moved'] = (_, response) => response.writeHead(302, { location: '/there', link }).end();
  await stage.browser.open('https://me:password@site.test/moved');
  const { verb, target, branch, path, url: from } = await arrival(stage, 'Learn');
  assert.deepEqual(
    [verb, target, branch, path, from],
    ['upskill', 'https://code.test/r', 'main', 'a', 'https://site.test/moved'],
  );
});

scenario("frames, fetches and the app's own pages hand nothing off, but its /handoff does", async (stage) => {
  await start(stage);
  stage.routes['/host'] = html(`<title>Private title</title><iframe src="${offer(task('framed'))}"></iframe>`);
  const page = await stage.browser.open('https://site.test/host');
  await page.run((url) => fetch(url).then(() => {}), offer(task('fetched')));
  await stage.browser.open(offer(task('app'), HOSTED));
  await page.call('Page.navigate', { url: offer(task('relayed'), HOSTED, '/handoff') });
  assert.notEqual((await arrival(stage, 'relayed')).title, 'Private title');
  assert.deepEqual(await instructions(stage), ['relayed']);
});

scenario('a handoff outlasts a closed leader and a stopped worker, until a ready leader has it', async (stage) => {
  await start(stage);
  await stage.announce();
  await stage.browser.send('Target.closeTarget', { targetId: stage.leader.targetId });
  await stage.browser.open(offer(task('later')));
  await until('the notification', async () => (await notifications(stage)).length);
  await stage.browser.stopWorker();

  await stage.lead({ patience: 0 });
  await arrival(stage, 'later');
  await stage.announce();
  await until('the handoff to be sent again', async () => (await instructions(stage)).length === 2);

  await hangUp(stage);
  await stage.dial();
  await stage.browser.open(offer(task('next')));
  await arrival(stage, 'next');
  assert.deepEqual(await instructions(stage), ['next']);
});

scenario('each handoff is announced once, and a click on that shows the leader', async (stage) => {
  await start(stage);
  await stage.announce();
  await stage.browser.open(offer(task('one')));
  const id = await until('a notification', async () => (await notifications(stage))[0]);
  await until('the badge', async () => (await badge(stage)) === '!');

  await stage.inWorker((id) => void chrome.notifications.onClicked.dispatch(id), id);
  await until('the leader in front', async () => (await stage.leaders())[0].embedderData.tabActive);
  await until('the badge to clear', async () => (await badge(stage)) !== '!');

  await stage.restartWorker();
  await stage.browser.open(`${offer(task('one'))}&again`);
  await arrival(stage, 'one');
  await stage.browser.open(offer(task('two')));
  const shown = await until('another notification', () => notifications(stage).then((ids) => ids.length && ids));
  assert(shown.length === 1 && shown[0] !== id, `notifications: ${shown}`);
});

scenario('a blocked site hands nothing off, and is not handed off to', async (stage) => {
  await start(stage);
  await hangUp(stage);
  await stage.browser.open(offer(task('kept before the block'), 'https://bank.test'));
  await until('the notification', async () => (await notifications(stage)).length);
  await stage.configure({ blocked: ['bank.test'] });

  await stage.browser.open(offer(task('from'), 'https://www.bank.test'));
  await stage.browser.open(offer(task('to').replace('/task', 'https://bank.test/pay')));
  await stage.browser.open(offer(task('allowed')));
  await arrival(stage, 'allowed');
  assert.deepEqual(await instructions(stage), ['allowed']);
  await until('two notifications', async () => (await notifications(stage)).length === 2);
});
