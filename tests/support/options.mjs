// The secrets section of the options page, as the user works it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from './browser.mjs';
import { until } from './wait.mjs';

export async function openOptions(stage) {
  const page = await stage.browser.open(`chrome-extension://${stage.browser.extensionId}/options.html`);
  await until('the secrets section', () => page.run('!!document.querySelector("#secrets > div:not([hidden])")'));

  const textOf = (selector) =>
    page.run((selector) => document.querySelector(selector)?.innerText.replace(/\s+/g, ' ').trim(), selector);

  /** Clicks the visible button of that name. */
  const press = (name) =>
    page.run((name) => {
      const buttons = [...(document.querySelector('dialog[open]') ?? document).querySelectorAll('button')];
      buttons.find((button) => button.checkVisibility() && (button.ariaLabel ?? button.innerText) === name).click();
    }, name);

  /** Fills in the open dialog and submits it. Gives the error that it shows, or nothing once it has closed. */
  async function submit(fields = {}) {
    await page.run((fields) => {
      const form = document.querySelector('dialog[open] form');
      for (const [name, value] of Object.entries(fields)) {
        form.elements[name][typeof value === 'boolean' ? 'checked' : 'value'] = value;
      }
      form.requestSubmit();
    }, fields);
    const error = () => textOf('dialog[open] [role=alert]');
    await until('the dialog to answer', async () => (await error()) !== '');
    return error();
  }

  /** Picks a file with this content for import, and gives the preview. */
  async function choose(content) {
    const file = join(scratchDir(), 'secrets.env');
    writeFileSync(file, content);
    const { result } = await page.call('Runtime.evaluate', { expression: 'document.querySelector("#import-file")' });
    await page.call('DOM.setFileInputFiles', { objectId: result.objectId, files: [file] });
    return until('the preview', () => textOf('dialog[open]'));
  }

  return { page, textOf, press, submit, choose };
}
