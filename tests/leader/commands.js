// The local leader's commands. Each is a few of the calls that SLICC makes.

const HELP = `tabs             list the tabs
open URL         open a tab, and use it
use ID           use a listed tab
eval SCRIPT      run a script there
click SELECTOR   click an element
type SELECTOR TEXT
screenshot       picture the tab
fetch URL        GET through the proxy
secrets          list the masks

Until you choose a tab, commands go to the one in front.`;

const LONGEST_TEXT = 600;
const LOAD_MS = 20_000;

/** Gives a function from a typed line to `{ text, image? }`. */
export function commandsFor(client, cdp) {
  const listTabs = async () => (await cdp('Target.getTargets')).targetInfos;
  let chosen;

  async function send(method, params) {
    const tabs = await listTabs();
    const tab = tabs.find(({ targetId }) => targetId === chosen) ?? tabs.find(({ active }) => active);
    if (!tab || tab.url.startsWith(`${location.origin}/`)) throw new Error('Choose a tab first, with open or use.');
    const { sessionId } = await cdp('Target.attachToTarget', { targetId: tab.targetId, flatten: true });
    return cdp(method, params, sessionId);
  }

  async function evaluate(expression) {
    const options = { returnByValue: true, awaitPromise: true };
    const { result, exceptionDetails } = await send('Runtime.evaluate', { expression, ...options });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  async function click(selector) {
    const point = await evaluate(`(${middleOf})(${JSON.stringify(selector)})`);
    if (!point) throw new Error(`Nothing matches ${selector}.`);
    for (const type of ['mousePressed', 'mouseReleased']) {
      await send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1 });
    }
  }

  const commands = {
    help: () => HELP,
    tabs: async () => (await listTabs()).map(({ targetId, title, url }) => `${targetId}  ${title || url}`).join('\n'),
    async open(address) {
      const url = withScheme(address);
      chosen = (await cdp('Target.createTarget', { url })).targetId;
      const isLoaded = () => evaluate('location.href !== "about:blank" && document.readyState === "complete"');
      for (const deadline = Date.now() + LOAD_MS; Date.now() < deadline;) {
        if (await isLoaded().catch(() => false)) return `Opened “${await evaluate('document.title')}” in tab ${chosen}`;
        await new Promise((done) => setTimeout(done, 100));
      }
      throw new Error(`${url} is still loading in tab ${chosen}.`);
    },
    async use(id) {
      const tab = (await listTabs()).find(({ targetId }) => targetId === id);
      if (!tab) throw new Error(`There is no tab ${id}. Type tabs to list them.`);
      chosen = id;
      return `Using ${tab.title || tab.url}`;
    },
    eval: async (script) => clip(JSON.stringify(await evaluate(script)) ?? 'undefined'),
    click: (selector) => click(selector).then(() => 'Clicked'),
    async type(rest) {
      const [selector, text] = firstWord(rest);
      await click(selector);
      await send('Input.insertText', { text });
      return 'Typed';
    },
    screenshot: async () => ({ text: 'Captured', image: (await send('Page.captureScreenshot')).data }),
    async fetch(address) {
      const { status, statusText, headers, body } = await client.fetch(withScheme(address));
      return `${status} ${statusText}, ${body.size} bytes of ${headers['content-type']}\n${clip(await body.text())}`;
    },
    async secrets() {
      const { entries } = await client.secrets('list-masked-entries');
      const lines = entries.map(({ name, maskedValue, domains }) => `${name}=${maskedValue} for ${domains.join(', ')}`);
      return lines.join('\n') || "There are none. Add one on the extension's options page.";
    },
  };

  return async (line) => {
    const [name, rest] = firstWord(line);
    if (!Object.hasOwn(commands, name)) throw new Error(`There is no command “${name}”. Type help to list them.`);
    const answer = await commands[name](rest);
    return typeof answer === 'string' ? { text: answer } : answer;
  };
}

const firstWord = (line) => /^(\S*)\s*(.*)$/s.exec(line).slice(1);
const clip = (text) => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);
const withScheme = (address) => (address.includes('://') ? address : `https://${address}`);

/** Runs in the tab. */
function middleOf(selector) {
  const element = document.querySelector(selector);
  if (!element) return null;
  element.scrollIntoView({ block: 'center', behavior: 'instant' });
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
