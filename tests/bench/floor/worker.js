// The least that any bridge can do: Chrome's own cost for each workload.
const answers = {
  'Target.getTargets': async () => ({
    targetInfos: (await chrome.tabs.query({})).map((tab) => ({ targetId: `${tab.id}`, url: tab.url })),
  }),
  'Target.attachToTarget': async ({ targetId }) => {
    await chrome.debugger.attach({ tabId: +targetId }, '1.3');
    return { sessionId: targetId };
  },
};

const ports = {
  'slicc.cdp-bridge':
    (port) =>
    async ({ kind, channelId, id, method, params, sessionId }) => {
      const post = (message) => port.postMessage({ bridge: 1, channelId, ...message });
      if (kind === 'handshake.hello') {
        chrome.debugger.onEvent.addListener(({ tabId }, method, params) =>
          post({ kind: 'cdp.event', method, params, sessionId: `${tabId}` }),
        );
        return post({ kind: 'handshake.welcome' });
      }
      const result = await (answers[method]?.(params) ??
        chrome.debugger.sendCommand({ tabId: +sessionId }, method, params));
      post({ kind: 'cdp.response', id, result });
    },
  'fetch-proxy.fetch':
    (port) =>
    async ({ type, url, method, headers, bodyBase64 }) => {
      if (type !== 'request') return port.disconnect();
      const response = await fetch(url, { method, headers, body: bodyBase64 && Uint8Array.fromBase64(bodyBase64) });
      port.postMessage({
        type: 'response-head',
        status: response.status,
        headers: Object.fromEntries(response.headers),
      });
      for await (const bytes of response.body)
        port.postMessage({ type: 'response-chunk', dataBase64: bytes.toBase64() });
      port.postMessage({ type: 'response-end' });
    },
  'secrets.crud':
    (port) =>
    ({ id, text }) =>
      port.postMessage({ id, response: { ok: true, text } }),
};

chrome.runtime.onConnectExternal.addListener((port) => {
  if (port.name in ports) port.onMessage.addListener(ports[port.name](port));
  else port.disconnect();
});
