// The button on every page. Each page load pays for this file, so it stays under 5 KB and waits for an idle
// moment. The worker makes the decisions, and adds overlay.js at the first click.
requestIdleCallback(addLauncher, { timeout: 500 });

function addLauncher() {
  const REPLACED = 'slicc-bridge-replaced';
  document.dispatchEvent(new Event(REPLACED));
  if (window.sliccLauncher || !document.contentType.includes('html')) return;

  // The page can restyle the host, but nothing inside its closed root.
  const host = document.createElement('div');
  const root = host.attachShadow({ mode: 'closed' });
  const layer = root.appendChild(Object.assign(document.createElement('div'), { popover: 'manual' }));
  const button = layer.appendChild(document.createElement('button'));
  const sheet = new CSSStyleSheet();
  root.adoptedStyleSheets = [sheet];
  button.ariaLabel = 'Open SLICC';

  /** @type {Launcher} */
  const launcher = (window.sliccLauncher = { host, layer, button, ask, toggle });
  const watcher = new MutationObserver(() => host.isConnected || setTimeout(mount, 200));
  /** @type {{ x: number, y: number, moved?: boolean } | undefined} */
  let press;
  let timer = 0;

  /** @type {Launcher['ask']} */
  async function ask(want, fields) {
    if (!chrome.runtime?.id) return retireIfOrphaned();
    return chrome.runtime.sendMessage({ launcher: want, ...fields }).catch(() => {});
  }

  function refresh() {
    if (!document.hidden || layer.inert) ask('state').then(render);
  }

  /** @param {LauncherState} [state] */
  function render(state) {
    if (!state) return;
    sheet.replaceSync(state.css);
    button.hidden = !state.shown;
    button.title = state.words;
    Object.assign(layer.dataset, { status: state.status, side: state.side });
    if (!press?.moved) place(`${state.x / 10}%`, `${state.y / 10}%`);
    cover(state.cover);
    if (state.shown) mount();
  }

  /** Steps aside while the agent acts on this page. */
  function cover(kind = '') {
    if (kind) launcher.overlay?.giveFocusBack();
    layer.inert = !!kind;
    layer.dataset.cover = kind;
    // A worker that stops cannot take its cover away.
    clearTimeout(timer);
    if (kind) timer = setTimeout(refresh, 2000);
  }

  /** @param {string} x @param {string} y */
  function place(x, y) {
    button.style.cssText = `--x:${x};--y:${y}`;
  }

  function mount() {
    if (host.isConnected || !chrome.runtime?.id || !document.documentElement) return;
    launcher.overlay?.discard();
    document.documentElement.append(host);
    layer.showPopover();
    for (const parent of [document, document.documentElement]) watcher.observe(parent, { childList: true });
    listen();
  }

  /** Runs at each mount, since `document.open()` erases listeners. */
  function listen() {
    document.addEventListener('visibilitychange', refresh);
    document.addEventListener('fullscreenchange', hideInFullScreen);
    document.addEventListener(REPLACED, retireIfOrphaned);
    button.onmousedown = (event) => event.preventDefault(); // Focus stays in the page.
    button.onpointerdown = ({ isTrusted, button: which, pointerId, x, y }) => {
      if (!isTrusted || which) return;
      press = { x, y };
      button.setPointerCapture(pointerId);
    };
    button.onpointermove = ({ isTrusted, x, y }) => {
      if (!isTrusted || !press) return;
      press.moved ||= Math.hypot(x - press.x, y - press.y) > 6;
      if (press.moved) place(`${x}px`, `${y}px`);
    };
    button.onpointerup = ({ isTrusted, x, y }) => {
      if (isTrusted && press?.moved) ask('drop', { x, y, width: innerWidth, height: innerHeight }).then(render);
    };
    // The click that ends a drag comes before this timer.
    button.onlostpointercapture = () => setTimeout(() => (press = undefined));
    button.onclick = async ({ isTrusted }) => {
      if (isTrusted && !press?.moved && !(await toggle())) ask('panel');
    };
  }

  function hideInFullScreen() {
    layer.hidden = !!document.fullscreenElement;
  }

  function retireIfOrphaned() {
    if (chrome.runtime?.id || window.sliccLauncher !== launcher) return;
    host.remove();
    delete window.sliccLauncher;
  }

  async function toggle() {
    if (document.querySelector(':modal')) return false; // It would lie over the chat.
    if (launcher.overlay?.toggle()) return true;
    // The chat needs a secure context and an origin, and frames inherit the lack of either.
    const state = isSecureContext && origin !== 'null' && (await ask('overlay'));
    if (!state || !launcher.overlay) return false;
    render(state);
    mount();
    launcher.overlay.open(state.token);
    return true;
  }

  chrome.runtime.onMessage.addListener((message, _, answer) => {
    if (message.refresh) refresh();
    else cover(message.cover);
    if (!launcher.overlay) return answer();
    launcher.overlay.painted().then(answer);
    return true;
  });
  listen();
  refresh();
}
