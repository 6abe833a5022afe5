// The loader. Chrome wakes a worker only for listeners that are added in its first turn, when no wasm can
// be ready yet. So this file listens, queues, and hands every event to src/worker/main.rs.
import css from './launcher.css';
import init, { __wbg_reset_state as resetWasm, dispatch, start } from './wasm/worker.js';

/** @typedef {[name: string, first?: unknown, second?: unknown, third?: unknown]} WorkerEvent */

/** Events that wait for the wasm; `null` while it runs. @type {WorkerEvent[] | null} */
let backlog = [];
/** @type {Set<chrome.runtime.Port>} */
const ports = new Set();
let lastPortId = 0;
let faults = 0;

// First, so that the wasm loads while the listeners are added. Not streamed: Chrome would then compile every function
// that an earlier worker ran, and delay the first answer.
const wasm = init({ module_or_path: fetch('wasm/worker_bg.wasm').then((response) => response.arrayBuffer()) });
void boot();

/** @param {WorkerEvent} event */
function emit(...event) {
  if (backlog) backlog.push(event);
  else
    try {
      dispatch(event[0], event[1], event[2], event[3]);
    } catch (error) {
      reportError(error);
    }
}

/** @param {string} name @returns {(...details: unknown[]) => undefined} */
const forward = (name) => (first, second, third) => void emit(name, first, second, third);

/** @param {string} name @returns {(port: chrome.runtime.Port) => void} */
const accept = (name) => (port) => {
  const id = ++lastPortId;
  ports.add(port);
  port.onMessage.addListener((message) => emit('port.message', id, message));
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    ports.delete(port);
    emit('port.closed', id);
  });
  emit(name, id, port, () => ports.delete(port));
};

chrome.runtime.onConnectExternal.addListener(accept('port.external'));
chrome.runtime.onConnect.addListener(accept('port.internal'));
chrome.runtime.onMessageExternal.addListener(forward('message.external'));
chrome.runtime.onInstalled.addListener(forward('installed'));
chrome.runtime.onStartup.addListener(forward('startup'));
chrome.runtime.onUpdateAvailable.addListener(forward('update'));
chrome.debugger.onEvent.addListener(forward('debugger.event'));
chrome.debugger.onDetach.addListener(forward('debugger.detached'));
chrome.notifications.onClicked.addListener(forward('notification.clicked'));
chrome.tabs.onRemoved.addListener(forward('tab.removed'));
chrome.tabs.onReplaced.addListener(forward('tab.replaced'));
chrome.webNavigation.onCommitted.addListener(forward('navigation.committed'));
chrome.webNavigation.onCreatedNavigationTarget.addListener(forward('navigation.opened'));
chrome.webNavigation.onErrorOccurred.addListener(forward('navigation.failed'), {
  url: [{ queryContains: 'slicc=leader' }],
});
chrome.webRequest.onHeadersReceived.addListener(
  forward('navigation.response'),
  { urls: ['http://*/*', 'https://*/*'], types: ['main_frame'] },
  ['responseHeaders'],
);

chrome.contextMenus.onClicked.addListener(forward('menu'));
chrome.action.onClicked.addListener(showLeader);
chrome.commands.onCommand.addListener((name, tab) => {
  if (name === 'open-panel') openPanel(tab);
  else if (name === 'toggle-overlay') toggleOverlay(tab);
  else emit('command', name);
});
chrome.runtime.onMessage.addListener((message, sender, respond) => {
  if (!message?.launcher) return false;
  if (message.launcher === 'panel') respond(openPanel(sender.tab));
  else emit('launcher', message, sender, (/** @type {object=} */ state) => respond(state && { ...state, css }));
  return true;
});

function showLeader() {
  emit('command', 'show-leader');
}

/** Needs the user's gesture, which waiting for the wasm would lose. @param {chrome.tabs.Tab} [tab] */
function openPanel(tab) {
  chrome.sidePanel.open({ windowId: tab?.windowId ?? chrome.windows.WINDOW_ID_CURRENT }).catch(showLeader);
}

/** The gesture reaches the callback of this call, but not a promise or a message. @param {chrome.tabs.Tab} [tab] */
function toggleOverlay(tab) {
  if (!tab?.id) return openPanel(tab);
  const script = { target: { tabId: tab.id }, injectImmediately: true, func: () => window.sliccLauncher?.toggle() };
  chrome.scripting.executeScript(script, (frames) => {
    if (chrome.runtime.lastError || !frames[0]?.result) openPanel(tab);
  });
}

/** @param {string} [fault] What ended the previous instance. */
async function boot(fault) {
  const [session, local] = await Promise.all([chrome.storage.session.get(), chrome.storage.local.get(), wasm]);
  await start(session, local, fault);
  const waiting = backlog ?? [];
  backlog = null;
  for (const event of waiting) emit(...event);
}

// A panic leaves the wasm's memory in doubt. To the leader, recovery looks like any other restart of the worker.
addEventListener('error', ({ message }) => {
  // Timers and promises of a replaced instance still fire, and wasm-bindgen turns them away.
  if (message.includes('previous WASM instance')) return;
  backlog ??= [];
  for (const port of ports) port.disconnect();
  ports.clear();
  resetWasm();
  setTimeout(boot, Math.min(100 * faults++, 5000), message);
});
