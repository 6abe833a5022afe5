// The view that the side panel and the overlay frame. It learns the join URL by the cherry handshake.
import { join, onCommand, showEntry, showStatus } from './console.js';

const CHERRY = 2;

export function follow() {
  const host = location.ancestorOrigins[0];
  if (!host) return showStatus('Not framed by the extension', 'danger');
  const channelId = `cherry-${crypto.randomUUID()}`;
  const tellHost = (message) => parent.postMessage({ cherry: CHERRY, channelId, ...message }, host);
  const report = (name) => tellHost({ kind: 'slicc.event', name });

  addEventListener('message', function welcomed({ source, origin, data }) {
    if (source !== parent || origin !== host || data?.channelId !== channelId) return;
    if (data.kind !== 'handshake.welcome' || URL.parse(data.joinUrl)?.origin !== location.origin) return;
    removeEventListener('message', welcomed);
    connect(data.joinUrl, report);
  });
  tellHost({ kind: 'handshake.hello', capabilities: {} });
}

function connect(joinUrl, report) {
  const relay = join(joinUrl, ({ entries }) => {
    if (!entries) return;
    showStatus('Connected', 'good');
    entries.forEach(showEntry);
  });
  relay.events.addEventListener('open', () => {
    relay.post({ joined: true });
    report('slicc.follower.ready');
  });
  relay.events.addEventListener('error', () => {
    showStatus('Disconnected', 'danger');
    report('slicc.follower.disconnected');
  });
  onCommand((line) => relay.post({ line }));
}
