// A row for each rank and each link, with the critical path marked.
import { groups, sort } from "d3-array";
import { longestName, Timeline, type Row, type Span } from "../charts/timeline";
import type { Film } from "../data";
import type { Block } from "../dom";
import { seriesColour } from "../palette";
import type { Atlas, Item } from "../topology/atlas";
import { deviceName } from "../words";
import { describe, type Transfer } from "./transfers";

const kinds = [
  { name: "added", colour: seriesColour(0) },
  { name: "copied", colour: seriesColour(4) },
  { name: "another job's", colour: seriesColour(7) },
  { name: "critical path", colour: seriesColour(1) },
];

const spanOf = (transfer: Transfer, start = transfer.start, end = transfer.end): Span => ({
  start,
  end,
  kind: kinds[transfer.isCritical ? 3 : transfer.isBackground ? 2 : transfer.adds ? 0 : 1],
  describe: () => describe(transfer),
});

const rankRows = (transfers: Transfer[]): Row[] =>
  sort(
    groups(transfers, (transfer) => transfer.from),
    ([rank]) => rank,
  ).map(([rank, own]) => ({ name: `rank ${rank}`, spans: own.map((transfer) => spanOf(transfer)) }));

/** A node is named once, a group by its range, and a striped group for its first switch. */
function nameOf(from: Item, to: Item): string {
  const [first, second] = [from, to].map((item) =>
    item.kind === "group" ? `${item.name}–${item.lastName.replace(/^.*\D(?=\d+$)/, "")}` : deviceName(item.name),
  );
  return `${first} → ${from.parent === to.parent ? second.replace(/^.*\//, "") : second}`;
}

/** Busiest first. */
function linkRows(film: Film, transfers: Transfer[], atlas: Atlas): Row[] {
  const crossings = transfers.flatMap((transfer) =>
    transfer.legs.flatMap(([, start, end, route]) =>
      film.routes[route].map((way) => ({ way, ...spanOf(transfer, start, end) })),
    ),
  );
  return sort(
    groups(crossings, ({ way }) => way),
    ([way]) => -film.load.use[way],
    ([way]) => way,
  ).map(([way, spans]) => ({ name: nameOf(...atlas.ends(way)), spans }));
}

export function timelinesOf(
  parent: Block,
  film: Film,
  transfers: Transfer[],
  atlas: Atlas,
  width: number,
  onClick: (time: number) => void,
): Timeline[] {
  // The critical path comes first as a whole, as it may run through ranks that are not in the sample.
  const critical = transfers.filter((transfer) => transfer.isCritical).map((transfer) => spanOf(transfer));
  const sample = new Set(film.senders);
  const followed = transfers.filter((transfer) => !film.senders || sample.has(transfer.from));
  const ranks = [{ name: "critical path", spans: critical, isChain: true }, ...rankRows(followed)];
  const links = linkRows(film, followed, atlas);
  const common = { width, kinds, onClick, nameLength: Math.max(longestName(ranks), longestName(links)) };
  return [
    new Timeline(parent, ranks, { ...common, title: "What each rank sends" }),
    new Timeline(parent, links, {
      ...common,
      title: `What each link carries${film.senders ? " for the sample" : ""}, busiest first`,
    }),
  ];
}
