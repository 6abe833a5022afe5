// Runs inside SLICC's chat frame, whose keys the overlay around it cannot hear, and passes on Escape.
(() => {
  const ours = `chrome-extension://${chrome.runtime.id}`;
  if (location.ancestorOrigins[0] !== ours) return;
  addEventListener('keydown', ({ isTrusted, key, isComposing, defaultPrevented }) => {
    if (isTrusted && key === 'Escape' && !isComposing && !defaultPrevented) parent.postMessage('escape', ours);
  });
})();
