// The page of the advisor.
import { barSheet, lyingBars } from "../charts/bars.js";
import { figure } from "../charts/figure.js";
import { stallSeconds } from "../comparison/breakdown.js";
import { capitalised, percent, plainTick, times } from "../format.js";
import { element } from "../parts/dom.js";
import { absent, header, sectionNodes, topBar } from "../parts/layout.js";
import { sortableTable } from "../parts/table.js";
import { legendOf, length, stallLabels } from "../series.js";

/** @type {(trial: Trial) => string} */
const settings = ({ set }) =>
  Object.entries(set)
    .map(([key, value]) => `${key}=${value}`)
    .join(" ");

/** @type {(trial: Trial, text: string) => HTMLElement} */
const link = ({ folder }, text) => element("a", { href: `./${folder}/report.html` }, text);

/** @type {(advice: AdviceData) => Child} */
function timeChart({ baseline, changes, combination }) {
  const measure = stallSeconds(stallLabels, "stalls");
  const whole = length(measure(baseline.total));
  /** @type {(label: string, trial: Trial, speedup: number) => Bar} */
  const bar = (label, trial, speedup) => ({
    label,
    tip: [label, settings(trial)],
    segments: measure(trial.total).map(({ series, value }) => ({ series, value: value / whole })),
    note: times(speedup),
  });
  const bars = [
    bar("As it is", baseline, 1),
    ...(combination ? [bar("The best together", combination, combination.speedup)] : []),
    ...changes.map((change) => bar(capitalised(change.name), change, change.speedup)),
  ];
  return figure({
    id: "time",
    title: "Kernel time under each change",
    caption: "By what the SMs do. The speed-up stands at the right.",
    legend: legendOf(bars),
    draw: lyingBars(bars, { title: "Kernel time (normalised)", tick: plainTick, value: percent }),
    sheet: () => barSheet("change", bars),
  });
}

/** @type {Column<Change>[]} */
const COLUMNS = [
  {
    key: "change",
    name: "Change",
    meaning: "Links to the trial's own report.",
    value: ({ name }) => name,
    show: (change) => link(change, capitalised(change.name)),
  },
  {
    key: "set",
    name: "Settings",
    meaning: "The cheapest of those tried that is as good as the best.",
    value: settings,
  },
  {
    key: "speedup",
    name: "Speed-up",
    meaning: "In kernel time.",
    value: ({ speedup }) => speedup,
    show: ({ speedup }) => times(speedup),
  },
  {
    key: "energy_ratio",
    name: "Energy",
    meaning: "Of the kernels, against that without the change.",
    value: (change) => change.energy_ratio,
    show: (change) => times(change.energy_ratio),
  },
  {
    key: "cost",
    name: "Cost",
    meaning: "For the whole GPU: area in a 0.18 µm library where there is Verilog, and storage.",
    value: (change) => (change.kind === "hardware" ? change.cost_in_words : undefined),
  },
  {
    key: "output_matches",
    name: "Results",
    meaning: "Whether the device handed the same bytes back to the host.",
    value: (change) => (change.output_matches ? "same" : "differ"),
  },
];

/** @type {(change: Change) => HTMLElement} */
const details = (change) =>
  element(
    "div",
    "change",
    element("h3", "", `${capitalised(change.name)}: ${times(change.speedup)}`),
    element("p", "", change.reason),
    element("code", "", change.command),
  );

/** @type {(title: string, changes: Change[]) => Section} */
function section(title, changes) {
  const id = title.toLowerCase();
  const about = {
    id,
    title: "What was tried",
    caption: "Click a change for its own report.",
    noun: "changes",
  };
  const content = [
    sortableTable(about, COLUMNS, changes),
    ...changes.filter(({ helps }) => helps).map(details),
  ];
  return { title, content: changes.length > 0 ? content : [absent("There was nothing to try.")] };
}

/** @param {AdviceData} advice */
export function showAdvice(advice) {
  /** @type {(wanted: Change["kind"]) => Change[]} */
  const ofKind = (wanted) => advice.changes.filter(({ kind }) => kind === wanted);
  const sections = [
    { title: "Time", content: [timeChart(advice)] },
    section("Software", ofKind("software")),
    section("Hardware", ofKind("hardware")),
    ...(advice.combination ? [section("Together", [advice.combination])] : []),
  ];
  const lead = header(
    `Advice for ${advice.program} on ${advice.machine}`,
    advice,
    element("p", "remark", link(advice.baseline, "The report on the program as it is")),
  );
  document.body.append(topBar(sections), element("main", "", lead, ...sectionNodes(sections)));
}
