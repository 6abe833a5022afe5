import { readFileSync } from 'node:fs';

/** What axe-core finds wrong with a page, one line a finding. Frames are not entered. */
export async function accessibilityFaults(page) {
  await page.run(`${readFileSync(new URL(import.meta.resolve('axe-core/axe.min.js')), 'utf8')};0`);
  return page.run(async () => {
    const { violations } = await window.axe.run({ iframes: false });
    return violations.flatMap(({ id, help, nodes }) => nodes.map(({ target }) => `${id} at ${target}: ${help}`));
  });
}
