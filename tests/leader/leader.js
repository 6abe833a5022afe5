// The leader: keeps the bridge dialled, and runs the commands typed here or in a follower.
import { leaderClient } from './client.js';
import { commandsFor } from './commands.js';
import { join, onCommand, showEntry, showStatus } from './console.js';

const REDIAL_MS = 1000;
const REPLAYED_ENTRIES = 20;
const NEWS = {
  'extension.lick': (lick) => [`${lick.verb} from ${lick.url}`, lick.instruction ?? lick.target],
  'extension.discovery': (found) => [`${found.discoveryKind} on ${found.discoveryOrigin}`, found.discoveryUrl],
  'extension.open-settings': () => ['settings', 'SLICC would open its provider settings now.'],
};

export function lead(extensionId) {
  const client = leaderClient(extensionId);
  const joinUrl = `${location.origin}/join/${crypto.randomUUID()}`;
  const recent = [];
  let link;

  const perform = commandsFor(client, (...command) => link.cdp(...command));
  const relay = join(joinUrl, ({ joined, line }) => {
    if (joined) relay.post({ entries: recent });
    if (line) run(line);
  });

  function publish(fields) {
    const entry = { id: crypto.randomUUID(), ...fields };
    if (recent.push(entry) > REPLAYED_ENTRIES) recent.shift();
    showEntry(entry);
    relay.post({ entries: [entry] });
  }

  async function run(line) {
    publish({ heading: line, ...(await perform(line).catch(({ message }) => ({ text: message, failed: true }))) });
  }

  function showNews() {
    for (const message of link.pushed.splice(0).filter(({ kind }) => kind in NEWS)) {
      const [heading, text] = NEWS[message.kind](message);
      if (!recent.some((entry) => entry.heading === heading && entry.text === text)) publish({ heading, text });
    }
  }

  async function dial() {
    try {
      link = await client.bridge();
    } catch (error) {
      showStatus(`Not connected: ${error.message}`, 'danger');
      return setTimeout(dial, REDIAL_MS);
    }
    link.port.onMessage.addListener(showNews);
    link.port.onDisconnect.addListener(() => setTimeout(dial, REDIAL_MS));
    link.post({ kind: 'leader.join-url', joinUrl });
    // SLICC asks for the masks once it has started, which is how the extension knows that it is ready.
    await client.secrets('list-masked-entries');
    showStatus('Connected', 'good');
  }

  onCommand(run);
  relay.events.addEventListener('open', dial, { once: true });
}
