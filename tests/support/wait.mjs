// Waiting, with limits generous enough for a loaded machine. A test that passes never waits them out.
import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

export const STEP_MS = 20_000;

export class Silence extends Error {}

/** Polls `probe` until it gives something truthy, and gives that. */
export async function until(what, probe, ms = STEP_MS) {
  const deadline = Date.now() + ms;
  for (;;) {
    const found = await probe();
    if (found) return found;
    if (Date.now() > deadline) throw new Silence(`timed out waiting for ${what}`);
    await sleep(50);
  }
}

export function within(ms, what, promise) {
  let timer;
  const late = new Promise((_, fail) => {
    timer = setTimeout(() => fail(new Silence(`${what}: no answer in ${ms / 1000} s`)), ms);
  });
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

/** Gives `{ value }` or `{ error }`. Silence is neither, and still throws. */
export async function outcome(promise) {
  try {
    return { value: await promise };
  } catch (error) {
    if (error instanceof Silence) throw error;
    return { error: error.message };
  }
}
