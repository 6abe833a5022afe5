// Every real value names the one site that may see it, so a leak is known on sight.
import assert from 'node:assert/strict';
import { fakeValue } from '../support/index.mjs';

const REAL_VALUE = /fake-for-([a-z]+)-[0-9a-f]{16}/g;

/** A value that belongs on `<site>.test`. */
export const realValue = (site) => fakeValue(`for-${site}`);

/** From now on, all that the leader's ports receive is searched, and `dropPorts()` in that page cuts them. */
export async function tapLeader(stage) {
  await stage.leader.run(tap, REAL_VALUE.source);
  await stage.dial();
}

function tap(pattern) {
  const realValue = new RegExp(pattern);
  const connect = chrome.runtime.connect;
  const open = new Map();
  window.leaks = [];

  chrome.runtime.connect = (...args) => {
    const port = connect(...args);
    // A value can lie across two chunks.
    let body = '';
    port.onMessage.addListener((message) => {
      body = body.slice(-100) + atob(message.dataBase64 ?? '');
      if (realValue.test(body + JSON.stringify(message))) window.leaks.push(message);
    });
    const listeners = [];
    const [listen, disconnect] = [port.onDisconnect.addListener.bind(port.onDisconnect), port.disconnect.bind(port)];
    open.set(port, listeners);
    listen(() => open.delete(port));
    port.onDisconnect.addListener = (listener) => listeners.push(listener) && listen(listener);
    port.disconnect = () => open.delete(port) && disconnect();
    return port;
  };

  // Chrome tells only the other end of a disconnect, but our own callers are waiting too.
  window.dropPorts = () => {
    for (const [port, listeners] of [...open]) {
      port.disconnect();
      for (const listener of listeners) listener();
    }
  };
}

/** Judges, and then forgets, what the leader and the servers have received. */
export async function checkNoLeak(stage) {
  assert.deepEqual(await stage.leader.run('link.pushed.length = 0, leaks'), [], 'the leader received a real value');
  for (const request of stage.seen.splice(0)) {
    for (const [, site] of JSON.stringify(request).matchAll(REAL_VALUE)) {
      assert.equal(request.host, `${site}.test`, `a real value reached the wrong host: ${JSON.stringify(request)}`);
    }
  }
}
