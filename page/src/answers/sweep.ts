// The answer of run, compare or plan over several designs.
import { greatest, groups, sort } from "d3-array";
import { barChart } from "../charts/bars";
import { frontChart } from "../charts/front";
import type { Answer, PageData, Result } from "../data";
import { openTable, say, section, table, type Block, type Column } from "../dom";
import { compact, counted, number, percent, time } from "../words";
import { layoutOf, seconds, stepChart, type Step } from "./plan";
import { curveCharts, headline, simulated, subjectOf } from "./timings";

export interface Swept {
  design: number;
  label: string;
  error: string | null;
  unmeasured?: string;
  switches?: number;
  nics?: number;
  cables?: number;
  cost?: number | null;
  cost_per_token?: number | null;
  pareto?: boolean;
  cheapest?: boolean;
  meets_target?: boolean;
}

type Row = Swept & (Result | Step);

interface Sweep extends Answer<Row> {
  currency?: string;
  years?: number;
  target?: string;
}

const mostBars = 16;
const mostLines = 8;

const isStep = (row: Row): row is Swept & Step => "step_s" in row;
const isTiming = (row: Row): row is Swept & Result => !isStep(row);
export const designOf = (row: Swept) => row.label;
const topicOf = (row: Row) => (isStep(row) ? row.job : `the ${subjectOf(row)}`);
const speedOf = (row: Row) => (isStep(row) ? row.tokens_per_s : 1e6 / row.time_us);
const timeOf = (row: Row) =>
  isStep(row) ? `${seconds(row.step_s)} a step with ${layoutOf(row)}` : `${time(row.time_us)} with ${row.algorithm}`;

/** Each design's best layout or algorithm, fastest first. */
const ranked = (rows: Row[]): Row[] =>
  sort(
    groups(rows, (row) => row.design).map(([, own]) => greatest(own, speedOf)!),
    (row) => -speedOf(row),
  );

function resultOf(row: Row): string {
  if (!isStep(row)) return timeOf(row);
  const length = row.days === null ? `${seconds(row.step_s)} a step` : `${number(row.days)} days`;
  return `${length} on ${counted(row.gpus, "GPU")}`;
}

function sentenceOf(row: Row, rows: Row[], answer: Sweep): string {
  const missed = rows.every((one) => one.meets_target === false) ? `none has ${answer.target}; ` : "";
  return (
    `Of ${counted(answer.designs ?? 1, "design")} for ${topicOf(row)}, ${missed}` +
    `the ${row.cheapest ? `cheapest with ${answer.target}` : "fastest"} is ${designOf(row)}: ${resultOf(row)}` +
    `${row.cost ? `, for ${`${compact(row.cost)} ${answer.currency}`.trim()}` : ""}.`
  );
}

const whole = (value?: number | null) => value?.toLocaleString("en-US", { maximumFractionDigits: 0 }) ?? "";
const yesOrNo = (value?: boolean) => (value === undefined ? "" : value ? "yes" : "no");

/** Those in which any of the rows has something. */
function columnsOf(rows: Row[], { currency, years }: Sweep): Column<Row>[] {
  const ofStep = (cell: (step: Step) => string) => (row: Row) => (isStep(row) ? cell(row) : "");
  const columns: Column<Row>[] = [
    ["design", designOf],
    ["GPUs", ofStep((step) => whole(step.gpus))],
    ["batch", ofStep((step) => whole(step.global_batch))],
    ["layout", ofStep(layoutOf)],
    ["algorithm", (row) => (isStep(row) ? "" : row.algorithm)],
    ["time", (row) => (isStep(row) ? "" : time(row.time_us))],
    ["step", ofStep((step) => seconds(step.step_s))],
    ["tokens/s", ofStep((step) => whole(step.tokens_per_s))],
    ["MFU", ofStep((step) => percent(step.mfu))],
    ["days", ofStep((step) => (step.days === null ? "" : number(step.days)))],
    ["switches", (row) => whole(row.switches)],
    ["NICs", (row) => whole(row.nics)],
    ["cables", (row) => whole(row.cables)],
    [currency ? `cost (${currency})` : "cost", (row) => whole(row.cost)],
    [`a million tokens, over ${years} years`, (row) => (row.cost_per_token ? number(1e6 * row.cost_per_token) : "")],
    ["meets the target", (row) => yesOrNo(row.meets_target)],
  ];
  return columns.filter(([, cell]) => rows.some((row) => cell(row) !== ""));
}

/** The leader, and the fastest of the others. */
function compareDesigns(page: Block, leader: Row, rows: Row[], answer: Sweep): void {
  const shown = [leader, ...ranked(rows).filter((row) => row.design !== leader.design)].slice(0, mostBars);
  openTable(page, shown, columnsOf(shown, answer));
  for (const [what, own] of groups(shown, (row) => row.unmeasured)) {
    if (what) say(page, `No measurement backs the times for ${what}: ${own.map(designOf).join("; ")}.`);
  }
}

function drawTopic(page: Block, rows: Row[], answer: Sweep): void {
  const best = ranked(rows);
  const designs = best.flatMap((row) =>
    row.cost ? [{ name: designOf(row), cost: row.cost, speed: speedOf(row), isOnFront: row.pareto ?? false }] : [],
  );
  if (designs.length > 0) {
    frontChart(
      page,
      "Cost against speed",
      designs,
      answer.currency ?? "",
      isStep(best[0]) ? "tokens a second" : "calls a second",
    );
  }
  const shown = best.slice(0, mostBars);
  if (shown.every(isStep)) return stepChart(page, shown, designOf);
  barChart(
    page,
    `Time of ${topicOf(best[0])}`,
    shown.filter(isTiming).map((row) => ({ name: designOf(row), values: [row.time_us], text: timeOf(row) })),
    time,
  );
}

export function showSweep(page: Block, answer: Sweep, { leader }: PageData): void {
  const sound = answer.results.filter((row) => !row.error);
  const topics = groups(
    sort(sound, (row) => (isStep(row) ? 0 : -row.bytes)),
    topicOf,
  ).map(([, rows]) => rows);
  if (topics.length === 0) {
    headline(page, "No design works.");
  } else {
    headline(page, sentenceOf(leader as Row, topics[0], answer));
    compareDesigns(page, leader as Row, topics[0], answer);
    for (const note of answer.notes ?? []) say(page, note);
    const failures = answer.results.length - sound.length;
    if (failures > 0) say(page, `${counted(failures, "design")} failed; the figures below say why.`);
    if (answer.currency === undefined) say(page, "With --prices, this page also shows cost against speed.");
    drawTopic(page, topics[0], answer);
  }
  if (sound.every(isStep)) {
    for (const rows of topics.slice(1)) drawTopic(section(page, topicOf(rows[0])), rows, answer);
  } else if (topics.length > 1) {
    const best = topics.flatMap(ranked).filter(isTiming);
    const lines = groups(best, designOf)
      .slice(0, mostLines)
      .map(([name, rows]) => simulated(name, rows));
    curveCharts(section(page, "The fastest designs, at each size"), lines);
  }
  table(page, answer.results, [
    ["design", designOf],
    ["for", (row) => (row.error ? "" : topicOf(row))],
    ["result", (row) => row.error ?? timeOf(row)],
    ["cost", (row) => (row.cost ? compact(row.cost) : "")],
  ]);
}
