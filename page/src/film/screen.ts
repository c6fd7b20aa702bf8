// One algorithm's animation: its caption, chunks, buffers and timelines.
import type { Film } from "../data";
import { add, say, type Block } from "../dom";
import { seriesColour } from "../palette";
import type { Atlas } from "../topology/atlas";
import { counted, time } from "../words";
import { BufferView } from "./buffers";
import { ChunkView } from "./chunks";
import { Timeline } from "./timeline";
import { transfersOf } from "./transfers";

function limitsOf(film: Film): string {
  return [
    film.whole
      ? ""
      : `The run is long, so this is its first ${time(film.end)}, and the critical path is the one so far.`,
    film.senders < film.ranks ? `It shows what the first ${film.senders} ranks send, and the critical path.` : "",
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
  return `Step ${index + 1} of ${steps.length}${whole ? "" : " shown"}: ${steps[index].caption}`;
}

export class Screen {
  readonly timelines: Timeline[];
  private readonly caption: Block;
  private readonly views: { show: (now: number) => void }[];

  constructor(
    parent: Block,
    readonly film: Film,
    atlas: Atlas,
    isAlone: boolean,
    seek: (time: number) => void,
  ) {
    const transfers = transfersOf(film);
    const { contents } = film;
    this.caption = add(parent, "p", "caption");
    const stage = add(parent, "div", isAlone ? "pair" : undefined);
    const colourOf = (rank: number) =>
      seriesColour(contents?.ranks.includes(rank) ? contents.ranks.indexOf(rank) : rank);
    this.views = [new ChunkView(stage, atlas, film, transfers, colourOf)];
    if (contents) this.views.push(new BufferView(add(stage, "div"), contents));
    if (limitsOf(film)) say(parent, limitsOf(film));
    this.timelines = Timeline.of(parent, film, transfers, atlas, isAlone ? 1100 : 540, seek);
    this.views.push(...this.timelines);
  }

  show(now: number): void {
    this.caption.text(captionAt(this.film, now));
    for (const view of this.views) view.show(now);
  }
}
