// What Chrome and the user do to the agent's work.
import { tabsOf } from '../support/agent.mjs';
import { outcome, sleep } from '../support/index.mjs';

/** Those without a `victim` hit every actor. */
export function upsets(stage, victim, stopsWorker) {
  const { browser } = stage;
  const isVictims = ({ type, url }) => type === 'page' && url.startsWith(victim.origin);
  const onPage = (act) => async () => {
    const page = (await browser.targets()).find(isVictims);
    if (page) await outcome(act(page.targetId));
  };

  async function dropPorts() {
    await stage.leader.run('dropPorts()');
    await stage.dial();
  }

  async function crash(targetId) {
    const page = await browser.attach(targetId);
    // A page that has crashed gives no answer.
    await Promise.race([outcome(page.call('Page.crash')), sleep(500)]);
    await page.detach();
  }

  async function discard() {
    const [tab] = await tabsOf(stage, { url: `${victim.origin}/*`, active: false });
    if (tab) await outcome(stage.inWorker((id) => chrome.tabs.discard(id), tab.id));
  }

  const stop = { name: 'worker stopped', strike: () => stage.restartWorker() };
  return [
    ...(stopsWorker ? [stop, stop, stop] : []),
    { name: 'ports dropped', strike: dropPorts },
    { name: 'tab closed', victim, strike: onPage((targetId) => browser.send('Target.closeTarget', { targetId })) },
    { name: 'tab crashed', victim, strike: onPage(crash) },
    { name: 'tab discarded', victim, strike: discard },
  ];
}
