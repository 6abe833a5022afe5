// A stand-in for the hosted app's two pages. Its follower reports to `/echo` what it is told and what is typed in it.
import { anyPage, HOSTED, html } from './web.mjs';

function follower() {
  const channelId = `cherry-${crypto.randomUUID()}`;
  const ancestors = [...location.ancestorOrigins];
  const report = (what, body) => fetch(`/echo?${what}`, { method: 'POST', body: JSON.stringify(body) });
  addEventListener('message', ({ source, origin, data }) => {
    if (source !== parent || origin !== ancestors[0] || data.channelId !== channelId) return;
    report('follower', { ancestors, search: location.search, data });
  });
  addEventListener('input', ({ target }) => report('typed', target.value));
  addEventListener('click', () => report('clicked', true));
  const capabilities = { navigate: true, screenshot: true, openUrl: true };
  for (const cherry of [2, 1])
    parent.postMessage({ cherry, channelId, kind: 'handshake.hello', capabilities }, ancestors[0]);
}

export const followerPageFor = (extensionId) =>
  html(
    `<textarea style="position: fixed; inset: 0; width: 100%; height: 100%"></textarea><script>(${follower})()</script>`,
    { 'content-security-policy': `frame-ancestors * chrome-extension://${extensionId}`, 'cache-control': 'no-store' },
  );

/** Like the real host, it lets another extension frame it, and not ours. */
export const followerPage = followerPageFor('a'.repeat(32));

export const leaderPage = html('<title>Leader</title>', { 'content-security-policy': "frame-ancestors 'none'" });

/** The route for `/`: the app on the hosted origin, an ordinary page elsewhere. */
export function frontPage(request, response, url) {
  const app = url.searchParams.get('cherry') === '1' ? followerPage : leaderPage;
  (url.origin === HOSTED ? app : anyPage)(request, response, url);
}

export const isLeaderUrl = (url) =>
  url.startsWith(`${HOSTED}/?`) && new URL(url).searchParams.get('slicc') === 'leader';
