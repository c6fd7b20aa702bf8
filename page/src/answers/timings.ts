// What the pages of collectives share: time and bandwidth against size.
import { greatest, groups, least, sort } from "d3-array";
import { barChart, type Bar } from "../charts/bars";
import { lineChart, type Point, type Series } from "../charts/lines";
import type { Answer, Result } from "../data";
import { add, table, type Block } from "../dom";
import { counted, number, percent, rate, size, time } from "../words";

export const largest = <Row extends Result>(results: Row[]): Row => greatest(results, (result) => result.bytes)!;

export const subjectOf = (result: Result): string =>
  result.bytes > 0 ? `${result.collective} of ${size(result.bytes)}` : result.collective;

export const placeOf = (answer: Answer<unknown>, result: Result): string =>
  `${counted(result.ranks, "rank")} of ${answer.topology.name}`;

export function nearnessOf({ time_us, bound_us }: Result): string {
  if (bound_us <= 0) return "";
  const factor = time_us / bound_us;
  if (factor < 1 + 1e-6) return ", which is the lower bound";
  return factor < 2 ? `, ${percent(factor - 1)} above the lower bound` : `, ${number(factor, 3)} times the lower bound`;
}

export const headline = (page: Block, text: string): Block => add(page, "h1").text(text);

/** The same call, had it taken `us`. */
const rateAt = (result: Result, us: number): number => (result.busbw_GBps * result.time_us) / us;

/** At each size, the result with the lowest bound: one that works in the switches may have a lower one. */
const lowestBounds = <Row extends Result>(results: Row[]): Row[] =>
  groups(results, (result) => result.bytes).map(([, alike]) => least(alike, (result) => result.bound_us)!);

export interface Curve<Row> {
  name: string;
  style: Series["style"];
  rows: Row[];
  us: (row: Row) => number;
  otherUs?: (row: Row) => number;
}

export const simulated = <Row extends Result>(name: string, rows: Row[]): Curve<Row> => ({
  name,
  style: "line",
  rows,
  us: (row) => row.time_us,
});

export function curveCharts<Row extends Result>(page: Block, given: Curve<Row>[]): void {
  const bounds = lowestBounds(given.flatMap((curve) => curve.rows));
  const curves: Curve<Row>[] = [...given, { name: "bound", style: "bound", rows: bounds, us: (row) => row.bound_us }];
  const series = (valueOf: (row: Row, us: number) => number) =>
    curves.map(({ name, style, rows, us, otherUs }) => ({
      name,
      style,
      points: rows.map((row): Point => ({
        bytes: row.bytes,
        value: valueOf(row, us(row)),
        other: otherUs && valueOf(row, otherUs(row)),
        note: style === "line" && row.protocol ? `protocol ${row.protocol}` : undefined,
      })),
    }));
  const pair = add(page, "div", "pair");
  lineChart(pair, "Bus bandwidth (GB/s)", series(rateAt), (value) => number(value));
  lineChart(
    pair,
    "Time",
    series((_, us) => us),
    time,
  );
}

export const boundBar = (result: Result): Bar => ({
  name: "lower bound",
  values: [result.bound_us],
  isYardstick: true,
});

/** One line an algorithm or, if there is only one size, one bar. */
export function timingCharts(page: Block, results: Result[]): void {
  const [bound, ...otherSizes] = lowestBounds(results);
  if (otherSizes.length > 0) {
    const fastestFirst = sort(
      results,
      (result) => -result.bytes,
      (result) => result.time_us,
    );
    curveCharts(
      page,
      groups(fastestFirst, (result) => result.algorithm).map(([name, rows]) => simulated(name, rows)),
    );
  } else {
    const bars = sort(results, (result) => result.time_us).map(({ algorithm, time_us, busbw_GBps }) => ({
      name: algorithm,
      values: [time_us],
      text: time(time_us) + (busbw_GBps > 0 ? `, ${rate(busbw_GBps)}` : ""),
    }));
    barChart(page, "Time and bus bandwidth", [boundBar(bound), ...bars], time);
  }
  table(page, results, [
    ["algorithm", (result) => `${result.algorithm} ${result.protocol ?? ""}`],
    ["size", (result) => size(result.bytes)],
    ["time", (result) => time(result.time_us)],
    ["bound", (result) => time(result.bound_us)],
    ["algbw", (result) => rate(result.algbw_GBps)],
    ["busbw", (result) => rate(result.busbw_GBps)],
  ]);
}
