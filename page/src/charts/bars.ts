// Bars, each a stack of parts.
import { max, sum } from "d3-array";
import { scaleLinear } from "d3-scale";
import { draw, label, onHover, type Block } from "../dom";
import { Figure } from "../figure";
import { inkOn, seriesColour } from "../palette";
import { clipped, percent } from "../words";
import { Legend, swatch } from "./frame";

export interface Bar {
  name: string;
  /** One for each part. */
  values: number[];
  /** In place of the total, at the bar's end. */
  text?: string;
  /** It is there to measure the others by. */
  isYardstick?: boolean;
}

const [width, rowHeight] = [900, 28];

export function barChart(
  parent: Block,
  title: string,
  bars: Bar[],
  format: (value: number) => string,
  parts: string[] = [],
): void {
  // A thin piece has no room for its share, so the keys of a lone bar give them all.
  const shareOf = (index: number) =>
    bars.length === 1 ? `, ${percent(bars[0].values[index] / sum(bars[0].values))}` : "";
  const keys = parts.flatMap((part, index) =>
    bars.some((bar) => bar.values[index] > 0) ? [swatch(part + shareOf(index), seriesColour(index))] : [],
  );
  const textOf = (bar: Bar) => clipped(bar.text ?? format(sum(bar.values)), 40);
  const left = 16 + 6.8 * (max(bars, (bar) => clipped(bar.name, 56).length) ?? 0);
  const right = width - 16 - 7 * (max(bars, (bar) => textOf(bar).length) ?? 0);
  const legend = new Legend(keys, width - left);
  const layer = new Figure(parent, title).begin(width, bars.length * rowHeight + 8 + legend.height);
  const length = scaleLinear([0, max(bars, (bar) => sum(bar.values)) || 1], [0, right - left]);

  bars.forEach((bar, row) => {
    const y = 4 + (row + 0.5) * rowHeight;
    const total = sum(bar.values);
    label(layer, clipped(bar.name, 56), left - 10, y, "right");
    let x = left;
    bar.values.forEach((value, part) => {
      if (!(value > 0)) return;
      const fill = bar.isYardstick ? "var(--rule)" : seriesColour(part);
      const piece = draw(layer, "rect", {
        x,
        y: y - 10,
        width: length(value),
        height: 20,
        fill,
        stroke: "var(--paper)",
      });
      if (parts.length > 0 && length(value) > 44) {
        label(layer, percent(value / total), x + length(value) / 2, y, "middle label").style("fill", inkOn(part));
      }
      onHover(piece, () => [bar.name, parts.length > 0 ? `${parts[part]}: ${format(value)}` : format(value)]);
      x += length(value);
    });
    label(layer, textOf(bar), x + 8, y, "left muted");
  });
  legend.draw(layer, left, bars.length * rowHeight + 8);
}
