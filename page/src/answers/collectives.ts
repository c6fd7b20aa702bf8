// The answers of run, compare, synthesize and replay.
import { groups, pairs } from "d3-array";
import { barChart } from "../charts/bars";
import type { Answer, Result } from "../data";
import { add, say, write, type Block } from "../dom";
import { counted, preciseSize, rate, size, time } from "../words";
import { boundBar, headline, largest, nearnessOf, placeOf, subjectOf, timingCharts } from "./timings";

export function sayCosts(page: Block, results: Result[]): void {
  const { library } = results[0];
  const unmeasured = new Set(results.flatMap((result) => result.unmeasured || []));
  say(
    page,
    (library === "ideal"
      ? "Simulated at the links' own costs, with no library's overheads."
      : `Simulated with ${library.toUpperCase()}'s choices and costs.`) +
      [...unmeasured].map((what) => ` No measurement backs the times for ${what}.`).join(""),
  );
}

export const runSentence = (answer: Answer, result: Result): string =>
  `The ${subjectOf(result)} on ${placeOf(answer, result)} takes ${time(result.time_us)} with ${result.algorithm}` +
  `${nearnessOf(result)}.`;

export function showRun(page: Block, answer: Answer): void {
  headline(page, runSentence(answer, largest(answer.results)));
  sayCosts(page, answer.results);
  timingCharts(page, answer.results);
}

interface Comparison extends Answer {
  winners: { algorithm: string; from_bytes: number; to_bytes: number; crossing_bytes?: number }[];
  left_out: { algorithm: string; reason: string }[];
}

/** Between the sizes that were simulated, so two digits are all that is known. */
function sayCrossings(page: Block, { winners }: Comparison): void {
  const sentences = pairs(winners).flatMap(([before, { algorithm, crossing_bytes }]) =>
    crossing_bytes ? [`${algorithm} overtakes ${before.algorithm} near ${preciseSize(crossing_bytes, 2)}.`] : [],
  );
  if (sentences.length > 0) say(page, sentences.join(" "));
}

export function showComparison(page: Block, answer: Comparison): void {
  const wins = answer.winners.map(({ algorithm, from_bytes, to_bytes }, place) => {
    const sizes = from_bytes === to_bytes ? `at ${size(to_bytes)}` : `from ${size(from_bytes)} to ${size(to_bytes)}`;
    return `${algorithm}${place === 0 ? " is fastest" : ""} ${sizes}`;
  });
  const [first] = answer.results;
  headline(page, `For ${first.collective} on ${placeOf(answer, first)}, ${new Intl.ListFormat("en").format(wins)}.`);
  sayCrossings(page, answer);
  sayCosts(page, answer.results);
  timingCharts(page, answer.results);
  for (const [reason, alike] of groups(answer.left_out, (one) => one.reason)) {
    write(
      add(page, "p"),
      `Left out: ${alike.map((one) => one.algorithm).join(", ")}, as ${reason.replace(/^it /, alike.length > 1 ? "each " : "it ")}.`,
    );
  }
}

export function showSynthesis(page: Block, answer: Answer<Result & { schedule: string }>): void {
  const result = largest(answer.results);
  headline(
    page,
    `The best schedule found for the ${subjectOf(result)} on ${placeOf(answer, result)} takes ` +
      `${time(result.time_us)}${nearnessOf(result)}.`,
  );
  say(page, `It is ${result.schedule}, and has passed the verifier.`);
  sayCosts(page, answer.results);
  timingCharts(page, answer.results);
}

interface Replayed extends Result {
  /** Only a recorded job has these. */
  trace?: string;
  compute_us: number;
  exposed_communication_us: number;
  idle_us: number;
  recorded_us?: number | null;
}

const traceNames: Record<string, string> = { chakra: "Chakra", pytorch: "PyTorch", simai: "SimAI" };

export function showReplay(page: Block, answer: Answer<Replayed>): void {
  const [result] = answer.results;
  const what = result.trace
    ? `${traceNames[result.trace] ?? result.trace} trace of ${counted(result.transfers, "call")}`
    : `traffic, ${size(result.bytes)} in ${counted(result.transfers, "transfer")},`;
  headline(page, `The ${what} takes ${time(result.time_us)} on ${placeOf(answer, result)}${nearnessOf(result)}.`);
  sayCosts(page, answer.results);
  if (!result.trace) {
    const text = `${time(result.time_us)}, ${rate(result.algbw_GBps)} in all`;
    return barChart(page, "Time", [boundBar(result), { name: "replayed", values: [result.time_us], text }], time);
  }
  if (result.recorded_us) {
    say(page, `The original took ${time(result.recorded_us)}, on its own machine and with any waits for slower ranks.`);
  }
  barChart(
    page,
    "Where the time goes, as a mean over the ranks",
    [{ name: "replayed", values: [result.compute_us, result.exposed_communication_us, result.idle_us] }],
    time,
    ["compute", "exposed communication", "idle"],
  );
}
