// The app's side of the fetch proxy's raw mode.

/** Runs in the leader. A `RawCall` gives credit only as it is read. */
function installRaw() {
  const CHUNK = 256 << 10;

  window.RawCall = class {
    inbox = [];

    constructor(first) {
      this.port = leader.dial('fetch-proxy.fetch');
      const receive = (message) => {
        this.inbox.push(message);
        this.wake?.();
      };
      this.port.onMessage.addListener(receive);
      this.port.onDisconnect.addListener(() => receive({ error: chrome.runtime.lastError?.message ?? 'port closed' }));
      this.port.postMessage(first);
    }

    async next() {
      while (!this.inbox.length) await new Promise((wake) => (this.wake = wake));
      return this.inbox.shift();
    }

    /** Sends `chunks`, an iterator of bytes, as credit allows. Gives the first message that is no credit. */
    async upload(chunks) {
      for (let isSent = false; ;) {
        const message = await this.next();
        if (message.type !== 'raw-body-credit') return message;
        for (let left = message.chunks; left > 0 && !isSent; left--) {
          const { value, done } = chunks.next();
          this.port.postMessage(
            done ? { type: 'raw-body-end' } : { type: 'raw-body-chunk', dataBase64: value.toBase64() },
          );
          isSent = done;
        }
      }
    }

    /** The next chunk of the response, or nothing at its end. */
    async read() {
      const message = await this.next();
      if (message.type === 'raw-response-end') return undefined;
      if (message.error) throw new Error(message.error);
      const bytes = Uint8Array.fromBase64(message.dataBase64);
      if (bytes.length > CHUNK) throw new Error('a chunk is over 256 KiB');
      this.port.postMessage({ type: 'raw-credit', chunks: 1 });
      return bytes;
    }
  };

  window.rawFetch = async (url, { method = 'GET', headers = [], body, times = 1, bodyLength } = {}) => {
    const hasBody = body !== undefined;
    const call = new window.RawCall({
      type: 'raw-request',
      head: { url, method, headers },
      hasBody,
      bodyLength,
      credits: 4,
    });
    const bytes = new TextEncoder().encode(body);
    function* chunks() {
      for (let time = 0; time < times; time++) {
        for (let at = 0; at < bytes.length; at += CHUNK) yield bytes.subarray(at, at + CHUNK);
      }
    }
    const first = await call.upload(chunks());
    const parts = [];
    for (let part; first.hasBody && (part = await call.read());) parts.push(part);
    call.port.disconnect();
    return first.error ? first : { ...first.head, hasBody: first.hasBody, text: await new Blob(parts).text() };
  };
}

/**
 * Starts, and gives `(url, options) => response or error message`.
 * Options: `method`, `headers`, `body` (text, sent `times` times) and `bodyLength`.
 */
export async function startRaw(stage, options = {}) {
  await stage.start(options);
  await stage.leader.run(installRaw);
  return (url, options = {}) =>
    stage.inLeader('a raw request', (...args) => window.rawFetch(...args), [url, options], 120_000);
}
