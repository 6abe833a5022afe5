// The leader's side of the extension's ports, for the local leader, the tests and the benchmark.

/** Tests send this function to a page as source text, so it refers to nothing outside itself. */
export function leaderClient(extensionId) {
  // The app keeps one channel for the life of its page, however often it dials.
  const channelId = `bridge-${crypto.randomUUID()}`;
  const dial = (name) => chrome.runtime.connect(extensionId, { name });

  /** Gives a link once the extension has welcomed it. `link.pushed` collects what comes unasked. */
  const bridge = () =>
    new Promise((welcomed, refused) => {
      const port = dial('slicc.cdp-bridge');
      const pending = new Map();
      let lastId = 0;
      const post = (message) => port.postMessage({ bridge: 1, channelId, ...message });
      const link = {
        port,
        post,
        pushed: [],
        closed: false,
        cdp: (method, params, sessionId) =>
          new Promise((ok, fail) => {
            pending.set(++lastId, { ok, fail });
            post({ kind: 'cdp.request', id: lastId, method, params, sessionId });
          }),
        /** Attaches to the tab whose URL contains `part`; gives `(method, params) => result`. */
        async attach(part) {
          const { targetInfos } = await link.cdp('Target.getTargets');
          const { targetId } = targetInfos.find((target) => target.url.includes(part));
          const { sessionId } = await link.cdp('Target.attachToTarget', { targetId, flatten: true });
          return (method, params) => link.cdp(method, params, sessionId);
        },
      };
      port.onMessage.addListener((message) => {
        if (message.kind === 'handshake.welcome') return welcomed(link);
        if (message.kind === 'handshake.rejected') return refused(new Error(message.reason));
        if (message.kind !== 'cdp.response') return void link.pushed.push(message);
        const waiter = pending.get(message.id);
        pending.delete(message.id);
        if (message.error) waiter?.fail(new Error(message.error));
        else waiter?.ok(message.result);
      });
      port.onDisconnect.addListener(() => {
        link.closed = true;
        const closed = new Error(chrome.runtime.lastError?.message ?? 'port closed');
        refused(closed);
        for (const { fail } of pending.values()) fail(closed);
      });
      post({ kind: 'handshake.hello' });
    });

  /** Gives the response's head, with its body as a Blob. */
  const proxied = (url, { method = 'GET', headers = {}, bodyBase64 } = {}) =>
    new Promise((ok, fail) => {
      const port = dial('fetch-proxy.fetch');
      const chunks = [];
      let head;
      port.onMessage.addListener((message) => {
        if (message.type === 'response-head') return void (head = message);
        if (message.type === 'response-chunk') return void chunks.push(Uint8Array.fromBase64(message.dataBase64));
        port.disconnect();
        if (message.type === 'response-end') ok({ ...head, body: new Blob(chunks) });
        else fail(new Error(message.error));
      });
      port.onDisconnect.addListener(() => fail(new Error(chrome.runtime.lastError?.message ?? 'port closed')));
      port.postMessage({ type: 'request', url, method, headers, bodyBase64 });
    });

  const ask = (name, message) =>
    new Promise((ok, fail) => {
      const port = dial(name);
      port.onMessage.addListener(({ response }) => {
        port.disconnect();
        ok(response);
      });
      port.onDisconnect.addListener(() => fail(new Error(chrome.runtime.lastError?.message ?? 'port closed')));
      port.postMessage({ id: 1, ...message });
    });
  const secrets = (type, fields) => ask('secrets.crud', { type: `secrets.${type}`, ...fields });
  const maskOf = async (name) =>
    (await secrets('list-masked-entries')).entries.find((entry) => entry.name === name).maskedValue;

  return { channelId, dial, bridge, fetch: proxied, ask, secrets, maskOf };
}
