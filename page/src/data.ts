// What sim/report/page writes into the page. Times are in microseconds, and long lists hold tuples to save room.

/** One of `results` in a command's JSON. */
export interface Result {
  collective: string;
  algorithm: string;
  library: string;
  protocol?: string;
  ranks: number;
  bytes: number;
  time_us: number;
  bound_us: number;
  algbw_GBps: number;
  busbw_GBps: number;
  transfers: number;
  unmeasured?: string;
}

/** Each command adds fields of its own. */
export interface Answer<Row = Result> {
  topology: { name: string; ranks: number };
  results: Row[];
  notes?: string[];
  /** Only a sweep has it. */
  designs?: number;
}

export type ItemRecord = [
  name: string,
  lastName: string,
  kind: string,
  tier: number,
  devices: number,
  ranks: number,
  parent: number | null,
  firstDevice: number,
  isCut: boolean,
];
export type BundleRecord = [
  a: number,
  b: number,
  kind: string,
  cables: number,
  cut: number,
  capacity: number,
  health: number,
];
export interface AtlasRecord {
  items: ItemRecord[];
  bundles: BundleRecord[];
}

export interface Recorded {
  algorithm: string;
  bytes: number;
  calls: number;
  end: number;
  /** Otherwise the run goes on past `end`. */
  whole: boolean;
}

/** A way is one direction of a bundle: twice its index, and one more from `b` to `a`. */
export interface Load extends Recorded {
  /** For each way, the share of the time for which its busiest link would be full. */
  use: number[];
}

export type Leg = [start: number, startsDraining: number, end: number, route: number];
/** The traits are bits: adds, in the switches, another job's, on the critical path. */
export type TransferRecord = [from: number, to: number, bytes: number, traits: number, legs: Leg[]];
/** `rows` has a bit for each rank whose input `slot` is in the sum. */
export type Write = [time: number, row: number, column: number, slot: number, rows: number];

export interface Contents {
  ranks: number[];
  columns: { channel: number; chunk: number; scratch: boolean; slot: number }[];
  slots: number;
  writes: Write[];
  goal: Write[];
}

export interface Film extends Recorded {
  ranks: number;
  /** If there is room for only a sample of the ranks: it holds their transfers, and the critical path. */
  senders: number[] | null;
  steps: { end: number; caption: string }[];
  /** Each is a list of ways. */
  routes: number[][];
  transfers: TransferRecord[];
  contents: Contents | null;
  load: Load;
}

/** The computations and calls of a training step or a trace. */
export interface Job {
  /** The names of its stages or ranks. */
  tracks: string[];
  tracks_in_all: number;
  activities: [kind: string, text: string][];
  /** Row 0 is the critical path. Then each track has a row of computations, and one of calls. */
  tasks: [row: number, start: number, end: number, activity: number][];
  end: number;
  whole: boolean;
  note: string;
  /** As in a `Load`, for the whole job. */
  use: number[];
}

export interface PageData {
  command: string;
  command_line: string;
  answer: Answer<unknown>;
  /** How long each of the answer's lists was before it was cut to fit. */
  counts: Record<string, number>;
  /** Of a sweep: the result that the page leads with. All that follows is of its design. */
  leader?: unknown;
  atlas?: AtlasRecord;
  load?: Load;
  too_wide?: boolean;
  job?: Job;
  films: Film[];
}
