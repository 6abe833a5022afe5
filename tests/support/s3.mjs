// A real S3 server that verifies signatures: SeaweedFS, on loopback.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { scratchDir } from './browser.mjs';
import { until } from './wait.mjs';

const PROGRAM = process.env.WEED ?? 'weed';

export const whyNoS3Server = () =>
  spawnSync(PROGRAM, ['version']).error && 'needs SeaweedFS: put `weed` on the PATH, or its path in WEED';

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Runs until the test `t` ends. Gives its endpoint. */
export async function startS3Server(t, accessKey, secretKey) {
  const dir = scratchDir();
  const config = join(dir, 'identities.json');
  const identity = {
    name: 'test',
    credentials: [{ accessKey, secretKey }],
    actions: ['Admin', 'Read', 'Write', 'List'],
  };
  writeFileSync(config, JSON.stringify({ identities: [identity] }));
  const portFlags = ['s3', 'master', 'volume', 'filer'].flatMap((part) => [`-${part}.port`, `-${part}.port.grpc`]);
  const ports = await freePorts(portFlags.length);
  const flags = [
    ...[
      `-dir=${dir}`,
      '-ip=127.0.0.1',
      '-ip.bind=127.0.0.1',
      '-master.telemetry=false',
      '-master.volumeSizeLimitMB=64',
    ],
    ...['-s3', `-s3.config=${config}`, '-s3.ip.bind=127.0.0.1', '-s3.port.iceberg=0', '-volume.max=30'],
    ...['s3', 'filer'].map((part) => `-${part}.localSocket=${join(dir, part)}.sock`),
    ...portFlags.map((flag, index) => `${flag}=${ports[index]}`),
  ];
  const server = spawn(PROGRAM, ['server', ...flags], { cwd: dir, stdio: 'ignore' });
  t.after(() => server.kill('SIGKILL'));
  const endpoint = `http://127.0.0.1:${ports[0]}`;
  await until('the S3 server', () => fetch(endpoint).catch(() => false), 90_000);
  return endpoint;
}
