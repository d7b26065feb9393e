// What all kinds of page share: the bar at the top, the lead, tiles of figures, and sections.
import { figureOf } from "../data.js";
import { printable, quantity } from "../format.js";
import { element } from "./dom.js";
import { term } from "./tooltip.js";

/** @type {(title: string) => string} */
const anchor = (title) => title.toLowerCase().replaceAll(" ", "-");

/** @type {(sections: Section[]) => HTMLElement[]} */
export const sectionNodes = (sections) =>
  sections.map(({ title, content }) =>
    element("section", { id: anchor(title) }, element("h2", "", title), ...content),
  );

/** Stays in view, with links to the sections and perhaps a control for all of them.
 * @type {(sections: Section[], control?: Child) => HTMLElement} */
export const topBar = (sections, control) =>
  element(
    "nav",
    "",
    element("span", "brand", "heddle"),
    element(
      "div",
      "links",
      ...sections.map(({ title }) => element("a", { href: `#${anchor(title)}` }, title)),
    ),
    control,
  );

/** @type {(subject: string, lead: Lead, ...rest: Child[]) => HTMLElement} */
export function header(subject, { findings: [headline, ...remarks], notes }, ...rest) {
  document.title = printable(`${subject} · heddle`);
  return element(
    "header",
    "",
    element("p", "subject", subject),
    element("h1", "", headline),
    remarks.length > 0 && element("p", "remark", remarks.join(" ")),
    ...notes.map((note) => element("p", "note", note)),
    ...rest,
  );
}

/** @type {(name: string, meaning: string, value: string) => HTMLElement} */
export const tile = (name, meaning, value) =>
  element("div", "", element("dt", "", term(name, meaning)), element("dd", "", value));

/** Those of the figures that apply.
 * @type {(metrics: Metrics, keys: string[]) => HTMLElement} */
export function figureTiles({ figures }, keys) {
  const shown = keys.filter((key) => key in figures).map(figureOf);
  return element(
    "dl",
    "tiles",
    ...shown.map(({ key, name, meaning, unit }) => tile(name, meaning, quantity(figures[key], unit))),
  );
}

/** Side by side where there is room.
 * @type {(...children: Child[]) => HTMLElement} */
export const pair = (...children) => element("div", "pair", ...children);

/** Stands in for a part that the result has no data for.
 * @type {(reason: string) => HTMLElement} */
export const absent = (reason) => element("p", "absent", reason);

/** @type {(summary: string, content: Child) => HTMLElement} */
export const folded = (summary, content) => element("details", "", element("summary", "", summary), content);

/** A chart or a table, under its title.
 * @type {(about: { id: string, title: string, caption: string }, buttons: Child, ...content: Child[]) => HTMLElement} */
export const card = ({ id, title, caption }, buttons, ...content) =>
  element(
    "figure",
    { id: `figure-${id}` },
    element("figcaption", "", element("h3", "", title), buttons, element("p", "", caption)),
    ...content,
  );
