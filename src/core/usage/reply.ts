import { COUNTS, type Counts, noCounts } from "../host/transcript-line.ts";

/** One response of the model, however many lines of a transcript it fills. */
export interface Reply extends Counts {
  /** The hashes of its id, and of its first line's uuid, which tells apart responses that share an id. 0 is unknown. */
  id: number;
  line: number;
  /** Seconds since the epoch; 0 where unknown. */
  time: number;
  /** Counts the prompts of its session. Only the main thread has turns, and a style. */
  turn: number;
  thread: "main" | "subagent" | "advisor";
  style: string | null;
  /** The hash of the style's text, where the transcript has it. */
  version: string | null;
  /** Set by a hook, beside the style. */
  voice?: string;
  model: string;
  /** Otherwise its counts are lower bounds, and 0 is unknown. */
  final: boolean;
  /** Its id is of a kind that a gateway may give to every response. */
  weakId: boolean;
  /** Which session made the request, by its line's own account. `copied` is certainly another. */
  origin: "own" | "unstated" | "other" | "copied";
  /** Another session paid for it. Worked out for each report, and never stored. */
  borrowed?: boolean;
  /** Counts that only a later onstyle knows, which are kept for it. */
  unknownCounts?: Record<string, number>;
}

const LABELS = ["thread", "style", "version", "voice", "model", "final", "weakId", "origin", "borrowed"] as const;
const PLACES = ["id", "line", "time", "turn"] as const;
const NUMBERS = [...PLACES, ...COUNTS];
const KNOWN_KEYS = new Set<string>([...LABELS, ...NUMBERS]);

type Labels = Pick<Reply, (typeof LABELS)[number]>;

/**
 * Consecutive replies with the same labels, as history and exports hold them: each other key is a list with one number
 * for each reply. That is a third of the size, and of the time to read, of an object for each.
 * Users' data depends on these names. A count that a batch lacks is 0, so a new one needs no new format.
 */
export type Batch = Labels & Record<(typeof PLACES)[number], number[]> & Partial<Record<keyof Counts, number[]>>;

/** Of history and of exports. */
export const HISTORY_FORMAT = 3;

/** Every reply is made here, so that all have one shape in memory. */
export const newReply = (id: number, labels: Labels): Reply => ({
  id,
  line: 0,
  time: 0,
  turn: 0,
  thread: labels.thread,
  style: labels.style,
  version: labels.version,
  voice: labels.voice,
  model: labels.model,
  final: labels.final,
  weakId: labels.weakId,
  origin: labels.origin,
  borrowed: labels.borrowed,
  ...noCounts(),
});

/** All the input tokens of a request. */
export const contextOfRequest = (counts: Counts): number =>
  counts.inputTokens + counts.cacheWriteTokens + counts.cacheReadTokens;

/** Two records of one response: each count stands at its larger. */
export function raiseCounts(reply: Reply, other: Counts, isFinal: boolean): void {
  for (const name of COUNTS) if (other[name] > reply[name]) reply[name] = other[name];
  reply.final ||= isFinal;
}

function batchOf(replies: Reply[]): Batch {
  const first = replies[0] as Reply;
  const batch: Record<string, unknown> = {};
  for (const name of LABELS) batch[name] = first[name];
  for (const name of NUMBERS) batch[name] = replies.map((reply) => reply[name]);
  for (const { unknownCounts } of replies)
    for (const name in unknownCounts) batch[name] ??= replies.map((reply) => reply.unknownCounts?.[name] ?? 0);
  return batch as Batch;
}

export function toBatches(replies: Reply[]): Batch[] {
  const runs: Reply[][] = [];
  for (const reply of replies) {
    const run = runs.at(-1);
    if (run && LABELS.every((name) => run[0]?.[name] === reply[name])) run.push(reply);
    else runs.push([reply]);
  }
  return runs.map(batchOf);
}

export const fromBatches = (batches: Batch[]): Reply[] =>
  batches.flatMap((batch) => {
    const unknown = Object.entries(batch).filter(([name, list]) => !KNOWN_KEYS.has(name) && Array.isArray(list));
    return batch.id.map((id, at) => {
      const reply = newReply(id, batch);
      for (const name of NUMBERS) reply[name] = batch[name]?.[at] ?? 0;
      if (unknown.length > 0)
        reply.unknownCounts = Object.fromEntries(unknown.map(([name, list]) => [name, (list as number[])[at] ?? 0]));
      return reply;
    });
  });
