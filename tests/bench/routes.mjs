// The servers that the workloads talk to.
import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { html, redirect } from '../support/web.mjs';

const TEXT_32MB = Buffer.from(randomBytes(24 << 20).toString('base64'));

export function routes() {
  let stored;
  return {
    '/small': (_, response) => response.end('{"ok":true}'),
    '/big': (_, response) => response.writeHead(200, { 'cache-control': 'no-store' }).end(TEXT_32MB),
    '/cookie': (request, response) => response.end(request.headers.cookie),
    '/hop': redirect('/second-hop'),
    '/second-hop': redirect('/small'),
    '/table': html(`<input><table>${'<tr><td><a href="#">item</a><td><button>buy</button>'.repeat(300)}</table>`),
    async '/sink'(request, response) {
      let size = 0;
      for await (const chunk of request) size += chunk.length;
      response.end(`${size}`);
    },
    async '/bucket/object'(request, response) {
      const body = await buffer(request);
      if (!request.headers.authorization?.startsWith('AWS4-HMAC-SHA256 ')) return response.writeHead(403).end();
      if (request.method === 'PUT') stored = body;
      response.writeHead(200, { 'cache-control': 'no-store' }).end(request.method === 'GET' ? stored : '');
    },
  };
}
