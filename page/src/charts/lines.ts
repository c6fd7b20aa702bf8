// A figure against size, on log axes.
import { extent, range, sort, ticks } from "d3-array";
import { scaleLog } from "d3-scale";
import { area, line, symbol, symbolsFill } from "d3-shape";
import { draw, onHover, type Block, type Layer } from "../dom";
import { Figure } from "../figure";
import { colourCount, seriesColour } from "../palette";
import { size } from "../words";
import { drawAxes, Legend, swatch, type Axis } from "./frame";

export interface Point {
  bytes: number;
  value: number;
  /** A band reaches from `value` to this. */
  other?: number;
  note?: string;
}

export interface Series {
  name: string;
  style: "line" | "bound" | "points" | "band";
  points: Point[];
}

const [width, height] = [560, 320];

/** Each series has a shape as well as a colour. */
function drawMark(layer: Layer, series: Series, index: number, [x, y]: number[]): Layer {
  const isMeasured = series.style === "points";
  return draw(layer, "path", {
    d: symbol(symbolsFill[index % symbolsFill.length], isMeasured ? 50 : 34).digits(1)() ?? "",
    transform: `translate(${x.toFixed(1)},${y.toFixed(1)})`,
    fill: series.style === "bound" ? "var(--muted)" : seriesColour(index),
  });
}

function drawStroke(layer: Layer, series: Series, index: number, points: [number, number][]): void {
  if (series.style === "points") return;
  const isBound = series.style === "bound";
  draw(layer, "path", { class: "line", d: line().digits(1)(points) ?? "" })
    .attr("stroke", isBound ? "var(--muted)" : seriesColour(index))
    .attr("stroke-dasharray", isBound ? "6 4" : index >= colourCount ? "2 3" : null);
}

function sizeAxis(sizes: number[]): Axis {
  const [least, most] = extent(sizes) as [number, number];
  const [low, high] = [Math.ceil(Math.log2(least)), Math.floor(Math.log2(most))];
  const stride = [1, 2, 5, 10, 20].find((step) => (high - low) / step <= 7) ?? 20;
  const powers = range(Math.ceil(low / stride) * stride, high + 1, stride).map((power) => 2 ** power);
  const scale = scaleLog([least / 1.3, most * 1.3], [66, width - 22]);
  return { scale, ticks: powers.length > 1 ? powers : [least, most], format: size };
}

function valueAxis(values: number[], format: (value: number) => string): Axis {
  const [least, most] = extent(values) as [number, number];
  const scale = scaleLog([least / 1.4, most * 1.4], [height - 26, 10]);
  const [low, high] = scale.domain();
  const round = range(Math.floor(Math.log10(low)), Math.log10(high))
    .flatMap((power) => (most / least > 500 ? [1] : [1, 2, 5]).map((digit) => digit * 10 ** power))
    .filter((tick) => low <= tick && tick <= high);
  return { scale, ticks: round.length > 2 ? round : ticks(low, high, 5), format };
}

export function lineChart(parent: Block, title: string, given: Series[], format: (value: number) => string): void {
  const isDrawable = (point: Point) => point.bytes > 0 && point.value > 0 && Number.isFinite(point.value);
  const all = given
    .map((series) => ({ ...series, points: sort(series.points.filter(isDrawable), (point) => point.bytes) }))
    .filter((series) => series.points.length > 0);
  const points = all.flatMap((series) => series.points);
  if (points.length === 0) return;

  const keys = all.map((series, index) =>
    series.style === "band"
      ? swatch(series.name, "var(--rule)")
      : {
          name: series.name,
          sample: (layer: Layer) => {
            drawStroke(layer, series, index, [
              [-10, 0],
              [10, 0],
            ]);
            if (series.style !== "bound") drawMark(layer, series, index, [0, 0]);
          },
        },
  );
  const legend = new Legend(keys, width - 60);
  const layer = new Figure(parent, title).begin(width, height + legend.height);
  const x = sizeAxis(points.map((point) => point.bytes));
  const y = valueAxis(
    points.flatMap((point) => [point.value, point.other ?? point.value]),
    format,
  );
  const place = (point: Point): [number, number] => [x.scale(point.bytes)!, y.scale(point.value)!];
  drawAxes(layer, x, y);
  legend.draw(layer, 60, height);

  // Where each size has its own algorithm, a thread joins them up.
  const lines = sort(
    all.flatMap((series) => (series.style === "line" ? series.points : [])),
    (point) => point.bytes,
  );
  if (new Set(lines.map((point) => point.bytes)).size === lines.length) {
    draw(layer, "path", {
      class: "line",
      d: line().digits(1)(lines.map(place)) ?? "",
      stroke: "var(--muted)",
      opacity: 0.45,
    });
  }

  // The first series is the one that matters most, so it goes on top.
  for (const [index, series] of [...all.entries()].reverse()) {
    if (series.style === "band") {
      const band = area<Point>(
        (p) => place(p)[0],
        (p) => place(p)[1],
        (p) => y.scale(p.other!)!,
      ).digits(1);
      draw(layer, "path", { d: band(series.points) ?? "", fill: "var(--rule)", opacity: 0.7 });
      continue;
    }
    drawStroke(layer, series, index, series.points.map(place));
    for (const point of series.points) {
      const mark = drawMark(layer, series, index, place(point));
      if (series.style === "bound" && series.points.length > 1) mark.attr("opacity", 0);
      onHover(mark, () => [series.name, `${format(point.value)} at ${size(point.bytes)}`, point.note ?? ""]);
    }
  }
}
