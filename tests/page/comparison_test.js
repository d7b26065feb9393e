// The page and the CSV of several results, and text that must stay text in them.
import assert from "node:assert/strict";
import fs from "node:fs";

import {
  KERNELS,
  assertClose,
  grouped,
  heddle,
  inBrowser,
  parseCsv,
  percent,
  readText,
  run,
  seconds,
  stallCycles,
  sum,
} from "./harness.js";

const variant = (folder, ...settings) =>
  run(`runs/${folder}`, [
    ...["gpu.sm_count=2", ...settings].flatMap((setting) => ["-s", setting]),
    KERNELS,
    "--",
    "1",
  ]);
const results = [
  variant("few", "l1.mshr_entries=4"),
  variant("many", "l1.mshr_entries=128"),
  variant("slow", "l1.mshr_entries=4", "gpu.clock_mhz=350"),
];
const [few, many] = results;
const FOLDERS = ["runs/few", "runs/many", "runs/slow"];
heddle(["report", ...FOLDERS, "-o", "all.html"]);

const stallSeconds = (result, name) =>
  (seconds(result) * stallCycles(result.total.stalls, name)) / result.total.sm_cycles;

const NAME = `=1+1,"</script><!--<script><img src=x onerror=alert(1)>'$(id)`;
const FILE = `@<b>"a,'$(id)&amp;.cu`;
const TEXT = `=cmd|"</script><script>alert(1)</script>" <!-- $(id) & `;
const FOLDER = `+<i>"x";$(id)`;

