// The chat's frame over a page. The worker adds this script to the launcher's world when the chat is first opened.
(() => {
  /** Shorter than the 5 s for which a click lets us open the side panel instead. */
  const START_MS = 4000;

  const launcher = window.sliccLauncher;
  if (!launcher || launcher.overlay) return;
  const { host, layer, button, ask } = launcher;

  /** @type {{ frame: HTMLIFrameElement, port: MessagePort } | undefined} */
  let chat;
  /** Where the keyboard was before it came to the chat. @type {Element | null} */
  let previous = null;

  launcher.overlay = { open, toggle, discard, giveFocusBack, painted };

  /** @param {string} token Proves to the worker that the frame is ours. It must never be in a URL. */
  function open(token) {
    discard();
    const { port1: port, port2: framePort } = new MessageChannel();
    const frame = Object.assign(document.createElement('iframe'), {
      src: chrome.runtime.getURL('chat.html'),
      title: 'SLICC chat',
      allow: 'display-capture; clipboard-read; clipboard-write',
      // Lets the chat load under COEP, and leaves nothing of it in the site's storage.
      credentialless: true,
    });
    const silence = setTimeout(useSidePanel, START_MS);
    frame.onload = () => {
      frame.contentWindow?.postMessage({ token }, `chrome-extension://${chrome.runtime.id}`, [framePort]);
      // The token is spent, so a frame that the page has made load again is of no use.
      frame.onload = discard;
    };
    port.onmessage = ({ data }) => {
      clearTimeout(silence);
      if (data === 'close') setOpen(false);
      if (data === 'failed') useSidePanel();
    };
    function useSidePanel() {
      if (chat?.frame !== frame) return;
      discard();
      ask('panel');
    }
    chat = { frame, port };
    layer.append(frame);
    setOpen(true);
  }

  /** False if there is no chat yet. A closed one is kept, with whatever the user had typed. */
  function toggle() {
    if (chat) setOpen(!!chat.frame.hidden);
    return !!chat;
  }

  function discard() {
    setOpen(false);
    chat?.frame.remove();
    chat = undefined;
  }

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    if (!chat) return;
    const cameFromButton = button.matches(':focus');
    layer.toggleAttribute('data-open', isOpen);
    if (!isOpen) giveFocusBack();
    chat.frame.hidden = !isOpen;
    chat.port.postMessage(isOpen ? 'opened' : 'closed');
    if (!isOpen) return;
    previous = cameFromButton ? button : deepest(document.activeElement);
    window.addEventListener('focusout', remember, true);
    window.addEventListener('keydown', closeOnEscape);
    window.addEventListener('blur', keepFocus);
    chat.frame.focus();
  }

  function giveFocusBack() {
    if (document.activeElement !== host) return;
    chat?.frame.blur();
    window.focus();
    if (previous instanceof HTMLElement) previous.focus({ preventScroll: true });
  }

  /** As the chat turns inert, Chrome can move the focus into it, if its process has not heard that the focus left. */
  function keepFocus() {
    setTimeout(() => {
      const isInChat = /** @type {ShadowRoot} */ (layer.getRootNode()).activeElement === chat?.frame;
      if (isInChat && (chat?.frame.hidden || layer.inert)) giveFocusBack();
    });
  }

  /** Chrome routes input by what was last painted. A hidden page may paint nothing. */
  function painted() {
    if (!chat || chat.frame.hidden) return Promise.resolve();
    return new Promise((done) => {
      requestAnimationFrame(() => requestAnimationFrame(done));
      setTimeout(done, 150);
    });
  }

  /** @param {Element | null} element @returns {Element | null} */
  function deepest(element) {
    return element?.shadowRoot?.activeElement ? deepest(element.shadowRoot.activeElement) : element;
  }

  /** @param {FocusEvent} event */
  function remember(event) {
    const [left] = event.composedPath();
    if (left instanceof Element && left !== host) previous = left;
  }

  /** An Escape that comes while the launcher is covered is the agent's. @param {KeyboardEvent} event */
  function closeOnEscape({ isTrusted, key, defaultPrevented }) {
    if (isTrusted && key === 'Escape' && !defaultPrevented && !layer.inert) setOpen(false);
  }
})();
