// All that a browser test imports.
import { test } from 'node:test';
import { Stage } from './stage.mjs';

export { accessibilityFaults } from './accessibility.mjs';
export { scratchDir } from './browser.mjs';
export { followerPage, isLeaderUrl, leaderPage } from './hosted.mjs';
export { EXTENSION, fakeValue } from './stage.mjs';
export { clickLauncher, clickToolbar, sidePanel } from './user.mjs';
export { outcome, sleep, STEP_MS, until, within } from './wait.mjs';
export { HOSTED, html, plain, redirect } from './web.mjs';

/**
 * A test with a stage of its own: `scenario(name, [options], async (stage, t) => { await stage.start(); … })`.
 * `options` are those of `node:test`.
 */
export function scenario(name, ...rest) {
  const steps = rest.pop();
  return test(name, { timeout: 180_000, ...rest[0] }, async (t) => {
    const stage = await Stage.create();
    t.after(() => stage.close());
    await steps(stage, t);
  });
}
