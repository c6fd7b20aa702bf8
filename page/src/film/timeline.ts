// A row for each rank and each link, with the critical path marked.
import { groups, sort } from "d3-array";
import { scaleLinear } from "d3-scale";
import { pointer } from "d3-selection";
import { Legend, swatch } from "../charts/frame";
import type { Film } from "../data";
import { draw, Figure, label, onHover, type Block, type Layer } from "../dom";
import { seriesColour } from "../palette";
import type { Atlas, Item } from "../topology/atlas";
import { clipped, time } from "../words";
import { describe, type Transfer } from "./transfers";

interface Span {
  start: number;
  end: number;
  transfer: Transfer;
}

interface Row {
  name: string;
  spans: Span[];
}

const kinds = [
  { name: "added", colour: seriesColour(0) },
  { name: "copied", colour: seriesColour(4) },
  { name: "another job's", colour: seriesColour(7) },
  { name: "critical path", colour: seriesColour(1) },
];
const kindOf = ({ transfer }: Span): number =>
  transfer.isCritical ? 3 : transfer.isBackground ? 2 : transfer.adds ? 0 : 1;

const [rowHeight, mostLanes] = [16, 4];
const mostRows = 300;

/** The critical path comes first as a whole, as it may run through ranks that are out of sight. */
function rankRows(transfers: Transfer[]): Row[] {
  const rowOf = (name: string, own: Transfer[]) => ({
    name,
    spans: own.map((transfer) => ({ start: transfer.start, end: transfer.end, transfer })),
  });
  const senders = sort(
    groups(transfers, (transfer) => transfer.from),
    ([rank]) => rank,
  );
  return [
    rowOf(
      "critical path",
      transfers.filter((transfer) => transfer.isCritical),
    ),
    ...senders.map(([rank, own]) => rowOf(`rank ${rank}`, own)),
  ];
}

/** A node is named once, and a striped group for its first switch. */
function nameOf(from: Item, to: Item): string {
  const [first, second] = [from, to].map((item) => (item.kind === "group" ? item.title : item.name));
  return `${first} → ${from.parent === to.parent ? second.replace(/^.*\//, "") : second}`;
}

/** Busiest first. */
function linkRows(film: Film, transfers: Transfer[], atlas: Atlas): Row[] {
  const crossings = transfers.flatMap((transfer) =>
    transfer.legs.flatMap(([, start, end, route]) => film.routes[route].map((way) => ({ way, start, end, transfer }))),
  );
  return sort(
    groups(crossings, ({ way }) => way),
    ([way]) => -film.load.use[way],
    ([way]) => way,
  ).map(([way, spans]) => ({
    name: nameOf(...atlas.ends(way)),
    spans,
  }));
}

/** Spans that overlap go in lanes of their own, while there are any. */
function inLanes(spans: Span[]): Span[][] {
  const lanes: Span[][] = [];
  for (const [place, span] of sort(spans, (one) => one.start).entries()) {
    const free = lanes.find((lane) => lane[lane.length - 1].end <= span.start);
    if (free || lanes.length === mostLanes) (free ?? lanes[place % mostLanes]).push(span);
    else lanes.push([span]);
  }
  return lanes;
}

export class Timeline {
  private readonly x = scaleLinear().clamp(true);
  private readonly figure: Figure;
  private cursor!: Layer;

  private constructor(
    parent: Block,
    title: string,
    private readonly rows: Row[],
    private readonly width: number,
    private readonly seek: (time: number) => void,
  ) {
    this.figure = new Figure(parent, title, true);
  }

  static of(
    parent: Block,
    film: Film,
    transfers: Transfer[],
    atlas: Atlas,
    width: number,
    seek: (time: number) => void,
  ): Timeline[] {
    const timeline = (title: string, rows: Row[]) =>
      new Timeline(
        parent,
        rows.length > mostRows ? `${title}: the first ${mostRows} rows` : title,
        rows.slice(0, mostRows),
        width,
        seek,
      );
    return [
      timeline("What each rank sends", rankRows(transfers)),
      timeline("What each link carries, busiest first", linkRows(film, transfers, atlas)),
    ];
  }

  /** Draws the time from `start` to `end`. */
  frame(start: number, end: number): void {
    const { rows, width, x } = this;
    const used = new Set(rows.flatMap((row) => row.spans.map(kindOf)));
    const keys = kinds.filter((_, kind) => used.has(kind)).map(({ name, colour }) => swatch(name, colour));
    const legend = new Legend(keys, width);
    const top = legend.height + 20;
    const bottom = top + rows.length * rowHeight;
    const layer = this.figure.begin(width, bottom + 4);
    const longest = Math.min(32, Math.max(0, ...rows.map((row) => row.name.length)));
    x.domain([start, end]).range([14 + 5.8 * longest, width - 26]);
    legend.draw(layer, 0, 0);
    for (const tick of x.ticks(width / 130)) {
      label(layer, time(tick), x(tick), top - 10, "middle small muted");
      draw(layer, "line", { x1: x(tick), x2: x(tick), y1: top - 2, y2: bottom, stroke: "var(--rule)" });
    }
    const paths = kinds.map(() => new Set<string>());
    rows.forEach((row, place) => {
      const y = top + place * rowHeight;
      label(layer, clipped(row.name, longest), x(start) - 8, y + rowHeight / 2 - 1, "right small");
      const lanes = inLanes(row.spans.filter((span) => span.end >= start && span.start <= end));
      const height = (rowHeight - 3) / lanes.length;
      lanes.forEach((lane, index) => {
        for (const span of lane) paths[kindOf(span)].add(this.bar(span, y + index * height, height));
      });
    });
    paths.forEach((bars, kind) => draw(layer, "path", { d: [...bars].join(""), fill: kinds[kind].colour }));
    this.cursor = draw(layer, "line", { class: "now", y1: top - 2, y2: bottom });

    const pane = draw(layer, "rect", {
      x: x(start),
      y: top,
      width: x(end) - x(start),
      height: bottom - top,
      opacity: 0,
    });
    pane.on("click", (event: PointerEvent) => this.seek(x.invert(pointer(event)[0])));
    onHover(pane, (event) => {
      const [across, down] = pointer(event);
      const row = rows.at(Math.floor((down - top) / rowHeight));
      const spans = row?.spans.filter((span) => x(span.start) - 1 <= across && across <= x(span.end) + 1) ?? [];
      return [row?.name ?? "", ...spans.slice(0, mostLanes).flatMap((span) => describe(span.transfer))];
    });
  }

  show(now: number): void {
    this.cursor.attr("x1", this.x(now)).attr("x2", this.x(now));
  }

  private bar({ start, end }: Span, y: number, height: number): string {
    // A gap parts it from the next, if it is long enough for one.
    const whole = this.x(end) - this.x(start);
    const length = (whole > 5 ? whole - 1 : Math.max(0.8, whole)).toFixed(1);
    return `M${this.x(start).toFixed(1)},${y.toFixed(1)}h${length}v${height.toFixed(1)}h-${length}z`;
  }
}
