// What the page's modules pass to one another. The first half is what cli/report/page_data.cpp writes.

/** A key that is absent counts 0, except among figures, where it does not apply. */
type Counts = Record<string, number>;

interface Term {
  key: string;
  meaning: string;
}

interface Figure extends Term {
  name: string;
  unit: string;
}

interface Glossary {
  stall_classes: (Term & { labels: Term[] })[];
  counters: Term[];
  energy: Term[];
  resource_uses: Term[];
  figures: Figure[];
  config: (Term & { unit: string })[];
}

interface Instruction {
  text: string;
  warp_instructions: number;
  thread_instructions: number;
  stalls: Counts;
}

interface Line extends Instruction {
  file: string;
  line: number;
  counters: Counts;
  why: { stalls: string; instructions: string };
  ptx: Instruction[];
}

type View = "stalls" | "warp_stalls";

interface Metrics extends Record<View, Counts> {
  figures: Counts;
  energy: Counts;
}

/** A whole program, or one of its kernels. */
interface Scope extends Metrics {
  label: string;
  name: string;
  counters: Counts;
  lines: Line[];
  /** Shares of each resource, by its use. */
  resources?: Record<string, Counts>;
}

interface Timeline {
  start_cycle: number[];
  cycles: number[];
  stalls: Record<string, number[]>;
}

interface WarpSlots extends Record<
  "slot" | "block" | "start_cycle" | "exit_cycle" | "release_cycle",
  number[]
> {
  sm: number;
  until_cycle: number;
}

interface Launch {
  start_cycle: number;
  cycles: number;
  timeline: Timeline;
  warp_slots: WarpSlots;
}

interface Kernel extends Scope {
  registers: number;
  shared_bytes: number;
  spill_bytes: number;
  blocks_per_sm: number;
  warps_per_sm: number;
  limiter: string;
  passes: { name: string; applied: boolean; reason: string }[];
  warp_lifetimes: number[];
  longest_launch?: Launch;
}

interface Excerpt {
  file: string;
  first_line: number;
  lines: string[];
}

interface Run {
  program: string;
  command: string;
  status: string;
  exit_code: number;
  version: string;
  compiler: string;
  output_digest: string;
  config: Record<string, string>;
  total: Scope;
  /** The longest first. */
  kernels: Kernel[];
}

interface Lead {
  /** The first is the headline. */
  findings: string[];
  notes: string[];
}

interface RunData extends Lead, Run {
  kind: "run";
  diagnosis: string;
  mostly_issues: boolean;
  timeline?: Timeline;
  sources: Excerpt[];
}

/** One of several results. Its speed-up is among the figures of its total. */
interface Rival extends Run {
  label: string;
}

interface ComparisonData extends Lead {
  kind: "comparison";
  runs: Rival[];
  differing_keys: string[];
}

interface SweepPoint {
  workload: string;
  values: string[];
  status: string;
  reason: string;
  /** Of an SM's synthesised blocks, if the plan names any. */
  area_um2?: number;
  /** Absent if the point has no page. */
  folder?: string;
  /** Absent unless it ended well and has cycles. */
  total?: Metrics;
}

interface SweepData extends Lead {
  kind: "sweep";
  name: string;
  machine: string;
  axes: { key: string; values: string[] }[];
  points: SweepPoint[];
}

interface Trial {
  set: Record<string, string | number>;
  command: string;
  folder: string;
  total: Metrics;
}

interface Change extends Trial {
  name: string;
  kind: "software" | "hardware";
  speedup: number;
  energy_ratio: number;
  output_matches: boolean;
  helps: boolean;
  reason: string;
  cost_in_words: string;
}

interface AdviceData extends Lead {
  kind: "advice";
  program: string;
  machine: string;
  baseline: Trial;
  /** The fastest first. */
  changes: Change[];
  combination?: Change;
}

type PageData = (RunData | ComparisonData | SweepData | AdviceData) & { glossary: Glossary };

// Charts and tables.

type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;
type Format = (value: number) => string;

/** The text of a tooltip: its title, then paragraphs. */
type Tip = string[];

/** The names of the columns, then the rows. */
type Sheet = (string | number | undefined)[][];

interface Series extends Term {
  name: string;
  colour: string;
}

interface Segment {
  series: Series;
  value: number;
}

interface Bar {
  label: string;
  tip: Tip;
  segments: Segment[];
  /** Stands at the bar's end. */
  note: string;
  /** Makes it a part of the bar above, beginning at this value. */
  start?: number;
  /** Defined if the bar opens into parts. */
  open?: boolean;
  onClick?: () => void;
}

interface Axis {
  /** With the unit. */
  title: string;
  tick: Format;
  /** For a tooltip. */
  value: Format;
}

/** Fills an SVG group of the given width, and returns the height that it took. */
type Drawing = (canvas: SVGElement, width: number) => number;

interface Chart {
  /** Names the saved files. */
  id: string;
  title: string;
  caption: string;
  legend: Series[];
  draw: Drawing;
  sheet: () => Sheet;
  /** The room that it needs when saved, if that is more than usual. */
  savedRoom?: number;
}

interface Column<Row> {
  name: string;
  meaning: string;
  /** Its name in a CSV file. */
  key: string;
  value: (row: Row) => string | number | undefined;
  show?: (row: Row) => Child;
}

interface Section {
  title: string;
  content: Child[];
}
