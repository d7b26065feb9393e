// The page of a sweep.
import assert from "node:assert/strict";
import fs from "node:fs";

import { KERNELS, assertClose, grouped, heddle, inBrowser, parseCsv, readText } from "./harness.js";

const AXES = ["l1.mshr_entries", "sm.scheduler", "gpu.clock_mhz"];
const workload = (...args) =>
  `[[workload]]\ntarget = ${JSON.stringify(KERNELS)}\nargs = ${JSON.stringify(args)}\n`;
fs.writeFileSync(
  "plan.toml",
  `machine = "gtx480"\n[set]\n"gpu.sm_count" = 2\n` +
    `[axes]\n"l1.mshr_entries" = [8, 4, 64]\n"sm.scheduler" = ["gto", "lrr"]\n"gpu.clock_mhz" = [700, 1400]\n` +
    workload("1") +
    workload("40") +
    workload("1", "fail", "</script>=$(id)"),
);
heddle(["sweep", "plan.toml", "-o", "out"], 3);
const PAGE = "out/report.html";

const rows = parseCsv(readText("out/results.csv"));
const [first, second, failing] = new Set(rows.map((row) => row.workload));
const rowOf = (name, ...values) =>
  rows.find((row) => row.workload === name && AXES.every((key, index) => row[key] === `${values[index]}`));
const time = (row) => row.cycles / (row["gpu.clock_mhz"] * 1e6);
const speedup = (name, ...values) => time(rowOf(name, 8, "gto", 700)) / time(rowOf(name, ...values));
const meanSpeedup = (...values) => Math.sqrt(speedup(first, ...values) * speedup(second, ...values));

