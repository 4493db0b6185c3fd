import { type LocalSession, sourceOf } from "../../core/usage/session.ts";
import type { Context } from "../context.ts";
import { hasAddressSpaceLimit } from "../platform.ts";
import { readSession } from "./scan.ts";
import type { Transcripts } from "./transcript-files.ts";

// Many sessions are read on several cores. Each thread claims the next one that no other has.

/** With less than this to read, a thread is still warming up when the work is done. */
const BYTES_FOR_A_THREAD = 30e6;
/** Beside the main one. Each takes about 25 MB. */
const MAX_THREADS = 2;

export interface SharedWork {
  list: Transcripts[];
  /** The place of the next to claim, in memory that all threads share. */
  next: Int32Array;
}

/** Text crosses between threads faster than objects do. */
export interface Handover {
  at: number;
  json: string;
}

export function* claimEach({ list, next }: SharedWork): Generator<[number, Transcripts]> {
  for (let at = Atomics.add(next, 0, 1); at < list.length; at = Atomics.add(next, 0, 1))
    yield [at, list[at] as Transcripts];
}

const bytesOf = ({ files }: Transcripts): number => sourceOf(files).bytes;

/** Resolves once they have all ended. */
function startThreads(
  { bundleDir }: Context,
  work: SharedWork,
  onRead: (handover: Handover) => void,
): Promise<unknown> {
  const wanted = Math.floor(work.list.reduce((sum, transcripts) => sum + bytesOf(transcripts), 0) / BYTES_FOR_A_THREAD);
  const cores = wanted > 0 && !hasAddressSpaceLimit() ? process.getBuiltinModule("node:os").availableParallelism() : 1;
  const threads = Array.from({ length: Math.min(wanted, cores - 1, MAX_THREADS, work.list.length - 1) }, () => {
    const { Worker } = process.getBuiltinModule("node:worker_threads");
    const resourceLimits = { maxYoungGenerationSizeMb: 16 };
    const thread = new Worker(`${bundleDir}/reader-thread.cjs`, { workerData: work, resourceLimits });
    // Whatever it fails to read, the caller reads for itself.
    return new Promise((ended) => thread.on("message", onRead).on("error", ended).on("exit", ended));
  });
  return Promise.all(threads);
}

/** Reads each session from its start. */
export async function readSessions(
  context: Context,
  wanted: Transcripts[],
  onProgress: (done: number) => void,
): Promise<Map<Transcripts, LocalSession>> {
  // The largest first, so that the threads end together.
  const list = wanted.toSorted((a, b) => bytesOf(b) - bytesOf(a));
  const work = { list, next: new Int32Array(new SharedArrayBuffer(4)) };
  const read = new Map<Transcripts, LocalSession>();
  const threads = startThreads(context, work, ({ at, json }) => read.set(list[at] as Transcripts, JSON.parse(json)));
  for (const [at, transcripts] of claimEach(work)) {
    onProgress(at);
    read.set(transcripts, readSession(transcripts));
  }
  await threads;
  for (const transcripts of list) if (!read.has(transcripts)) read.set(transcripts, readSession(transcripts));
  return read;
}
