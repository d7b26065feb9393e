// The source lines whose stalls moved most between two results.
import { sort, sum } from "d3-array";

import { lyingBars } from "../charts/bars.js";
import { figure } from "../charts/figure.js";
import { baseName, percent, percentTick, place, signedPercent } from "../format.js";
import { absent } from "../parts/layout.js";
import { stallingClasses } from "../run/measures.js";
import { legendOf, length, segmentsOf, total } from "../series.js";
import { identified } from "./identity.js";

const MOVED_LINES = 10;
const VISIBLE_CHANGE = 0.0005;

/** A line is known by its text, so that it is found again after an edit above it.
 * @type {(lines: Line[]) => Map<string, Line>} */
export const byText = (lines) =>
  identified(
    sort(lines, ({ line }) => line),
    ({ file, line, text }) => `${baseName(file)}\n${text || line}`,
  );

/** Each line's stalls in both results, as shares of the first one's time. The largest changes come first.
 * @type {(first: Scope, other: Scope) => { line: Line, before: number, after: number, segments: Segment[] }[]} */
function changes(first, other) {
  const [old, now] = [first, other].map(({ lines }) => byText(lines));
  const [oldWhole, nowWhole] = [first, other].map(
    (scope) => (total(scope.stalls) * first.figures.time_seconds) / scope.figures.time_seconds,
  );
  const all = [...new Map([...old, ...now])].map(([identity, line]) => {
    const before = segmentsOf(stallingClasses, old.get(identity)?.stalls ?? {}, oldWhole);
    const after = segmentsOf(stallingClasses, now.get(identity)?.stalls ?? {}, nowWhole);
    const segments = after.map(({ series, value }, index) => ({
      series,
      value: value - before[index].value,
    }));
    return { line, before: length(before), after: length(after), segments };
  });
  return sort(all, (change) => -movement(change));
}

/** A line whose stalls only changed their class has moved too.
 * @type {(change: { segments: Segment[] }) => number} */
const movement = ({ segments }) => sum(segments, ({ value }) => Math.abs(value));

/** @type {(first: { label: string, metrics: Scope }, other: { label: string, metrics: Scope }) => HTMLElement} */
export function movedLines(first, other) {
  const moved = changes(first.metrics, other.metrics);
  const bars = moved
    .slice(0, MOVED_LINES)
    .filter((change) => movement(change) >= VISIBLE_CHANGE)
    .map(({ line, before, after, segments }) => ({
      label: `${place(line)} \u2002${line.text}`,
      tip: [
        place(line),
        line.text,
        `From ${percent(before)} to ${percent(after)} of the time of ${first.label}.`,
      ],
      segments,
      note: signedPercent(after - before),
    }));
  if (bars.length === 0) return absent(`No line's stalls differ between ${first.label} and ${other.label}.`);
  return figure({
    id: "moved-lines",
    title: "Lines that moved most",
    caption: `From ${first.label} to ${other.label}. Stalls that shrank lie left of zero, and those that grew lie right of it.`,
    legend: legendOf(bars),
    draw: lyingBars(bars, {
      title: "Change in stalls (% of the first result's time)",
      tick: percentTick,
      value: signedPercent,
    }),
    sheet: () => [
      ["file", "line", "text", "before", "after", ...stallingClasses.map(({ key }) => `change.${key}`)],
      ...moved.map(({ line, before, after, segments }) => [
        line.file,
        line.line,
        line.text,
        before,
        after,
        ...segments.map(({ value }) => value),
      ]),
    ],
  });
}
