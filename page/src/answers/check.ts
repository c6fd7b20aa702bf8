// The answer of check.
import { groups } from "d3-array";
import type { Answer, Result } from "../data";
import { add, section, table, write, type Block } from "../dom";
import { size, time } from "../words";
import { curveCharts, headline, placeOf, simulated } from "./timings";

interface Measured extends Result {
  measured_us: number;
  normal_low_us: number;
  normal_high_us: number;
  verdict: string;
  log: string;
}

interface Check extends Answer<Measured> {
  verdict: string;
  summary: string;
  wrong_values: boolean;
  causes: { cause: string; text: string }[];
}

export function showCheck(page: Block, answer: Check): void {
  const verdict = answer.verdict.replace("-", " ") + (answer.wrong_values ? ", and its values are wrong" : "");
  headline(page, `The log is ${verdict}. ${answer.summary}`);
  for (const [log, rows] of groups(answer.results, (result) => result.log)) {
    const [first] = rows;
    const block = section(page, `${first.collective} on ${placeOf(answer, first)}, at ${log}: ${first.verdict}`);
    curveCharts(block, [
      { name: "measured", style: "points", rows, us: (row) => row.measured_us },
      simulated("expected", rows),
      { name: "normal", style: "band", rows, us: (row) => row.normal_low_us, otherUs: (row) => row.normal_high_us },
    ]);
    table(block, rows, [
      ["size", (row) => size(row.bytes)],
      ["measured", (row) => time(row.measured_us)],
      ["expected", (row) => time(row.time_us)],
      ["normal", (row) => `${time(row.normal_low_us)} to ${time(row.normal_high_us)}`],
    ]);
  }
  if (answer.causes.length === 0) return;
  const list = add(section(page, "Likely causes"), "ol");
  for (const { cause, text } of answer.causes) {
    const item = add(list, "li");
    add(item, "strong").text(`${cause}. `);
    write(item, text);
  }
}
