// Runs inside SLICC's chat frame when an overlay holds it. A frame's input is beyond its parent's reach: keys do
// not bubble out of it, and an inert parent does not stop them. So Escape and the shield need a hand in here.
(() => {
  const ours = `chrome-extension://${chrome.runtime.id}`;
  if (location.ancestorOrigins[0] !== ours || parent === top) return;

  const INPUT = ['keydown', 'keyup', 'beforeinput', 'paste', 'drop', 'pointerdown', 'pointerup', 'mousedown', 'click'];
  const root = document.documentElement;
  /** Where the user was typing. @type {Element | null} */
  let typingIn = null;

  /** @param {boolean} isRaised */
  function shield(isRaised) {
    if (isRaised === root.inert) return;
    if (isRaised) {
      typingIn = document.activeElement;
      while (typingIn?.shadowRoot?.activeElement) typingIn = typingIn.shadowRoot.activeElement;
      // The listeners below do not hear the keys of a frame within this one.
      if (typingIn instanceof HTMLIFrameElement) focus();
    }
    root.inert = isRaised;
    if (!isRaised && document.hasFocus() && typingIn instanceof HTMLElement) typingIn.focus();
  }

  /** An inert root still lets the document, and any modal dialog, hear input. @param {Event} event */
  function swallow(event) {
    if (!root.inert || !event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  for (const type of INPUT) addEventListener(type, swallow, true);
  addEventListener('message', ({ source, data, ports: [reply] }) => {
    if (source !== parent || typeof data?.shield !== 'boolean') return;
    shield(data.shield);
    reply?.postMessage('done');
  });
  addEventListener('keydown', ({ isTrusted, key, isComposing, defaultPrevented }) => {
    if (isTrusted && key === 'Escape' && !isComposing && !defaultPrevented) parent.postMessage('escape', ours);
  });
  shield(true);
  parent.postMessage('guarded', ours);
})();
