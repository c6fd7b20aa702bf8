// Axes and legends.
import { axisBottom, axisLeft, type AxisScale } from "d3-axis";
import { draw, label, type Layer } from "../dom";
import { clipped } from "../words";

export interface Axis {
  scale: AxisScale<number>;
  ticks: number[];
  format: (value: number) => string;
}

/** Grid lines across the area that the two scales cover, with their figures. */
export function drawAxes(layer: Layer, x: Axis, y: Axis): void {
  const [left, right] = x.scale.range();
  const [bottom, top] = y.scale.range();
  draw(layer, "g", { transform: `translate(0,${bottom})` }).call(
    axisBottom(x.scale)
      .tickValues(x.ticks)
      .tickFormat(x.format)
      .tickSize(top - bottom)
      .tickPadding(8),
  );
  draw(layer, "g", { transform: `translate(${left},0)` }).call(
    axisLeft(y.scale)
      .tickValues(y.ticks)
      .tickFormat(y.format)
      .tickSize(left - right)
      .tickPadding(6),
  );
  layer.selectAll("g[font-size]").attr("font-size", 11.5).attr("font-family", null);
}

export interface Key {
  name: string;
  /** Draws its sample around the origin, at most 20 wide. */
  sample: (layer: Layer) => void;
}

export const swatch = (name: string, fill: string): Key => ({
  name,
  sample: (layer) => draw(layer, "rect", { x: -6, y: -6, width: 12, height: 12, rx: 2, fill }),
});

/** Keys that flow in rows. */
export class Legend {
  private static readonly rowHeight = 20;
  private readonly places: { key: Key; x: number; y: number }[] = [];
  readonly height: number;

  constructor(keys: Key[], width: number) {
    let [x, y] = [0, 0];
    for (const { name, sample } of keys) {
      const key = { name: clipped(name, 40), sample };
      const room = 38 + 6.8 * key.name.length;
      if (x > 0 && x + room > width) [x, y] = [0, y + Legend.rowHeight];
      this.places.push({ key, x, y });
      x += room;
    }
    this.height = keys.length > 0 ? y + Legend.rowHeight + 6 : 0;
  }

  draw(layer: Layer, left: number, top: number): void {
    for (const { key, x, y } of this.places) {
      const entry = draw(layer, "g", {
        transform: `translate(${Math.round(left + x + 10)},${Math.round(top + y + 12)})`,
      });
      key.sample(entry);
      label(entry, key.name, 15, 0, "left");
    }
  }
}
