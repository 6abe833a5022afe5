// Messages that are nearly right.

const SCALARS = [null, true, false, 0, -1, 1.5, 2 ** 31, 2 ** 53, -1e308];
const TEXTS = [
  '',
  ' ',
  '\0',
  '\r\n',
  '\ud800',
  'İ😀',
  '%',
  '.',
  '..',
  '*',
  ':',
  '/',
  '"',
  '__proto__',
  'x'.repeat(70_000),
];
const SHAPES = [
  [],
  {},
  [null],
  [[]],
  ['a', 1],
  { length: 2 ** 32 },
  { toString: 1 },
  JSON.parse('{"__proto__":{"id":1}}'),
];

/** A copy of a JSON value with up to three parts dropped, swapped or damaged. */
export function mangle(value, dice) {
  for (let injuries = dice.pick([0, 1, 1, 1, 2, 3]); injuries > 0; injuries--) value = injure(value, dice);
  return value;
}

function injure(value, dice) {
  const keys = value && typeof value === 'object' ? Object.keys(value) : [];
  if (keys.length && dice.below(12)) {
    const [copy, key] = [structuredClone(value), dice.pick(keys)];
    if (dice.below(8)) copy[key] = injure(value[key], dice);
    else delete copy[key];
    return copy;
  }
  if (typeof value === 'string' && dice.below(2)) {
    const at = dice.below(value.length + 1);
    return value.slice(0, at) + dice.pick(TEXTS) + value.slice(at + dice.below(4));
  }
  return dice.pick(dice.pick([SCALARS, TEXTS, SHAPES]));
}
