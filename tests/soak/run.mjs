// Mixed work under upsets, in rounds with an audit after each: `run.mjs [--minutes N] [--seed N]`.
import { parseArgs } from 'node:util';
import { workerMegabytes } from '../bench/memory.mjs';
import { dice } from '../support/dice.mjs';
import { checkNoFault, fuzzPorts } from '../support/fuzz.mjs';
import { scratchDir, sleep } from '../support/index.mjs';
import { startRaw } from '../support/raw.mjs';
import { Stage } from '../support/stage.mjs';
import { checkMemory, checkNoAttachment, checkNoCredentialRule } from './audit.mjs';
import { Browsing } from './browsing.mjs';
import { Fetching } from './fetching.mjs';
import { Ledger } from './ledger.mjs';
import { checkNoLeak, realValue, tapLeader } from './leaks.mjs';
import { upsets } from './upsets.mjs';
import { Writing } from './writing.mjs';

const ROUND_MS = 10_000;
/** The worker is stopped only in this first part of the rounds. The rest shows whether its memory levels off. */
const STOPPING_SHARE = 0.4;
const FUZZ_CASES_A_MINUTE = 50;

const { values } = parseArgs({
  options: { minutes: { type: 'string', default: '30' }, seed: { type: 'string', default: '1' } },
});
const { minutes, seed } = values;
const profile = scratchDir();
const stage = await Stage.create();
const ledger = new Ledger();
const figures = {};

// Also after a crash of the harness, which would lose half an hour of figures.
process.on('exit', () => [ledger.table(), figures].forEach((rows) => console.table(rows)));
try {
  await soak();
} catch (error) {
  console.error(`The soak failed with seed ${seed}. The last upsets:\n${ledger.lastUpsets()}\n`, error);
  process.exitCode = 1;
} finally {
  await stage.close();
}
process.exit();

async function soak() {
  const rawFetch = await startRaw(stage, { profile });
  await tapLeader(stage);
  const secret = await stage.store('STEADY', ['api.test'], { value: realValue('api') });
  const browsing = ['ash', 'elm', 'oak'].map((name) => new Browsing(stage, name));
  const writing = ['fir', 'yew'].map((name) => new Writing(stage, name));
  const fetching = ['bay', 'box'].map((name) => new Fetching(stage, name, secret, rawFetch));
  const actors = [...browsing, ...writing, ...fetching];
  for (const actor of actors) actor.dice = dice(seed, actor.name);
  for (const actor of browsing) await actor.prepare();
  const weather = dice(seed, 'upsets');

  async function round(stopsWorker) {
    const end = Date.now() + ROUND_MS;
    const repeat = async (step) => {
      while (Date.now() < end) await step();
    };
    const upset = async () => {
      await sleep(weather.below(2500));
      await ledger.upset(weather.pick(upsets(stage, weather.pick(browsing), stopsWorker)));
    };
    await Promise.all([repeat(upset), ...actors.map((actor) => repeat(() => ledger.step(actor)))]);
    await checkNoFault(stage);
    await checkNoLeak(stage);
    await checkNoCredentialRule(stage);
  }

  const rounds = Math.ceil((minutes * 60_000) / ROUND_MS);
  const stoppingRounds = Math.ceil(rounds * STOPPING_SHARE);
  for (let count = 0; count < stoppingRounds; count++) await round(true);
  await checkNoAttachment(stage, browsing);
  const megabytes = [];
  for (let count = stoppingRounds; count < rounds; count++) {
    await round(false);
    megabytes.push(await workerMegabytes(stage.browser));
  }
  const quarters = [0, 1, 2, 3, 4].map((quarter) => megabytes[Math.round((quarter * (megabytes.length - 1)) / 4)]);
  figures['worker MB, by quarters of its life'] = quarters.map((size) => size.toFixed(2)).join(' ');
  checkMemory(megabytes);
  await checkNoAttachment(stage, browsing);

  await stage.start({ profile, panel: true });
  for (const actor of writing) await actor.checkAfterRelaunch();
  figures['mangled messages'] = await fuzzPorts(stage, seed, Math.ceil(minutes * FUZZ_CASES_A_MINUTE));
}
