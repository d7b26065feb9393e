// Occupancy and its limiter, and the table of kernels.
import { lyingBars } from "../charts/bars.js";
import { figure } from "../charts/figure.js";
import { isTimed } from "../data.js";
import { plainTick, shortName } from "../format.js";
import { live, moreButton } from "../parts/controls.js";
import { clipped, figureColumn, sortableTable } from "../parts/table.js";
import { ACCENT, PALE_ACCENT, RULE, legendOf } from "../series.js";
import { passTable } from "./passes.js";

const FIRST_BARS = 8;

const ACHIEVED = {
  key: "achieved",
  name: "Achieved",
  colour: ACCENT,
  meaning: "Unfinished warps on an SM, on average.",
};
const ALLOWED = {
  key: "allowed",
  name: "Allowed, not achieved",
  colour: PALE_ACCENT,
  meaning: "Warps that would fit, but had finished or had not been started.",
};
const FITTING = { ...ALLOWED, name: "Allowed", meaning: "Warps that fit on an SM." };
const BARRED = {
  key: "barred",
  name: "Barred by the limiter",
  colour: RULE,
  meaning: "Warp slots that stay empty because something else runs out first.",
};

/** @type {(kernel: Kernel, slots: number) => number | undefined} */
const achievedWarps = (kernel, slots) => (isTimed(kernel) ? kernel.figures.occupancy * slots : undefined);

/** @type {(kernel: Kernel, slots: number) => Bar} */
function occupancyBar(kernel, slots) {
  const achieved = achievedWarps(kernel, slots) ?? 0;
  const allowed = Math.max(kernel.warps_per_sm, achieved);
  return {
    label: shortName(kernel),
    tip: [kernel.name, `${kernel.warps_per_sm} of ${slots} warps fit, limited by ${kernel.limiter}.`],
    segments: [
      { series: ACHIEVED, value: achieved },
      { series: isTimed(kernel) ? ALLOWED : FITTING, value: allowed - achieved },
      { series: BARRED, value: slots - allowed },
    ],
    note: `${kernel.warps_per_sm} fit (${kernel.limiter})`,
  };
}

/** @param {RunData} run */
function occupancy({ kernels, config }) {
  const slots = Number(config["sm.max_warps"]);
  const bars = kernels.map((kernel) => occupancyBar(kernel, slots));
  /** @type {Axis} */
  const axis = { title: "Warps on an SM", tick: plainTick, value: (warps) => `${warps.toFixed(1)} warps` };
  return live({ limit: FIRST_BARS }, ({ limit }, change) => [
    figure({
      id: "occupancy",
      title: "Occupancy and its limiter",
      caption: `An SM has ${slots} warp slots. The limiter, in brackets, is what keeps more warps of the longest launch from fitting.`,
      legend: legendOf(bars),
      draw: lyingBars(bars.slice(0, limit), axis, slots),
      sheet: () => [
        ["kernel", "achieved_warps", "allowed_warps", "warp_slots", "limiter"],
        ...kernels.map((one) => [one.name, achievedWarps(one, slots), one.warps_per_sm, slots, one.limiter]),
      ],
    }),
    moreButton(limit, bars.length, "kernels", () => change({ limit: Infinity })),
  ]);
}

/** @type {(key: "registers" | "shared_bytes" | "spill_bytes" | "blocks_per_sm", name: string, meaning: string) => Column<Kernel>} */
const resource = (key, name, meaning) => ({ key, name, meaning, value: (kernel) => kernel[key] });

/** @type {Column<Kernel>[]} */
const COLUMNS = [
  {
    key: "kernel",
    name: "Kernel",
    meaning: "Point at a name to see all of it.",
    value: ({ name }) => name,
    show: (kernel) => clipped(shortName(kernel), kernel.name),
  },
  ...["launch_count", "cycles", "warp_instructions", "ipc", "warp_efficiency", "energy_joules"].map((key) =>
    figureColumn(key, (/** @type {Kernel} */ kernel) => kernel),
  ),
  resource("registers", "Registers", "Of one thread."),
  resource("spill_bytes", "Spilled (B)", "Bytes of one thread's registers that live in local memory."),
  resource(
    "shared_bytes",
    "Shared (B)",
    "Bytes of one block's shared memory, static and dynamic, in the longest launch.",
  ),
  resource("blocks_per_sm", "Blocks", "Blocks of the longest launch that fit on an SM."),
];

/** @type {(run: RunData) => Section} */
export function kernelSection(run) {
  const about = { id: "kernels", title: "All kernels", caption: "Click a heading to sort.", noun: "kernels" };
  return {
    title: "Kernels",
    content: [occupancy(run), sortableTable(about, COLUMNS, run.kernels), passTable(run)],
  };
}
