// What the compiler's passes did to each kernel.
import { shortName } from "../format.js";
import { element } from "../parts/dom.js";
import { clipped, sortableTable } from "../parts/table.js";

/** @type {Column<Kernel["passes"][number] & { kernel: Kernel }>[]} */
const COLUMNS = [
  {
    key: "kernel",
    name: "Kernel",
    meaning: "A kernel appears once for each form that its launches got.",
    value: ({ kernel }) => kernel.name,
    show: ({ kernel }) => clipped(shortName(kernel), kernel.name),
  },
  {
    key: "pass",
    name: "Pass",
    meaning: "Its key is under compiler in the config.",
    value: ({ name }) => name,
  },
  {
    key: "applied",
    name: "Applied",
    meaning: "Whether the pass changed the kernel.",
    value: ({ applied }) => (applied ? "yes" : "no"),
  },
  {
    key: "reason",
    name: "What it did, or why not",
    meaning: "heddle opt explains it in full.",
    value: ({ reason }) => reason,
    show: ({ reason }) => element("span", "prose", reason),
  },
];

/** @type {(run: Run) => Child} */
export function passTable({ kernels }) {
  const rows = kernels.flatMap((kernel) => kernel.passes.map((pass) => ({ ...pass, kernel })));
  const about = {
    id: "passes",
    title: "Compiler passes",
    caption: "The costliest kernels come first.",
    noun: "decisions",
  };
  return rows.length > 0 && sortableTable(about, COLUMNS, rows);
}
