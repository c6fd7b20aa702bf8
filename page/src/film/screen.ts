// One algorithm's animation: its caption, chunks, buffers and timelines.
import type { Timeline } from "../charts/timeline";
import type { Film } from "../data";
import { add, say, type Block } from "../dom";
import { seriesColour } from "../palette";
import type { Atlas } from "../topology/atlas";
import type { ViewOptions } from "../topology/view";
import { counted, number, time } from "../words";
import { BufferView } from "./buffers";
import { ChunkView } from "./chunks";
import { timelinesOf } from "./timelines";
import { transfersOf } from "./transfers";

function limitsOf(film: Film): string {
  return [
    film.whole
      ? ""
      : `The run is long, so this is its first ${time(film.end)}, and the critical path is the one so far.`,
    film.senders
      ? `It shows the critical path, and what an even sample of ${film.senders.length.toLocaleString("en-US")} of the ${counted(film.ranks, "rank")} sends.`
      : "",
    film.calls > 1 ? `It is ${film.calls} calls in a row, which overlap; the result is their mean.` : "",
    film.contents || film.algorithm === "traffic"
      ? ""
      : "Buffers are drawn for up to 32 ranks, where the schedule names the slots that it moves.",
  ]
    .join(" ")
    .trim();
}

function captionAt({ steps, whole, end }: Film, now: number): string {
  if (now === 0) return `At the start. ${counted(steps.length, "step")} follow${steps.length === 1 ? "s" : ""}.`;
  const index = steps.findIndex((step) => now <= step.end);
  if (index < 0) return whole ? `Finished, after ${time(end)}.` : "The recording ends here.";
  return `Step ${number(index + 1)} of ${number(steps.length)}${whole ? "" : " shown"}: ${steps[index].caption}`;
}

/** Up to this, two clusters fit side by side, with the first node open. */
export const mostRanksInAColumn = 32;

/** The pictures of the topology. In a large one most chunks would move out of sight, so the first node gets its own. */
function viewsOf(atlas: Atlas, isHalf: boolean): ViewOptions[] {
  const title = "Chunks under way, coloured by sender";
  const first = atlas.ranks.get(0)?.parent;
  const node = first?.kind === "node" ? first : undefined;
  if (isHalf) return [{ title, width: 540, mostWidth: 640, opened: node }];
  if (!node || (atlas.roots.includes(node) && atlas.rankCount <= mostRanksInAColumn)) {
    return [{ title, width: 900, mostWidth: 1200, opened: node }];
  }
  return [
    { title, width: 860, mostWidth: 900 },
    { title: `Inside ${node.name}`, width: 300, mostWidth: 300, node },
  ];
}

export interface Places {
  stage: Block;
  timelines: Block;
}

export class Screen {
  readonly timelines: Timeline[];
  private readonly caption: Block;
  private readonly views: { show: (now: number) => void }[];

  constructor(
    places: Places,
    readonly film: Film,
    atlas: Atlas,
    isAlone: boolean,
    seek: (time: number) => void,
  ) {
    const transfers = transfersOf(film);
    const { contents } = film;
    const parent = places.stage;
    this.caption = add(parent, "p", "caption");
    const isWide = isAlone || atlas.rankCount > mostRanksInAColumn;
    const pictures = viewsOf(atlas, !isWide || contents !== null);
    const stage = add(parent, "div", pictures.length > 1 ? "with-inset" : isWide ? "pair" : undefined);
    const colourOf = (rank: number) =>
      seriesColour(contents?.ranks.includes(rank) ? contents.ranks.indexOf(rank) : rank);
    this.views = pictures.map((options) => new ChunkView(stage, atlas, film, transfers, colourOf, options));
    if (contents) this.views.push(new BufferView(add(stage, "div"), contents));
    if (limitsOf(film)) say(parent, limitsOf(film));
    if (isWide && !isAlone) add(places.timelines, "h3").text(film.algorithm);
    this.timelines = timelinesOf(places.timelines, film, transfers, atlas, isAlone ? 1100 : 540, seek);
    this.views.push(...this.timelines);
  }

  show(now: number): void {
    this.caption.text(captionAt(this.film, now));
    for (const view of this.views) view.show(now);
  }
}
