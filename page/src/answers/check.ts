// The answer of check.
import { greatest, groups } from "d3-array";
import type { Answer, Result } from "../data";
import { add, say, section, table, write, type Block } from "../dom";
import { counted, percent, size, time } from "../words";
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

/** Points outside the band would otherwise seem to belie a verdict of normal. */
function sayStrays(block: Block, rows: Measured[]): void {
  const strays = rows.filter((row) => row.measured_us < row.normal_low_us || row.measured_us > row.normal_high_us);
  const worst = greatest(strays, (row) => Math.abs(Math.log(row.measured_us / row.time_us)));
  if (!worst) return;
  const excess = worst.measured_us / worst.time_us - 1;
  say(
    block,
    `Outside the normal range: ${strays.length} of ${counted(rows.length, "size")}. ${size(worst.bytes)} takes ` +
      `${percent(Math.abs(excess))} ${excess > 0 ? "more" : "less"} time than expected. ` +
      "The verdict goes by several neighbouring sizes together.",
  );
}

export function showCheck(page: Block, answer: Check): void {
  const verdict = answer.verdict.replace("-", " ") + (answer.wrong_values ? ", and its values are wrong" : "");
  headline(page, `The log is ${verdict}. ${answer.summary}`);
  for (const [log, rows] of groups(answer.results, (result) => result.log)) {
    const [first] = rows;
    const block = section(page, `${first.collective} on ${placeOf(answer, first)}, at ${log}: ${first.verdict}`);
    if (first.verdict === "normal") sayStrays(block, rows);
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
