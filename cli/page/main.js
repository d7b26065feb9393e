import { showAdvice } from "./advice/page.js";
import { drawCharts } from "./charts/figure.js";
import { showComparison } from "./comparison/page.js";
import { data } from "./data.js";
import { watchTips } from "./parts/tooltip.js";
import { showRun } from "./run/page.js";
import { showSweep } from "./sweep/page.js";

if (data.kind === "run") showRun(data);
if (data.kind === "comparison") showComparison(data);
if (data.kind === "sweep") showSweep(data);
if (data.kind === "advice") showAdvice(data);

drawCharts(document.body);
addEventListener("resize", () => drawCharts(document.body));
watchTips();
