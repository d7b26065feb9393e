// Numbers and names, as the page spells them.
import { format } from "d3-format";

export const ABSENT = "–";

export const grouped = format(",.0f");

/** @type {(part: number, whole: number) => number} */
export const ratio = (part, whole) => (whole > 0 ? part / whole : 0);

/** @type {Format} */
export const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : format(".1%")(share));
export const percentTick = format("~%");
export const signedPercent = format("+.1%");
export const plainTick = format(",~r");
export const compact = format("~s");

/** @type {Format} */
export const times = (factor) => `${factor.toFixed(2)}×`;

/** @type {(value: number, unit: string, specifier?: string) => string} */
export const prefixed = (value, unit, specifier = ".3s") =>
  format(value === 0 ? "d" : specifier)(value).replace(/[^\d.]?$/, (prefix) => ` ${prefix}${unit}`);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A value of one of the command's figures, by its unit. A count goes bare, since its name is its unit.
 * @type {(value: number | undefined, unit: string) => string} */
export function quantity(value, unit) {
  if (value === undefined) return ABSENT;
  if (unit === "count") return grouped(value);
  if (unit === "share") return percent(value);
  if (unit === "factor") return times(value);
  if (["s", "J", "W", "B"].includes(unit)) return prefixed(value, unit);
  return `${format(value < 1000 ? ".3r" : ",.0f")(value)} ${unit}`;
}

/** @type {(text: string) => string} */
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** "memory_data.l1_coalescing" is "L1 coalescing".
 * @type {(key: string) => string} */
export function inWords(key) {
  const words = key.slice(key.indexOf(".") + 1).replaceAll("_", " ");
  const text = words.replace(/\b(l1|l2|mshr|lsu|dma|dram|sm|alu|sfu|fp64)\b/g, (word) => word.toUpperCase());
  return capitalised(text);
}

/** A config key's value, which may be empty text.
 * @type {(value: string) => string} */
export const spelled = (value) => value || '""';

/** @type {(value: string) => boolean} */
export const isNumber = (value) => value !== "" && Number.isFinite(Number(value));

/** In the largest unit of which it is a whole number or a half.
 * @type {Format} */
export function binarySize(bytes) {
  const power = [3, 2, 1].find((one) => bytes >= 1024 ** one && (2 * bytes) % 1024 ** one === 0) ?? 0;
  return `${bytes / 1024 ** power} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/** @type {(path: string) => string} */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @type {(line: Line) => string} */
export const place = ({ file, line }) => (line === 0 ? "No known line" : `${baseName(file)}:${line}`);

const LONG_NAME = 40;

/** A long name loses its namespaces, which would crowd out what tells kernels apart.
 * @type {(scope: Scope) => string} */
export const shortName = ({ label }) =>
  label.length > LONG_NAME ? label.replace(/(\b\w+|\(anonymous namespace\))::/g, "") : label;

/** Without what could reorder the text around it, or spoil a saved SVG.
 * @type {(text: string) => string} */
export const printable = (text) =>
  text.replace(/(?![\t\n])[\p{Cc}\p{Bidi_Control}\p{Noncharacter_Code_Point}]/gu, "\ufffd");
