import { createHash } from 'node:crypto';

/** Seeded choices. Each `name` has a sequence of its own, so that concurrent users do not disturb one another's. */
export function dice(seed, name) {
  let throws = 0;
  const below = (limit) => createHash('sha256').update(`${seed} ${name} ${throws++}`).digest().readUInt32BE() % limit;
  return { below, pick: (items) => items[below(items.length)] };
}
