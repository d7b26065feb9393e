// The data that the command put into the page, and the definitions among it.

/** @type {PageData} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

export const { glossary } = data;

/**
 * @template {Term} T
 * @param {T[]} terms
 * @returns {(key: string) => T}
 */
function finder(terms) {
  const byKey = new Map(terms.map((term) => [term.key, term]));
  return (key) => {
    const term = byKey.get(key);
    if (!term) throw new Error(`${key} is not defined`);
    return term;
  };
}

export const figureOf = finder(glossary.figures);
export const counterOf = finder(glossary.counters);
/** A sweep's axis may be the machine itself. */
export const settingOf = finder([
  ...glossary.config,
  { key: "machine", meaning: "The bundled machine, or the file, that the other keys change.", unit: "" },
]);

/** @type {(metrics: Metrics) => boolean} */
export const isTimed = (metrics) => "cycles" in metrics.figures;
