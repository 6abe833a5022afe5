// One loopback server that answers for every host name, over HTTP and HTTPS.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { selfSigned } from './certificate.mjs';

export const HOSTED = 'https://www.sliccy.ai';

export const html =
  (body, headers = {}) =>
  (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(`<!doctype html>${body}`);

export const plain =
  (body, headers = {}) =>
  (_, response) =>
    response.writeHead(200, { 'content-type': 'text/plain', 'cache-control': 'no-store', ...headers }).end(body);

export const redirect =
  (location, status = 302) =>
  (_, response) =>
    response.writeHead(status, { location }).end();

/** What a path without a route gives: a small page, or nothing if it names a file. */
export function anyPage(request, response, url) {
  if (/\.(txt|json|ico)$/.test(url.pathname)) response.writeHead(404).end();
  else html(`<title>${url.host}</title><input>`)(request, response);
}

/**
 * `routes` maps a path to `(request, response, url) => void`.
 * A browser started with the returned `flags` reaches this server under any name, and nothing else.
 */
export async function serve(routes) {
  function answer(request, response) {
    const url = URL.parse(`${request.socket.encrypted ? 'https' : 'http'}://${request.headers.host}${request.url}`);
    // Chrome sends to some hosts that Node takes for invalid.
    if (!url) return response.writeHead(400).end();
    (routes[url.pathname] ?? anyPage)(request, response, url);
  }
  const identity = selfSigned();
  const servers = [http.createServer(answer), https.createServer(identity, answer)];
  await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
  const [port, securePort] = servers.map((server) => server.address().port);
  const everyName = [`MAP *:443 127.0.0.1:${securePort}`, `MAP *:80 127.0.0.1:${port}`];
  return {
    /** The same routes on `http://localhost:<port>`. */
    port,
    certificate: identity.cert,
    flags: [...loopbackOnly(everyName), '--ignore-certificate-errors'],
    close: () => servers.forEach((server) => server.close().closeAllConnections()),
  };
}

/** Flags under which a browser resolves no name but loopback's, and those that `rules` map. */
export function loopbackOnly(rules = []) {
  const all = [...rules, 'MAP * ~NOTFOUND', 'EXCLUDE localhost', 'EXCLUDE 127.0.0.1'];
  return [`--host-resolver-rules=${all.join(',')}`, '--no-proxy-server'];
}
