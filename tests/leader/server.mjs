// Serves the local leader on loopback, and relays messages between it and its followers.
// The relay stands in for SLICC's WebRTC link: a follower in the overlay shares no storage with the leader.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import { extname, join } from 'node:path';
import { text } from 'node:stream/consumers';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
const OWN_FILES = ['client.js', 'commands.js', 'console.js', 'follower.js', 'leader.js', 'main.js', 'console.css'];
const FILES = new Map([
  ['/', 'console.html'],
  ['/sample', 'sample.html'],
  ['/style.css', '../../extension/style.css'],
  ['/icon.svg', '../../extension/icons/icon.svg'],
  ...OWN_FILES.map((file) => [`/${file}`, file]),
]);

export async function serveLeader(port) {
  const listeners = new Set();

  async function relay(request, response, room) {
    if (request.method === 'POST') {
      const message = JSON.stringify(JSON.parse(await text(request)));
      for (const listener of listeners) if (listener.room === room) listener.response.write(`data: ${message}\n\n`);
      return response.writeHead(204).end();
    }
    const listener = { room, response };
    listeners.add(listener);
    response.on('close', () => listeners.delete(listener));
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' }).flushHeaders();
  }

  async function answer(request, response) {
    const url = new URL(request.url, `http://${request.headers.host}`);
    if (!['localhost', '127.0.0.1'].includes(url.hostname)) return response.writeHead(421).end();
    if (url.pathname.startsWith('/join/')) return relay(request, response, url.pathname);
    const file = FILES.get(url.pathname);
    if (!file) return response.writeHead(404).end();
    const headers = {
      'content-type': `${TYPES[extname(file)]}; charset=utf-8`,
      'cache-control': 'no-store',
      // As on SLICC's host, `*` leaves out extensions, so a panel that works here has mended the header.
      'content-security-policy': `frame-ancestors ${url.searchParams.get('cherry') === '1' ? '*' : "'none'"}`,
    };
    const body = readFileSync(join(import.meta.dirname, file));
    response.writeHead(200, headers).end(body);
  }

  const server = http.createServer((request, response) => answer(request, response).catch(() => response.destroy()));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const bound = server.address().port;
  return {
    origin: `http://localhost:${bound}`,
    // Under another name, since the agent may not drive the leader's origin.
    sampleUrl: `http://127.0.0.1:${bound}/sample`,
    close: () => server.close().closeAllConnections(),
  };
}
