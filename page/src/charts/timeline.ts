// Rows of spans along the time.
import { sort } from "d3-array";
import { scaleLinear } from "d3-scale";
import { pointer } from "d3-selection";
import { draw, label, onHover, type Block, type Layer } from "../dom";
import { Figure } from "../figure";
import { clipped, counted, preciseTime } from "../words";
import { Legend, swatch } from "./frame";

export interface Kind {
  name: string;
  colour: string;
}

export interface Span {
  start: number;
  end: number;
  kind: Kind;
  describe: () => string[];
}

export interface Row {
  name: string;
  spans: Span[];
  /** Its spans mostly follow each other, and need no lanes where they overlap. */
  isChain?: boolean;
}

export interface TimelineOptions {
  title: string;
  width: number;
  /** In the order of the legend. Later ones are drawn on top. */
  kinds: Kind[];
  /** Room for the rows' names, in letters. */
  nameLength: number;
  rowHeight?: number;
  onClick: (time: number) => void;
}

const mostLanes = 4;
const mostRows = 300;
const mostSpansWidened = 40;

export const longestName = (rows: Row[]): number =>
  Math.min(32, Math.max(0, ...rows.slice(0, mostRows).map((row) => row.name.length)));

/** In order of time, and parted wherever none is under way, so that a crowd narrows only its own spans. */
function inCrowds(spans: Span[]): Span[][] {
  const crowds: Span[][] = [];
  let busyUntil = -Infinity;
  for (const span of sort(spans, (one) => one.start)) {
    if (span.start >= busyUntil) crowds.push([]);
    crowds[crowds.length - 1].push(span);
    busyUntil = Math.max(busyUntil, span.end);
  }
  return crowds;
}

/** Spans that overlap go in lanes of their own, while there are any. */
function inLanes(crowd: Span[]): Span[][] {
  const lanes: Span[][] = [];
  for (const [place, span] of crowd.entries()) {
    const free = lanes.find((lane) => lane[lane.length - 1].end <= span.start);
    if (free || lanes.length === mostLanes) (free ?? lanes[place % mostLanes]).push(span);
    else lanes.push([span]);
  }
  return lanes;
}

export class Timeline {
  private readonly x = scaleLinear().clamp(true);
  private readonly figure: Figure;
  private readonly rows: Row[];
  private readonly rowHeight: number;
  private cursor!: Layer;

  constructor(
    parent: Block,
    rows: Row[],
    private readonly options: TimelineOptions,
  ) {
    this.rows = rows.slice(0, mostRows);
    this.rowHeight = options.rowHeight ?? 16;
    this.figure = new Figure(
      parent,
      options.title + (rows.length > mostRows ? ` (the first ${mostRows} of ${counted(rows.length, "row")})` : ""),
      true,
    );
  }

  /** Draws the time from `start` to `end`. */
  frame(start: number, end: number): void {
    const { rows, rowHeight, x } = this;
    const { width, kinds, nameLength } = this.options;
    const used = new Set(rows.flatMap((row) => row.spans.map((span) => span.kind)));
    const legend = new Legend(
      kinds.filter((kind) => used.has(kind)).map(({ name, colour }) => swatch(name, colour)),
      width,
    );
    const top = legend.height + 20;
    const bottom = top + rows.length * rowHeight;
    const layer = this.figure.begin(width, bottom + 4);
    x.domain([start, end]).range([14 + 5.8 * nameLength, width - 26]);
    legend.draw(layer, 0, 0);
    const ticks = x.ticks(width / 130);
    // Zoomed in, neighbouring ticks share their first digits.
    const digits = Math.max(4, 2 + Math.ceil(Math.log10(end / (end - start))));
    for (const tick of ticks) {
      label(layer, preciseTime(tick, digits), x(tick), top - 10, "middle small muted");
      draw(layer, "line", { x1: x(tick), x2: x(tick), y1: top - 2, y2: bottom, stroke: "var(--rule)" });
    }
    const paths = new Map(kinds.map((kind) => [kind, new Set<string>()]));
    rows.forEach((row, place) => {
      const y = top + place * rowHeight;
      label(layer, clipped(row.name, nameLength), x(start) - 8, y + rowHeight / 2 - 1, "right small");
      const spans = row.spans.filter((span) => span.end >= start && span.start <= end);
      // A brief span is widened until it can be seen, unless a crowd of them would then fill an idle row.
      const least = spans.length > mostSpansWidened ? 0.3 : 1.5;
      for (const lanes of row.isChain ? [[spans]] : inCrowds(spans).map(inLanes)) {
        const height = (rowHeight - 3) / lanes.length;
        lanes.forEach((lane, index) => {
          for (const span of lane) paths.get(span.kind)!.add(this.bar(span, y + index * height, height, least));
        });
      }
    });
    for (const [kind, bars] of paths) draw(layer, "path", { d: [...bars].join(""), fill: kind.colour });
    this.cursor = draw(layer, "line", { class: "now", x1: -9, x2: -9, y1: top - 2, y2: bottom });
    this.drawPane(layer, top);
  }

  show(now: number): void {
    this.cursor.attr("x1", this.x(now)).attr("x2", this.x(now));
  }

  /** It takes the pointer for all the spans. */
  private drawPane(layer: Layer, top: number): void {
    const { rows, rowHeight, x } = this;
    const [left, right] = x.range();
    const pane = draw(layer, "rect", {
      class: "pane",
      x: left,
      y: top,
      width: right - left,
      height: rows.length * rowHeight,
      opacity: 0,
    });
    pane.on("click", (event: PointerEvent) => this.options.onClick(x.invert(pointer(event)[0])));
    onHover(pane, (event) => {
      const [across, down] = pointer(event);
      const row = rows.at(Math.floor((down - top) / rowHeight));
      const spans = row?.spans.filter((span) => x(span.start) - 1 <= across && across <= x(span.end) + 1) ?? [];
      return [row?.name ?? "", ...spans.slice(0, mostLanes).flatMap((span) => span.describe())];
    });
  }

  private bar({ start, end }: Span, y: number, height: number, leastLength: number): string {
    // A gap parts it from the next, if it is long enough for one.
    const whole = this.x(end) - this.x(start);
    const length = (whole > 5 ? whole - 1 : Math.max(leastLength, whole)).toFixed(1);
    return `M${this.x(start).toFixed(1)},${y.toFixed(1)}h${length}v${height.toFixed(1)}h-${length}z`;
  }
}
