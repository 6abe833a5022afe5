// The headless demonstration: commands typed into the local leader, the side panel and the overlay.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { clickLauncher, clickToolbar } from '../support/user.mjs';
import { sleep, until } from '../support/wait.mjs';

export async function demonstrate(browser, { origin, sampleUrl }, folder, say) {
  mkdirSync(folder, { recursive: true });
  async function save(name, write) {
    await write(join(folder, name));
    say(`Saved ${join(folder, name)}\n`);
  }

  const inLeader = await consoleIn(await browser.find(`${origin}/?slicc=leader`), say);
  say(`The extension opened the local leader at ${origin}, and it has connected.\n`);
  await inLeader(`fetch ${sampleUrl}`, /^200 OK/, 1);
  await inLeader(`open ${sampleUrl}`, /Shopping list/);
  await inLeader('type input Oat milk');
  await inLeader('click button');
  await inLeader('eval [...document.querySelectorAll("li")].map((item) => item.textContent)', /"Apples","Oat milk"/);
  const { image } = await inLeader('screenshot');
  await save('page.png', (file) => writeFileSync(file, image.split(',')[1], 'base64'));

  const page = await browser.find(sampleUrl);
  await page.call('Page.bringToFront');
  const followers = async () => (await browser.targets()).filter(({ url }) => url.startsWith(`${origin}/?cherry=1`));
  async function newFollower(known) {
    const isNew = ({ targetId }) => !known.some((target) => target.targetId === targetId);
    const { targetId } = await until('a follower', async () => (await followers()).find(isNew));
    return consoleIn(await browser.attach(targetId), say);
  }

  say('A click on the launcher opens the overlay.');
  await clickLauncher(page);
  const inOverlay = await newFollower([]);
  await inOverlay('eval document.title', /Shopping list/);
  await save('overlay.png', (file) => settled(page, file));

  say('A click on the toolbar icon opens the side panel.');
  const known = await followers();
  const panel = await browser.attach((await clickToolbar(browser)).targetId);
  const inPanel = await newFollower(known);
  await inPanel('tabs', /Shopping list/);
  await save('panel.png', (file) => settled(panel, file));
}

/** Lets transitions end first. */
const settled = (page, file) => sleep(600).then(() => page.screenshot(file));

/** Gives a function that types a line, checks the answer, and says its first `lines`. */
async function consoleIn(page, say) {
  const isConnected = () => page.run('document.querySelector("#status")?.textContent === "Connected"');
  await until('the local leader to connect', () => isConnected().catch(() => false));
  return async (line, expected = /./, lines = Infinity) => {
    const index = await page.run(submit, line);
    const answer = await until(`the answer to "${line}"`, () => page.run(readEntry, index));
    say(`> ${line}\n${answer.text.split('\n').slice(0, lines).join('\n')}`);
    assert(!answer.failed && expected.test(answer.text), `"${line}" went wrong: ${answer.text}`);
    return answer;
  };
}

function submit(line) {
  document.querySelector('input').value = line;
  document.querySelector('form').requestSubmit();
  return document.querySelectorAll('article').length;
}

function readEntry(index) {
  const entry = document.querySelectorAll('article')[index];
  if (!entry) return null;
  return {
    text: entry.querySelector('pre').textContent,
    image: entry.querySelector('img')?.src,
    failed: entry.matches('.danger'),
  };
}
