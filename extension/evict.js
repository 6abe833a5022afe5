// Injected when another extension's frame makes Chrome refuse a tab to the agent. Such menus come back on demand.
(function evict(/** @type {ParentNode} */ root) {
  for (const element of root.querySelectorAll('*')) {
    const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
    if (shadow) evict(shadow);
    const source = element.getAttribute('src') ?? '';
    const isOurs = source.startsWith(chrome.runtime.getURL('')) || source.includes(chrome.runtime.id);
    if (element.matches('iframe, frame, embed') && source.startsWith('chrome-extension:') && !isOurs) element.remove();
  }
})(document);
