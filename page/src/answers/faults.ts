// The answer of faults.
import { groups, sum } from "d3-array";
import { barChart } from "../charts/bars";
import type { Answer, PageData, Result } from "../data";
import { say, table, type Block } from "../dom";
import { counted, deviceName, percent, time } from "../words";
import { sayCosts } from "./collectives";
import { headline, largest, placeOf, subjectOf } from "./timings";

interface Failure {
  failed: { device: string } | { from: string; to: string };
  kind: string;
}

interface Survived extends Result, Failure {
  slowdown: number;
  rerouted_us: number | null;
}

interface Ranking extends Answer<Survived> {
  healthy: Result[];
  stranding: Failure[];
}

const leastSlowdown = 1.001;
const mostBars = 14;

const nameOf = ({ failed }: Failure) =>
  "device" in failed ? failed.device : `${deviceName(failed.from)} – ${deviceName(failed.to)}`;
const andAlike = (alike: Failure[]) =>
  nameOf(alike[0]) + (alike.length > 1 ? ` and ${(alike.length - 1).toLocaleString("en-US")} like it` : "");

export function showFailures(page: Block, answer: Ranking, { counts }: PageData): void {
  const healthy = largest(answer.healthy);
  const survived = answer.results.filter((result) => result.bytes === healthy.bytes);
  const harmful = survived.filter((result) => result.slowdown >= leastSlowdown);
  const subject = `the ${subjectOf(healthy)} on ${placeOf(answer, healthy)}`;
  const stops = counted(counts.stranding, "single failure");
  const rest =
    harmful.length === 0
      ? "slows it"
      : `is the loss of ${nameOf(harmful[0])}, which makes it take ${percent(harmful[0].slowdown - 1)} longer`;
  if (counts.stranding > 0) {
    headline(
      page,
      `${stops} would stop ${subject}; ${harmful.length > 0 ? "the worst of the rest" : "no other"} ${rest}.`,
    );
    const kinds = groups(answer.stranding, (failure) => failure.kind).map(
      ([kind, [first]]) => `a ${kind}, such as ${nameOf(first)}`,
    );
    say(page, `It is stopped by losing ${kinds.join("; or ")}.`);
  } else {
    headline(page, `For ${subject}, ${harmful.length > 0 ? "the worst" : "no"} single failure ${rest}.`);
  }
  sayCosts(page, [healthy]);

  const rows = groups(harmful, (one) => `${one.kind} ${one.algorithm} ${one.slowdown.toFixed(2)}`).slice(0, mostBars);
  barChart(
    page,
    "Time after one failure, with the algorithm chosen again",
    [
      {
        name: "no failure",
        values: [healthy.time_us],
        text: `${time(healthy.time_us)}, ${healthy.algorithm}`,
        isYardstick: true,
      },
      ...rows.map(([, alike]) => {
        const [{ time_us, slowdown, algorithm }] = alike;
        return {
          name: andAlike(alike),
          values: [time_us],
          text: `${time(time_us)}, +${percent(slowdown - 1)}${algorithm === healthy.algorithm ? "" : `, ${algorithm}`}`,
        };
      }),
    ],
    time,
  );
  const milder = harmful.length - sum(rows, ([, alike]) => alike.length);
  if (milder > 0) say(page, `There is no room for ${counted(milder, "milder failure")}.`);
  const harmless = survived.length - harmful.length;
  if (harmless > 0) say(page, `Not drawn: ${counted(harmless, "failure")} that would cost under 0.1%.`);
  table(page, survived, [
    ["failure", nameOf],
    ["time", (one) => time(one.time_us)],
    ["algorithm", (one) => one.algorithm],
    ["only rerouted", (one) => (one.rerouted_us === null ? "stops" : time(one.rerouted_us))],
  ]);
}
