// What has a colour, and keeps it on every page: stall classes, their sub-classes, and energy components.
import { sum } from "d3-array";

import { glossary } from "./data.js";
import { inWords, ratio } from "./format.js";

export const INK = "#1b2430";
export const FAINT_INK = "#5b6675";
export const RULE = "#e1e5ea";
export const ACCENT = "#33506e";
export const HIGHLIGHT = "#e69f00";
export const PALE_ACCENT = "#a9bccf";

/** After Okabe and Ito, whose colours stay apart for colour-blind readers. Sub-classes are shades of their class.
 * @type {Record<string, string>} */
const STALL_COLOURS = {
  no_stall: "#009e73",
  memory_structural: "#d55e00",
  memory_data: "#0072b2",
  synchronization: "#f0d442",
  compute_structural: "#882255",
  compute_data: "#b794f6",
  control: "#222222",
  idle: "#cdd2d9",
  "memory_data.l1": "#b5dcf5",
  "memory_data.l1_coalescing": "#6db8e6",
  "memory_data.l2": "#1c86c8",
  "memory_data.remote_l1": "#0b5c94",
  "memory_data.llc": "#2f7f86",
  "memory_data.main_memory": "#06365c",
  "memory_data.scratchpad": "#8f9fe0",
  "memory_data.constant_cache": "#4d55ad",
  "memory_structural.mshr_full": "#b84a00",
  "memory_structural.store_buffer_full": "#f7b27a",
  "memory_structural.bank_conflict": "#732b00",
  "memory_structural.pending_release": "#fcdcc0",
  "memory_structural.pending_dma": "#a9805e",
  "memory_structural.lsu_busy": "#ee8a3a",
  "memory_structural.network_full": "#421800",
};

/** Paul Tol's muted scheme, which is safe too. */
const ENERGY_COLOURS =
  "#332288 #88ccee #117733 #ddcc77 #cc6677 #44aa99 #882255 #999933 #aa4499 #bbbbbb".split(" ");

/** @type {(term: Term, colour: string) => Series} */
const coloured = ({ key, meaning }, colour) => ({ key, meaning, colour, name: inWords(key) });

/** In GSI's order of priority. A class that is a single label has no parts. */
export const stallClasses = glossary.stall_classes.map((term) => {
  const colour = STALL_COLOURS[term.key];
  const labels = term.labels.map((label) => coloured(label, STALL_COLOURS[label.key] ?? colour));
  return { ...coloured(term, colour), labels, parts: labels.length > 1 ? labels : [] };
});

export const stallLabels = stallClasses.flatMap(({ labels }) => labels);

export const energyComponents = glossary.energy.map((term, index) =>
  coloured(term, ENERGY_COLOURS[index % ENERGY_COLOURS.length]),
);

/** @type {Record<View, { name: string, unit: string, meaning: string }>} */
export const VIEWS = {
  stalls: {
    name: "SM view",
    unit: "SM cycles",
    meaning: "One label for each cycle of each SM, by GSI's priority. It says where time is lost.",
  },
  warp_stalls: {
    name: "Warp view",
    unit: "warp cycles",
    meaning: "One label for each cycle of each resident warp. It shows what that priority hides.",
  },
};

/** @type {(counts: Counts) => number} */
export const total = (counts) => sum(Object.values(counts));

/** @type {(segments: Segment[]) => number} */
export const length = (segments) => sum(segments, ({ value }) => value);

/** The counts of some series, divided by `whole`. A stall class takes those of its labels.
 * @type {(all: (Series & { labels?: Series[] })[], counts: Counts, whole?: number) => Segment[]} */
export const segmentsOf = (all, counts, whole = total(counts)) =>
  all.map((series) => ({
    series,
    value: ratio(
      sum(series.labels ?? [series], ({ key }) => counts[key]),
      whole,
    ),
  }));

/** Those series that show in any of the bars, whose segments are alike.
 * @type {(bars: { segments: Segment[] }[]) => Series[]} */
export function legendOf(bars) {
  const segments = bars.flatMap((bar) => bar.segments);
  const shown = new Set(segments.filter(({ value }) => value !== 0).map(({ series }) => series));
  return [...new Set(segments.map(({ series }) => series))].filter((series) => shown.has(series));
}
