// Behind `cargo xtask bench`. Each round starts every extension in a fresh browser, in turn.
import { availableParallelism, cpus } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { browserVersion } from '../support/browser.mjs';
import { EXTENSION } from '../support/stage.mjs';
import { browsing, tabs } from './browsing.mjs';
import { core } from './core.mjs';
import { withContender } from './measure.mjs';
import { memory } from './memory.mjs';
import { network } from './network.mjs';
import { report } from './report.mjs';

const OURS = 'ours';
const USUAL_SECRETS = 10;

function withSecrets(secrets) {
  const names = ['evaluate', 'result-4mb', 'fetch', 'download-32mb', 'scrub-50kb', 'wake'];
  const workloads = Object.fromEntries(names.map((name) => [`${name} with ${secrets} stored`, core[name]]));
  return { group: 'secrets', secrets, workloads };
}

/** A sitting is what runs in one browser. */
const SITTINGS = [
  { group: 'core', workloads: core },
  { group: 'network', workloads: network },
  { group: 'browsing', workloads: browsing },
  ...[0, 1, 200].map(withSecrets),
  { group: 'tabs', workloads: tabs, once: true },
  { group: 'memory', workloads: memory, once: true },
];

const { values: options } = parseArgs({
  options: {
    against: { type: 'string', multiple: true, default: [] },
    only: { type: 'string' },
    rounds: { type: 'string', default: '3' },
  },
});
const only = options.only?.split(',').map((name) => name.trim());
const known = new Set(SITTINGS.flatMap(({ group, workloads }) => [group, ...Object.keys(workloads)]));
if (only?.some((name) => !known.has(name))) refuse(`--only takes any of: ${[...known].join(', ')}`);
const rounds = Number(options.rounds);
if (!(rounds >= 1)) refuse('--rounds takes 1 or more');

const contenders = new Map([
  [OURS, EXTENSION],
  ['floor', join(import.meta.dirname, 'floor')],
]);
for (const dir of options.against) contenders.set(contenders.has(basename(dir)) ? dir : basename(dir), dir);

const results = new Map();
for (const { group, workloads, secrets = USUAL_SECRETS, once } of SITTINGS) {
  const wanted = Object.entries(workloads).filter(([row]) => !only || only.includes(group) || only.includes(row));
  for (let round = 1; wanted.length && round <= (once ? 1 : rounds); round++) {
    for (const [name, extension] of contenders) {
      console.error(`${group}, ${secrets} secrets, round ${round}: ${name}`);
      await withContender(extension, secrets, async (run) => {
        for (const [row, workload] of wanted) await measure(row, name, workload, run);
      });
    }
  }
}

console.log(
  `\n${browserVersion()}; ${availableParallelism()} cores of ${cpus()[0].model}; median of ${rounds} rounds.`,
);
console.log('Milliseconds, but MB in the mb- rows. A dash: that extension lacks the feature.\n');
console.log(report(results, [...contenders.keys()]));

async function measure(row, name, workload, run) {
  if (typeof results.get(row)?.[name] === 'string') return;
  const resultsOf = (row) => results.getOrInsert(row, {});
  try {
    const measured = await run(workload);
    const parts = Object.entries(measured).map(([part, figure]) => [`${row}: ${part}`, figure]);
    for (const [label, figure] of parts.length ? parts : [[row, measured]])
      (resultsOf(label)[name] ??= []).push(figure);
  } catch (error) {
    const isLacking = workload.isFeature && name !== OURS;
    resultsOf(row)[name] = isLacking ? '-' : 'failed';
    console.error(`  ${row} ${isLacking ? 'is lacking' : 'failed'}: ${error.message.split('\n')[0]}`);
    if (name === OURS) process.exitCode = 1;
  }
}

function refuse(problem) {
  console.error(problem);
  process.exit(2);
}
