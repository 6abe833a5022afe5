// Well-formed messages of every kind, for the fuzzer to mangle.

export function commands({ targetId, sessionId }, mask) {
  const url = 'https://fuzz.test/a';
  const ofBrowser = {
    'Target.getTargetInfo': { targetId },
    'Target.attachToTarget': { targetId, flatten: true },
    'Target.detachFromTarget': { sessionId: '1' },
    'Target.createTarget': { url: 'fuzz.test', newWindow: false },
    'Target.closeTarget': { targetId: '1' },
    'Browser.getWindowForTarget': { targetId },
    'Browser.setWindowBounds': { windowId: 1, bounds: { width: 800, windowState: 'normal' } },
    'Network.getCookies': { urls: [url] },
  };
  const ofTab = {
    'Runtime.enable': {},
    'Runtime.evaluate': { expression: `'${mask}'`, returnByValue: true, contextId: null },
    'Runtime.callFunctionOn': {
      functionDeclaration: '() => 1',
      executionContextId: 1,
      arguments: [{ value: mask }, { objectId: '1.1.1' }],
    },
    'Runtime.getProperties': { objectId: '1.1.1' },
    'Page.navigate': { url, frameId: null },
    'Page.getFrameTree': {},
    'Page.createIsolatedWorld': { frameId: 'A1', worldName: 'agent' },
    'Page.addScriptToEvaluateOnNewDocument': { source: 'window.a = 1' },
    'Page.removeScriptToEvaluateOnNewDocument': { identifier: '1' },
    'Page.navigateToHistoryEntry': { entryId: 1 },
    'Page.handleJavaScriptDialog': { accept: true, promptText: mask },
    'Page.captureScreenshot': { format: 'jpeg', quality: 10 },
    'Input.insertText': { text: mask },
    'Input.dispatchMouseEvent': { type: 'mouseMoved', x: 5, y: 5 },
    'Input.dispatchKeyEvent': { type: 'keyDown', key: 'a', text: 'a' },
    'Emulation.setUserAgentOverride': { userAgent: 'fuzz' },
    'Network.setExtraHTTPHeaders': { headers: { 'x-a': 'b' } },
    'Network.setCookies': { cookies: [{ name: 'a', value: 'b', url, domain: '.fuzz.test' }] },
    'Network.deleteCookies': { name: 'a', domain: 'fuzz.test' },
    'DOMStorage.getDOMStorageItems': { storageId: { securityOrigin: 'https://fuzz.test', isLocalStorage: true } },
  };
  const list = (methods, more) => Object.entries(methods).map(([method, params]) => ({ method, params, ...more }));
  return [...list(ofBrowser), ...list(ofTab, { sessionId })];
}

const url = 'https://api.test/echo';

export const requests = (mask) => [
  { type: 'request', method: 'GET', url: `https://ann:${mask}@api.test/echo?a#b`, headers: { Range: 'bytes=0-' } },
  {
    type: 'request',
    method: 'POST',
    url,
    headers: { 'X-Proxy-Cookie': `a=${mask}`, 'x-slicc-hmac-sign': 'FUZZ:x-signature:x-time' },
    bodyBase64: btoa(mask),
    requestBodyTooLarge: false,
  },
];

export const rawRequests = (mask) => [
  { type: 'raw-probe' },
  { type: 'raw-request', head: { url, method: 'GET', headers: [['cookie', mask]] }, hasBody: false, credits: 4 },
  { type: 'raw-request', head: { url, method: 'PUT', headers: [] }, hasBody: true, bodyLength: 3, credits: 0 },
];

/** In this order, they bring any raw request to its end. */
export const rawParts = [
  { type: 'raw-body-chunk', dataBase64: 'YWJj' },
  { type: 'raw-body-end' },
  { type: 'raw-credit', chunks: 100 },
];

export const s3Profile = { access_key_id: 'FAKEKEYID', secret_access_key: 'fake-secret', endpoint: 'https://s3.test' };

const envelope = { method: 'PUT', query: { a: 'b' }, headers: { 'content-type': 'text/html' }, bodyBase64: 'YWJj' };

export const mountCalls = [
  { id: 1, type: 'mount.s3-sign-and-forward', envelope: { ...envelope, profile: 'fuzz', bucket: 'b', key: 'a/b c' } },
  { id: 1, type: 'mount.da-sign-and-forward', envelope: { ...envelope, imsToken: 'fake', path: '/a', origin: null } },
];

const secret = { name: 'MANGLED', value: 'fake-mangled-value', domains: ['*.a.test', 'b.test'] };

export const secretCalls = Object.entries({
  set: secret,
  'session.set': secret,
  'set-domains': { name: secret.name, domains: ['b.test'] },
  delete: { name: secret.name },
  peek: { name: secret.name },
  list: {},
  'list-masked-entries': {},
  'mask-oauth-token': { providerId: 'fuzz', accessToken: 'fake-access-token', domains: 'a.test,b.test' },
  'scrub-tool-result': { text: `a ${secret.value}` },
  'redact-export': { texts: [secret.value, 'a'] },
}).map(([type, fields]) => ({ id: 1, type: `secrets.${type}`, ...fields }));

export const edits = [{ delete: ['MANGLED'], save: [{ ...secret, inPages: true }], startOver: false }];

export const launcherMessages = [
  { launcher: 'state' },
  { launcher: 'overlay' },
  { launcher: 'drop', x: 10, y: 20, width: 800, height: 600 },
];

export const viewCommands = [
  ...['Shielded', 'Reopened', 'Pause', 'Resume', 'DismissFault', 'RetryLeader', { FollowerBlocked: true }],
  ...[{ ShowTab: 1 }, { Release: 1 }, { Allow: 1 }],
  ...[
    { Leader: 'https://www.sliccy.ai' },
    { Discovery: false },
    { Launcher: false },
    { AddSite: ['Blocked', 'bank.test'] },
    { RemoveSite: ['WithoutLauncher', 'bank.test'] },
  ].map((Change) => ({ Change })),
];
