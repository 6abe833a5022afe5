// Runs steps and upsets, counts them, and judges failures.
import { AssertionError } from 'node:assert';
import { Silence, sleep } from '../support/wait.mjs';

/** News of an upset takes a moment to reach everyone. */
const AFTERMATH_MS = 500;

export class Ledger {
  #rows = new Map();
  #upsets = [];

  /** Runs the actor's next step. An error is excused if an upset hit the actor meanwhile. */
  async step(actor) {
    const [name, work] = actor.next();
    const start = Date.now();
    const failure = await work().catch((error) => error);
    this.#count(name, start, failure);
    const hits = this.#upsets.filter(
      ({ victim = actor, end = Infinity }) => victim === actor && start < end + AFTERMATH_MS,
    );
    if (failure && (!hits.length || isInexcusable(failure))) {
      throw new Error(`${actor.name}: "${name}", begun at ${clock(start)}, failed`, { cause: failure });
    }
    if (failure || hits.some(({ victim }) => victim)) {
      actor.isShaken = true;
      await sleep(50);
    }
  }

  async upset({ name, victim, strike }) {
    const upset = { name, victim, start: Date.now() };
    this.#upsets.push(upset);
    await strike();
    upset.end = Date.now();
    // Between two rounds, no step is under way to notice.
    if (victim) victim.isShaken = true;
    this.#count(`upset: ${name}`, upset.start);
  }

  lastUpsets() {
    const line = ({ name, victim, start }) => `${clock(start)} ${name} ${victim?.name ?? ''}`;
    return this.#upsets.slice(-10).map(line).join('\n');
  }

  table() {
    return Object.fromEntries([...this.#rows].sort(([a], [b]) => a.localeCompare(b)));
  }

  #count(name, start, failure) {
    const row = this.#rows.getOrInsert(name, { runs: 0, interrupted: 0, 'slowest ms': 0 });
    row.runs++;
    if (failure) row.interrupted++;
    row['slowest ms'] = Math.max(row['slowest ms'], Date.now() - start);
  }
}

/** A wrong answer, no answer, or the extension's word that a page gave none. */
const isInexcusable = (error) =>
  error instanceof AssertionError || error instanceof Silence || error.message.includes('has not answered in');

const clock = (time) => new Date(time).toISOString().slice(11, 23);
