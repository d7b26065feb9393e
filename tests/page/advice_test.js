// The page of the advisor.
import assert from "node:assert/strict";

import { KERNELS, heddle, inBrowser, readText } from "./harness.js";

heddle(["advise", "-o", "out", "-s", "gpu.sm_count=2", "-s", "l1.mshr_entries=2", KERNELS, "--", "1"]);
const PAGE = "out/report.html";
const advice = JSON.parse(readText("out/advice.json"));

inBrowser({
  async "leads with the best change, and draws them all"(report) {
    await report.open(PAGE);
    assert.ok((await report.text("h1")).includes(advice.changes[0].name));
    const notes = await report.texts("#time .note");
    assert.deepEqual(
      notes.slice(-advice.changes.length),
      advice.changes.map(({ speedup }) => `${speedup.toFixed(2)}×`),
    );
    await report.assertTidy();
  },

  async "keeps software apart from hardware, with the commands"(report) {
    await report.open(PAGE);
    for (const kind of ["software", "hardware"]) {
      const changes = advice.changes.filter((change) => change.kind === kind);
      assert.equal((await report.texts(`#${kind} tbody tr`)).length, changes.length);
      assert.deepEqual(
        await report.texts(`#${kind} .change code`),
        changes.filter(({ speedup }) => speedup >= 1.02).map(({ command }) => command),
      );
    }
  },
});
