// What must not be left when the work has stopped.
import assert from 'node:assert/strict';
import { isAttached, tabsOf } from '../support/agent.mjs';
import { until } from '../support/index.mjs';

/** A session whose opening was never acknowledged is let go only when it has been idle for a minute. */
const IDLE_PATIENCE_MS = 75_000;
const MEMORY_SLACK_MB = 1;

/** Every credential and cookie of the soak begins with `fake-`. */
export function checkNoCredentialRule(stage) {
  const rules = () => stage.inWorker(() => chrome.declarativeNetRequest.getSessionRules());
  return until('header rules with a credential to go', async () => !JSON.stringify(await rules()).includes('fake-'));
}

export async function checkNoAttachment(stage, browsing) {
  for (const actor of browsing) await actor.leave();
  for (const { id, url } of await tabsOf(stage)) {
    await until(`${url} to be let go`, async () => !(await isAttached(stage, { targetId: id })), IDLE_PATIENCE_MS);
  }
}

/** Compares the last quarter of a worker's life with the second, as the first is for warming up. */
export function checkMemory(megabytes) {
  const at = (quarter) => (quarter * megabytes.length) / 4;
  const least = (quarter) => Math.min(...megabytes.slice(Math.floor(at(quarter)), Math.ceil(at(quarter + 1))));
  assert(least(3) < least(1) + MEMORY_SLACK_MB, `the worker's memory grew from ${least(1)} to ${least(3)} MB`);
}
