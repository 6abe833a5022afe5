// The results as a Markdown table. A result is a list of figures, one a round, or a word in their place.
import { HEADLINE } from './core.mjs';
import { median } from './measure.mjs';

const short = (figure) => (typeof figure === 'number' ? `${Number(figure.toPrecision(3))}` : (figure ?? '-'));
const geometricMean = (figures) =>
  Math.exp(figures.reduce((sum, figure) => sum + Math.log(figure), 0) / figures.length);

/** `results` maps each row to its contenders' results. `names` starts with ours and the floor. */
export function report(results, names) {
  const [ours, floor, ...rivals] = names;
  const ratios = [[ours, floor], ...rivals.map((rival) => [rival, ours])];
  const figure = (row, name) => {
    const result = results.get(row)?.[name];
    return Array.isArray(result) ? median(result) : result;
  };
  const ratio = (row, [above, below]) => figure(row, above) / figure(row, below) || undefined;

  const rows = [...results.keys()].map((row) => [
    row,
    ...names.map((name) => short(figure(row, name))),
    ...ratios.map((pair) => short(ratio(row, pair))),
  ]);
  if (HEADLINE.every((row) => results.has(row))) {
    const means = ratios.map((pair) => short(geometricMean(HEADLINE.map((row) => ratio(row, pair))) || undefined));
    rows.push(['geometric mean of the eight', ...names.map(() => ''), ...means]);
  }
  const launcherCost = figure('page-load-main-thread', ours) - figure('page-load-main-thread', floor);
  if (launcherCost) rows.push(["the launcher's part of a page load", short(launcherCost)]);
  return table(['Workload', ...names, ...ratios.map((pair) => pair.join(' / '))], rows);
}

function table(heading, rows) {
  const widths = heading.map((_, column) => Math.max(...[heading, ...rows].map((row) => row[column]?.length ?? 0)));
  const line = (row) => `| ${widths.map((width, column) => (row[column] ?? '').padEnd(width)).join(' | ')} |`;
  return [heading, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}