inBrowser({
  async "takes the machine as an axis"(report) {
    fs.writeFileSync("machines.toml", `[axes]\nmachine = ["gtx480", "kepler"]\n${workload("1")}`);
    heddle(["sweep", "machines.toml", "-o", "machines"]);
    await report.open("machines/report.html");
    assert.deepEqual(await report.texts("#axes h3"), ["machine"]);
  },

  async "names the fastest design, and counts the failures"(report) {
    await report.open(PAGE);
    const best = Math.max(...rows.map((row) => meanSpeedup(...AXES.map((key) => row[key]))));
    assert.match(
      await report.text("h1"),
      new RegExp(`^The fastest is l1.mshr_entries=64 with .* at ${best.toFixed(2)}× .* over 2 workloads`),
    );
    assert.match(await report.text("header .note"), /^12 of 36 points/);
  },

  async "has a chart for each axis, with the others held"(report) {
    await report.open(PAGE);
    assert.deepEqual(await report.texts("#axes h3"), AXES);
    await report.choose("sm.scheduler", "lrr");
    assert.match(await report.text("#axes figcaption p"), /Held: sm.scheduler=lrr, gpu.clock_mhz=700/);
    assert.deepEqual(
      await report.texts("#axes figure:first-child .note"),
      [4, 8, 64].map((entries) => `${meanSpeedup(entries, "lrr", 700).toFixed(2)}×`),
    );
    assertClose((await report.csv("gpu.clock_mhz"))[1][second], speedup(second, 8, "lrr", 1400));
    await report.assertTidy();

    await report.press("Energy");
    await report.choose("Workload", first);
    const energy = (entries) => rowOf(first, entries, "lrr", 700).energy_joules;
    assert.equal(
      (await report.texts("#axes figure:first-child .note"))[2],
      `${(energy(64) / energy(8)).toFixed(2)}×`,
    );
    for (const metric of ["Stalls", "Occupancy", "L2 hits"]) {
      await report.press(metric);
      await report.assertTidy();
    }
  },

  async "marks exactly the designs that nothing beats"(report) {
    await report.open(PAGE);
    await report.choose("Workload", second);
    const own = rows.filter((row) => row.workload === second);
    const beats = (a, b) =>
      time(a) <= time(b) &&
      +a.energy_joules <= +b.energy_joules &&
      (time(a) < time(b) || +a.energy_joules < +b.energy_joules);
    const dots = await report.csv("pareto");
    assert.deepEqual(
      dots.map((dot) => dot.on_front),
      own.map((row) => `${!own.some((other) => beats(other, row))}`),
    );
    dots.forEach((dot, index) => assertClose(dot.time_seconds, time(own[index])));
    assert.ok((await report.svgTexts("pareto")).includes("Kernel time (seconds)"));
  },

  async "sorts its table, keeps failures last, and links to a point's page"(report) {
    await report.open(PAGE);
    await report.press("Show all 36 points");
    await report.press("Cycles");
    await report.page.keyboard.press("Enter");
    const cycles = rows
      .filter(({ status }) => status === "ok")
      .map((row) => +row.cycles)
      .sort((a, b) => b - a);
    assert.deepEqual(await report.texts("#figure-points td:nth-child(7)"), [
      ...cycles.map(grouped),
      ...Array(12).fill("–"),
    ]);
    assert.equal(await report.text("#figure-points tr:last-child .name"), failing);
    assert.equal(
      await report.tip("#figure-points td:last-child .name"),
      rowOf(failing, 8, "gto", 700).reason,
    );
    await report.page.locator("#figure-points a").first().click();
    assert.equal(await report.text(".tiles dd"), grouped(cycles[0]));
  },

  async "names sizes and designs, averages hit rates, and starts from a design that ran"(report) {
    const axes = "sm.max_block_threads = [64, 1024]\nl1.bytes = [16384, 0, 1572864]";
    fs.writeFileSync(
      "sizes.toml",
      `[axes]\n${axes}\n${workload("1")}[[workload]]\ntarget = "saxpy"\nargs = ["256"]\n`,
    );
    heddle(["sweep", "sizes.toml", "-o", "sizes"], 3);
    await report.open("sizes/report.html");
    assert.match(await report.text("header"), /measured against sm.max_block_threads=1024, l1.bytes=16384/);
    assert.doesNotMatch(await report.text("header"), /sm.max_block_threads=64/);
    const labels = await report.svgTexts("l1.bytes");
    for (const size of ["0 B", "16 KiB", "1.5 MiB"]) assert.ok(labels.includes(size), size);
    const texts = await report.svgTexts("pareto");
    for (const text of ["Baseline", "1024, 16 KiB", "Labels: sm.max_block_threads, l1.bytes"])
      assert.ok(texts.includes(text), text);

    await report.press("L1 hits");
    const { "l1.bytes": bytes, Mean: mean, saxpy, ...rest } = (await report.csv("l1.bytes"))[2];
    const [other] = Object.values(rest);
    assert.deepEqual([bytes, saxpy, other > 0], ["1572864", "0", true]);
    assertClose(mean, other / 2);
    await report.assertTidy();
  },

  async "copes with a failed baseline, a long axis, many workloads, no axis, and no good point"(report) {
    const standIn = (...steps) =>
      `[[workload]]\ntarget = ${JSON.stringify(process.env.HEDDLE_STAND_IN)}\nargs = ${JSON.stringify(["kernel", "k", "k.cu", ...steps])}\n`;
    const clocks = Array.from({ length: 40 }, (_, index) => 500 + 25 * index);
    for (const [name, plan, status, lead] of [
      [
        "baseline",
        `[axes]\nsm.max_block_threads = [64, 512, 1024]\n${workload("1")}`,
        3,
        /measured against sm.max_block_threads=512/,
      ],
      [
        "long",
        `[axes]\ngpu.clock_mhz = [${clocks}]\n${standIn("launch", "1")}`,
        0,
        /gpu.clock_mhz=1475, at 2.95×/,
      ],
      [
        "crowd",
        `[axes]\nsm.scheduler = ["gto", "lrr"]\n${clocks
          .slice(0, 9)
          .map((count) => standIn("launch", `${count / 25}`))
          .join("")}`,
        0,
        /as fast as the baseline.* 9 workloads/,
      ],
      ["plain", standIn("launch", "1"), 0, /no winner/],
      ["broken", `[axes]\nl1.ways = [4, 8]\n${standIn("exit", "1")}`, 3, /no winner.*2 of 2 points/],
    ]) {
      fs.writeFileSync(`${name}.toml`, plan);
      heddle(["sweep", `${name}.toml`, "-o", name], status);
      await report.open(`${name}/report.html`);
      assert.match(await report.text("header"), lead);
      await report.assertTidy();
    }
  },
});
