// Cost against speed, with the designs that no other beats on both.
import { max, min, sort } from "d3-array";
import { scaleLinear } from "d3-scale";
import { curveStepAfter, line } from "d3-shape";
import { draw, label, onHover, type Block, type Layer } from "../dom";
import { Figure } from "../figure";
import { seriesColour } from "../palette";
import { clipped, number } from "../words";
import { drawAxes, Legend } from "./frame";

export interface Design {
  name: string;
  cost: number;
  speed: number;
  isOnFront: boolean;
}

const [width, height] = [900, 420];
const mostLabels = 16;
const tickText = (value: number) => value.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 4 });

const drawDot = (layer: Layer, isOnFront: boolean, cx = 0, cy = 0) =>
  draw(
    layer,
    "circle",
    isOnFront
      ? { cx, cy, r: 6, fill: seriesColour(0) }
      : { cx, cy, r: 4, fill: "var(--paper)", stroke: "var(--muted)", "stroke-width": 1.5 },
  );

/** Designs often differ by a few percent, so an axis spans only them. It spans enough not to make much of nothing. */
function spanOf(values: number[]): [number, number] {
  const [least, most] = [min(values)!, max(values)!];
  const margin = Math.max(0.15 * (most - least), 0.01 * most);
  return [Math.max(0, least - margin), most + margin];
}

export function frontChart(parent: Block, title: string, designs: Design[], currency: string, unit: string): void {
  const legend = new Legend(
    [
      { name: "nothing cheaper is as fast", sample: (layer) => drawDot(layer, true) },
      { name: "beaten on both", sample: (layer) => drawDot(layer, false) },
    ],
    width,
  );
  const layer = new Figure(parent, title).begin(width, height + legend.height);
  const x = scaleLinear(spanOf(designs.map((design) => design.cost)), [70, width - 30]).nice();
  const y = scaleLinear(spanOf(designs.map((design) => design.speed)), [height - 46, 28]).nice();
  drawAxes(layer, { scale: x, ticks: x.ticks(8), format: tickText }, { scale: y, ticks: y.ticks(6), format: tickText });
  label(layer, currency ? `cost (${currency})` : "cost", width / 2, height - 10, "middle muted");
  label(layer, unit, 70, 12, "left muted");
  legend.draw(layer, 64, height);

  const front = sort(
    designs.filter((design) => design.isOnFront),
    (design) => design.cost,
  );
  const steps = line<Design>(
    (design) => x(design.cost),
    (design) => y(design.speed),
  )
    .curve(curveStepAfter)
    .digits(1);
  draw(layer, "path", { class: "line", d: steps(front) ?? "", stroke: seriesColour(0), opacity: 0.4 });
  for (const { name, cost, speed, isOnFront } of sort(designs, (design) => design.isOnFront)) {
    onHover(drawDot(layer, isOnFront, x(cost), y(speed)), () => [
      name,
      `${number(cost)} ${currency}`,
      `${number(speed)} ${unit}`,
    ]);
  }
  // A label goes above its dot or below, where it touches no other. Those on the front come first.
  const taken: { middle: number; top: number; half: number }[] = [];
  for (const { name, cost, speed } of [...front, ...designs.filter((design) => !design.isOnFront)].slice(
    0,
    mostLabels,
  )) {
    const text = clipped(name, 44);
    const half = 3.5 * text.length;
    const middle = Math.min(width - half, Math.max(x.range()[0] + half, x(cost)));
    const isFree = (top: number) =>
      taken.every((other) => Math.abs(other.top - top) >= 14 || Math.abs(other.middle - middle) >= other.half + half);
    const top = [y(speed) - 16, y(speed) + 24].find(isFree);
    if (top === undefined) continue;
    taken.push({ middle, top, half });
    label(layer, text, middle, top, "middle");
  }
}