inBrowser({
  async "has each line's warp efficiency in each result"(report) {
    await report.open("all.html");
    const line = few.kernels
      .flatMap(({ lines }) => lines)
      .reduce((a, b) => (b.warp_instructions > a.warp_instructions ? b : a));
    const row = await report.text("#figure-line-efficiency tbody tr");
    assert.ok(row.includes(`kernels.cu:${line.line}`), row);
    assert.ok(
      row.includes(
        percent(line.thread_instructions / line.warp_instructions / 32) + grouped(line.warp_instructions),
      ),
      row,
    );
  },

  async "says which wins, by how much, and why"(report) {
    await report.open("all.html");
    assert.equal(
      await report.text("h1"),
      `The fastest is many, at ${(seconds(few) / seconds(many)).toFixed(2)}× the speed of few.`,
    );
    assert.match(await report.text(".remark"), /^The largest gain: the SMs wait for a miss register/);
    assert.deepEqual(await report.texts("#figure-differences tbody th"), [
      "gpu.clock_mhz",
      "l1.mshr_entries",
    ]);
    assert.deepEqual(
      await report.texts('#figure-figures tr:has(.term:text-is("Cycles")) td'),
      results.map(({ total }) => grouped(total.cycles)),
    );
    await report.assertTidy();

    for (const [pair, headline] of [
      [["runs/many", "runs/few"], `few takes ${(seconds(few) / seconds(many)).toFixed(2)}× as long as many.`],
      [["runs/few", "runs/few"], "few is as fast as few, to within 0.5%."],
    ]) {
      heddle(["report", ...pair, "-o", "pair.html"]);
      await report.open("pair.html");
      assert.equal(await report.text("h1"), headline);
    }
  },

  async "warns of results that did other work"(report) {
    run("runs/other", ["saxpy", "--", "256"]);
    heddle(["report", "runs/few", "runs/many", "runs/other", "-o", "other.html"]);
    await report.open("other.html");
    assert.deepEqual(await report.texts("header .note"), [
      "other has another command and other output than few, so their work may differ.",
    ]);
  },

  async "normalises time, sub-classes and energy to the first"(report) {
    await report.open("all.html");
    const notes = (figure) => results.map((result) => `${(figure(result) / figure(few)).toFixed(2)}×`);
    assert.deepEqual(await report.texts("#figure-stalls .note"), notes(seconds));
    assert.deepEqual(
      await report.texts("#figure-memory_data .note"),
      notes((result) => stallSeconds(result, "memory_data")),
    );
    assert.deepEqual(
      await report.texts("#figure-energy .note"),
      notes(({ total }) => total.energy_joules),
    );
    const heights = await report.size('#figure-stalls [data-series="memory_structural"]', "height");
    assertClose(
      heights[2] / heights[0],
      stallSeconds(results[2], "memory_structural") / stallSeconds(few, "memory_structural"),
    );

    await report.choose("Kernel", "conflict");
    await report.press("Warp view");
    const { warp_stalls } = few.kernels[1];
    assertClose(
      (await report.csv("stalls"))[0].synchronization,
      warp_stalls.synchronization / sum(Object.values(warp_stalls)),
    );
  },

  async "finds the line that moved most"(report) {
    await report.open("all.html");
    await report.choose("Compare with", "slow");
    await report.choose("Compare with", "many");
    const [moved] = await report.csv("moved-lines");
    assert.match(moved.text, /sum \+= table/);
    const [before, after] = [few, many].map(({ kernels }) =>
      stallCycles(kernels[0].lines.find(({ line }) => line === +moved.line).stalls, "memory_structural"),
    );
    assertClose(moved["change.memory_structural"], (after - before) / few.total.sm_cycles);
  },

  async "writes the same figures as CSV"() {
    heddle(["report", ...FOLDERS, "-o", "all.csv"]);
    const rows = parseCsv(readText("all.csv"));
    assert.deepEqual(
      rows.slice(4, 8).map(({ kernel }) => kernel),
      ["", ...many.kernels.map(({ name }) => name)],
    );
    assert.deepEqual(
      [rows[4].result, rows[4].scope, rows[4]["l1.mshr_entries"]],
      ["runs/many", "total", "128"],
    );
    assertClose(rows[4].speedup, seconds(few) / seconds(many));
    assert.equal(+rows[4].energy_joules, many.total.energy_joules);
    assert.equal(+rows[5]["stalls.memory_data.l2"], many.kernels[0].stalls["memory_data.l2"]);
  },

  async "stays tidy with eight results, some without cycles, and 200 long names"(report) {
    const kernels = Array.from({ length: 200 }, (_, index) => [
      "kernel",
      `void cub::detail::Reduce<${"cub::Policy<float, int>, ".repeat(12)}${index}>(int*)`,
      "k.cu",
      "launch",
      "1",
    ]);
    const folders = Array.from(
      { length: 8 },
      (_, index) => `${index}-a-result-with-a-rather-long-name-that-goes-on`,
    );
    folders.forEach((folder, index) =>
      run(folder, [
        ...(index === 3 ? ["--functional"] : []),
        process.env.HEDDLE_STAND_IN,
        "--",
        ...kernels.slice(0, index ? 9 : 200).flat(),
      ]),
    );
    heddle(["report", ...folders, "-o", "eight.html"]);
    await report.open("eight.html");
    assert.deepEqual(await report.texts("header .note"), [`${folders[3]} has no cycles.`]);
    await report.assertTidy();
    await report.open(`${folders[0]}/report.html`);
    await report.assertTidy();
    await report.press("Show all 200 kernels");
    assert.equal(await report.page.locator("#figure-stalls [aria-expanded]").count(), 201);
  },

  async "keeps markup, quotes and formulas as text"(report) {
    fs.writeFileSync(FILE, Buffer.concat([Buffer.from(`\n${TEXT}`), Buffer.from([0xff, 0x01])]));
    const shown = `${TEXT}\ufffd\ufffd`;
    run(FOLDER, [process.env.HEDDLE_STAND_IN, "--", "kernel", NAME, FILE, "launch", "1"]);
    await report.open(`${FOLDER}/report.html`);
    assert.ok((await report.text("h1")).includes(FILE));
    assert.equal(await report.text("#figure-ptx h3"), FILE);
    assert.equal(await report.text(".row[data-line] code"), shown);
    assert.equal(await report.tip("#figure-kernels .name"), NAME);
    assert.ok((await report.svgTexts("lines")).some((text) => text.startsWith(FILE)));
    const [line] = await report.csv("lines");
    assert.deepEqual([line.file, line.text], [`'${FILE}`, `'${TEXT}\ufffd\x01`]);
    assert.equal((await report.csv("stalls"))[0].kernel, `'${NAME}`);

    for (const file of ["hostile.html", "hostile.csv"]) heddle(["report", FOLDER, "runs/few", "-o", file]);
    const [, kernel] = parseCsv(readText("hostile.csv"));
    assert.deepEqual([kernel.result, kernel.kernel], [`'${FOLDER}`, `'${NAME}`]);
    await report.open("hostile.html");
    assert.ok((await report.text("h1")).includes(FOLDER));
    assert.equal(await report.page.locator("main :is(img, script, b, i)").count(), 0);
    await report.assertTidy();
  },
});
