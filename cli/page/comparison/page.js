// The page of several results.
import { greatest } from "d3-array";

import { glossary, isTimed, settingOf } from "../data.js";
import { quantity, shortName } from "../format.js";
import { live, menu, toggle, toolbar } from "../parts/controls.js";
import { element } from "../parts/dom.js";
import { saveButtons } from "../parts/download.js";
import { absent, card, header, pair, sectionNodes, topBar } from "../parts/layout.js";
import { setting, termTable } from "../parts/table.js";
import { RUN_FACTS } from "../run/setup.js";
import { VIEWS, energyComponents, segmentsOf, stallClasses } from "../series.js";
import { breakdown, stallSeconds } from "./breakdown.js";
import { lineEfficiency } from "./efficiency.js";
import { identified } from "./identity.js";
import { movedLines } from "./lines.js";

/** A result's total, or one of its kernels if it has that one.
 * @typedef {{ label: string, metrics: Scope | undefined }} Entry */

const categories = "Result";

/** @type {(entries: Entry[]) => Child} */
const stalls = (entries) =>
  live({ view: /** @type {View} */ ("stalls") }, ({ view }, change) => {
    const caption = `Each bar is a result's time, divided as its ${VIEWS[view].unit} are.`;
    const whole = { id: "stalls", title: "Execution time", caption, quantity: "Time", categories };
    const opened = stallClasses
      .filter(({ parts }) => parts.length > 0)
      .reverse()
      .map(({ key, name, meaning, parts }) =>
        breakdown(
          { id: key, title: `${name} stalls`, caption: meaning, quantity: `${name} stalls`, categories },
          entries,
          stallSeconds(parts, view),
        ),
      );
    const views = /** @type {[View, string][]} */ (
      Object.entries(VIEWS).map(([key, { name }]) => [key, name])
    );
    return [
      toolbar(toggle("View", views, view, (chosen) => change({ view: chosen }))),
      breakdown(whole, entries, stallSeconds(stallClasses, view)) ||
        absent("No result has cycles to compare."),
      pair(...opened),
    ];
  });

/** @type {(entries: Entry[]) => Child} */
function lines(entries) {
  const [first, ...others] = entries.flatMap(({ label, metrics }) =>
    metrics && isTimed(metrics) ? [{ label, metrics }] : [],
  );
  if (others.length === 0) return absent("This needs two results with cycles.");
  const furthest = greatest(others, ({ metrics }) =>
    Math.abs(metrics.figures.time_seconds - first.metrics.figures.time_seconds),
  );
  return live({ other: furthest ?? others[0] }, ({ other }, change) => [
    others.length > 1 &&
      toolbar(
        menu(
          "Compare with",
          others.map((one) => [one, one.label]),
          other,
          (one) => change({ other: one }),
        ),
      ),
    movedLines(first, other),
  ]);
}

/** @type {(entries: Entry[]) => Child} */
function energy(entries) {
  const about = {
    id: "energy",
    title: "Energy by component",
    caption: "An estimate, from counted events and static power.",
    quantity: "Energy",
    categories,
  };
  const chart = breakdown(about, entries, (metrics) =>
    metrics.figures.energy_joules ? segmentsOf(energyComponents, metrics.energy, 1) : [],
  );
  return chart || absent("No result has energy.");
}

/** @type {(entries: Entry[]) => Child} */
function figures(entries) {
  const labels = entries.map(({ label }) => label);
  const rows = glossary.figures
    .map((figure) => ({ ...figure, numbers: entries.map(({ metrics }) => metrics?.figures[figure.key]) }))
    .filter(({ numbers }) => numbers.some((value) => value !== undefined))
    .map((row) => ({ ...row, values: row.numbers.map((value) => quantity(value, row.unit)) }));
  const sheet = () => [["figure", ...labels], ...rows.map(({ key, numbers }) => [key, ...numbers])];
  return card(
    { id: "figures", title: "Side by side", caption: "" },
    saveButtons("figures", sheet),
    termTable(["", ...labels], rows),
  );
}

/** @type {(comparison: ComparisonData) => Child} */
function differences({ runs, differing_keys }) {
  const keys = differing_keys.map((key) => ({
    name: key,
    meaning: settingOf(key).meaning,
    values: runs.map(({ config }) => setting(key, config[key])),
  }));
  const facts = RUN_FACTS.map((fact) => ({ ...fact, values: runs.map(fact.value) })).filter(
    ({ values }) => new Set(values).size > 1,
  );
  const rows = [...keys, ...facts];
  if (rows.length === 0) return absent("The results have the same program, config and output.");
  const heads = ["", ...runs.map(({ label }) => label)];
  const about = {
    id: "differences",
    title: "What differs",
    caption: keys.length > 0 ? "All other config keys are the same." : "The configs are the same.",
  };
  return card(
    about,
    saveButtons(about.id, () => [heads, ...rows.map(({ name, values }) => [name, ...values])]),
    termTable(heads, rows, true),
  );
}

/** @param {ComparisonData} comparison */
export function showComparison(comparison) {
  const { runs } = comparison;
  const programs = [...new Set(runs.map(({ program }) => program))];
  const lead = header(`${runs.length} results of ${programs.join(", ")}`, comparison);
  const known = runs.map((run) => identified(run.kernels, ({ name }) => name));
  const kernels = new Map(known.flatMap((own) => [...own].map(([key, kernel]) => [key, shortName(kernel)])));
  const page = live({ identity: "" }, ({ identity }, change) => {
    const entries = runs.map(({ label, total, config }, index) => ({
      label,
      warpWidth: Number(config["sm.warp_width"]),
      metrics: identity ? known[index].get(identity) : total,
    }));
    const sections = [
      { title: "Setup", content: [differences(comparison)] },
      { title: "Stalls", content: [stalls(entries)] },
      { title: "Lines", content: [lines(entries), lineEfficiency(entries)] },
      { title: "Energy", content: [energy(entries)] },
      { title: "Figures", content: [figures(entries)] },
    ];
    const choice =
      kernels.size > 1 &&
      menu("Kernel", [["", runs[0].total.label], ...kernels], identity, (chosen) =>
        change({ identity: chosen }),
      );
    return [topBar(sections, choice), element("main", "", lead, ...sectionNodes(sections))];
  });
  document.body.append(page);
}
