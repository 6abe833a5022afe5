// An actor that sets and deletes secrets of its own, and checks that no acknowledged write is lost.
import assert from 'node:assert/strict';
import { sleep } from '../support/index.mjs';
import { realValue } from './leaks.mjs';

export class Writing {
  /** For each secret, the values that it may have; `undefined` is none. A write without an answer adds one. */
  #possible = new Map();

  constructor(stage, name) {
    Object.assign(this, { stage, name, host: `${name}.test` });
    for (const suffix of ['1', '2', '3', 'SESSION']) this.#possible.set(`${name}_${suffix}`, [undefined]);
  }

  next() {
    const name = this.dice.pick([...this.#possible.keys()]);
    return this.dice.pick([
      ['secret: set', () => this.#write(name, isForSession(name) ? 'session.set' : 'set', realValue(this.name))],
      ['secret: delete', () => this.#write(name, 'delete', undefined)],
      ['secret: use', () => this.#check(name)],
      ['secret: use', () => sleep(100).then(() => this.#check(name))],
    ]);
  }

  async checkAfterRelaunch() {
    for (const name of this.#possible.keys()) {
      if (isForSession(name)) this.#possible.set(name, [undefined]);
      await this.#check(name);
    }
  }

  async #write(name, type, value) {
    this.#possible.get(name).push(value);
    const answer = await this.stage.secrets(type, { name, value, domains: [this.host] });
    assert.equal(answer.ok, true, answer.error);
    this.#possible.set(name, [value]);
  }

  async #check(name) {
    const mask = await this.stage.maskOf(name);
    const value = mask && (await this.stage.arrival(this.host, { headers: { 'x-key': mask } })).headers['x-key'];
    const possible = this.#possible.get(name);
    assert(possible.includes(value), `${name} is ${value}, and should be ${possible.map(String).join(' or ')}`);
  }
}

const isForSession = (name) => name.endsWith('SESSION');
