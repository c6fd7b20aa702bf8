// The timeline of a training step or a trace: its computations and calls.
import { longestName, Timeline, type Kind, type Row } from "./charts/timeline";
import type { Job } from "./data";
import { add, button, say, section, type Block } from "./dom";
import { seriesColour } from "./palette";
import { counted, time } from "./words";

const zoomStep = 4;
const mostZoom = zoomStep ** 8;

/** A step's traffic has the colours of its bars. */
const colours: Record<string, string> = {
  forward: "var(--forward)",
  backward: seriesColour(0),
  optimiser: "var(--ink)",
  tensor: seriesColour(2),
  context: seriesColour(3),
  expert: seriesColour(4),
  pipeline: seriesColour(5),
  data: seriesColour(6),
  compute: seriesColour(0),
  "all-reduce": seriesColour(1),
  "all-gather": seriesColour(2),
  "reduce-scatter": seriesColour(3),
  "all-to-all": seriesColour(4),
  send: seriesColour(5),
  broadcast: seriesColour(6),
  host: "var(--rule)",
};
const axes = ["tensor", "context", "expert", "pipeline", "data"];

function kindsOf({ activities }: Job): Map<string, Kind> {
  const names = new Set([...Object.keys(colours), ...activities.map(([kind]) => kind)]);
  return new Map(
    [...names].map((name) => [
      name,
      {
        name: axes.includes(name) ? `${name}-parallel` : name,
        colour: name in colours ? colours[name] : seriesColour(7),
      },
    ]),
  );
}

function rowsOf(job: Job, kinds: Map<string, Kind>): Row[] {
  const rows: Row[] = [
    { name: "critical path", spans: [], isChain: true },
    ...job.tracks.flatMap((name) => [
      { name, spans: [], isChain: true },
      { name: "its calls", spans: [] },
    ]),
  ];
  for (const [row, start, end, activity] of job.tasks) {
    const [kind, text] = job.activities[activity];
    const describe = () => [text, `${time(end - start)}, from ${time(start)}`];
    rows[row].spans.push({ start, end, kind: kinds.get(kind)!, describe });
  }
  return rows;
}

function notesOn({ note, whole, end, tracks, tracks_in_all }: Job, isStep: boolean): string {
  return [
    note,
    whole ? "" : `There is room for the first ${time(end)}.`,
    tracks.length < tracks_in_all
      ? `These are the first ${tracks.length} of ${counted(tracks_in_all, isStep ? "stage" : "rank")}.`
      : "",
    isStep ? "A stage stands for all its GPUs, and the calls of one kind in a pass are run together." : "",
    "Point at a bar to see what it is, and click to zoom in there.",
  ]
    .join(" ")
    .trim();
}

export function showJob(page: Block, job: Job, title: string, isStep: boolean): void {
  const block = section(page, title);
  say(block, notesOn(job, isStep));
  const kinds = kindsOf(job);
  const rows = rowsOf(job, kinds);
  let [zoom, middle] = [1, 0];
  const look = (newZoom: number, at: number) => {
    zoom = Math.max(1, Math.min(mostZoom, newZoom));
    const half = job.end / zoom / 2;
    middle = Math.max(half, Math.min(job.end - half, at));
    timeline.frame(middle - half, middle + half);
  };
  const timeline = new Timeline(block, rows, {
    title: "Computations and calls",
    width: 1100,
    kinds: [...kinds.values()],
    nameLength: longestName(rows),
    rowHeight: rows.length > 17 ? 13 : 24,
    onClick: (at) => look(zoom * zoomStep, at),
  });
  const controls = add(block, "div", "buttons");
  button(controls, "Zoom in", () => look(zoom * zoomStep, middle));
  button(controls, "Zoom out", () => look(zoom / zoomStep, middle));
  button(controls, "Earlier", () => look(zoom, middle - job.end / zoom / 2));
  button(controls, "Later", () => look(zoom, middle + job.end / zoom / 2));
  look(1, 0);
}
