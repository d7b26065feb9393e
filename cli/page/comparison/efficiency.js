// The warp efficiency of each source line, in each result.
import { max, sort } from "d3-array";

import { percent, place, ratio } from "../format.js";
import { clipped, sortableTable } from "../parts/table.js";
import { byText } from "./lines.js";

/** @typedef {{ line: Line, uses: (Line | undefined)[] }} Row */

/** @type {(entries: { label: string, metrics: Scope | undefined, warpWidth: number }[]) => Child} */
export function lineEfficiency(entries) {
  const known = entries.map(({ metrics }) => byText(metrics?.lines ?? []));
  const rows = [...new Map(known.flatMap((own) => [...own]))].map(([identity, line]) => ({
    line,
    uses: known.map((own) => own.get(identity)),
  }));
  /** @type {Column<Row>[]} */
  const columns = [
    {
      key: "line",
      name: "Line",
      meaning: "Point at a line to see all of it.",
      value: ({ line }) => `${place(line)} ${line.text}`,
      show: ({ line }) => clipped(`${place(line)} \u2002${line.text}`, line.text),
    },
  ];
  for (const [index, { label, warpWidth }] of entries.entries()) {
    /** @type {(row: Row) => number | undefined} */
    const efficiency = ({ uses: { [index]: use } }) =>
      use?.warp_instructions ? ratio(use.thread_instructions, use.warp_instructions * warpWidth) : undefined;
    columns.push(
      {
        key: `${label}.warp_efficiency`,
        name: `Lanes, ${label}`,
        meaning: "The share of a warp's lanes that were active in the line's instructions.",
        value: efficiency,
        show: (row) => (efficiency(row) === undefined ? "" : percent(efficiency(row) ?? 0)),
      },
      {
        key: `${label}.warp_instructions`,
        name: "Issued",
        meaning: `The line's warp instructions in ${label}.`,
        value: ({ uses }) => uses[index]?.warp_instructions,
      },
    );
  }
  const about = {
    id: "line-efficiency",
    title: "Warp efficiency by line",
    caption: "The lines that issue most come first.",
    noun: "lines",
  };
  const ranked = sort(rows, ({ uses }) => -(max(uses, (use) => use?.warp_instructions) ?? 0));
  return rows.length > 0 && sortableTable(about, columns, ranked);
}
