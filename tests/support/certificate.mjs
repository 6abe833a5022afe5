// A throwaway self-signed certificate. Node can sign but has no call that writes X.509.
import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';

function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const length =
    body.length < 128 ? [body.length] : body.length < 256 ? [0x81, body.length] : [0x82, body.length >> 8, body.length];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

const sequence = (...parts) => der(0x30, ...parts);
const oid = (hex) => der(0x06, Buffer.from(hex, 'hex'));
const utcTime = (time) => der(0x17, time);

export function selfSigned() {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'prime256v1' });
  const version3 = der(0xa0, der(0x02, [2]));
  const serial = der(0x02, [1]);
  const ecdsaWithSha256 = sequence(oid('2a8648ce3d040302'));
  const commonName = sequence(der(0x31, sequence(oid('550403'), der(0x0c, 'test'))));
  const validity = sequence(utcTime('200101000000Z'), utcTime('491231000000Z'));
  const subjectKey = publicKey.export({ type: 'spki', format: 'der' });
  const signed = sequence(version3, serial, ecdsaWithSha256, commonName, validity, commonName, subjectKey);
  const certificate = sequence(signed, ecdsaWithSha256, der(0x03, [0], sign('sha256', signed, privateKey)));
  return {
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    cert: new X509Certificate(certificate).toString(),
  };
}
