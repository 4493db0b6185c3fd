import type { Worker } from "node:worker_threads";
import type { Context } from "../context.ts";
import { hasAddressSpaceLimit } from "../platform.ts";

// Shares a list of work among the cores. Each thread claims the next item that no other has. The main thread only
// gathers the results, since Node lets its heap grow to several times the size of a worker's.

/** Work that any thread can do. Its setting, items and results are plain data, since they cross between threads. */
export interface Job<Setting, Item, Result> {
  /** `worker-thread.ts` finds the job by this. */
  name: string;
  /** With less than this to read, a thread is still warming up when the work is done. */
  bytesForAThread: number;
  /** The memory that one more thread takes. */
  threadBytes: number;
  start(context: Context, setting: Setting): (item: Item) => Result | Promise<Result>;
}

export interface SharedWork {
  job: string;
  context: Context;
  setting: unknown;
  items: unknown[];
  /** The place of the next item to claim, in memory that all threads share. */
  next: Int32Array;
}

/** Text crosses between threads faster than objects do. Without it, the thread has left the item to the main one. */
export type Handover = [at: number, json?: string];

/** The threads together take at most this share of the memory that is free. */
const SHARE_OF_MEMORY = 0.25;
/** With more room, a thread's heap fills with garbage and gains no time. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 512 };

/** Parsed, a line can take over twenty times its size, and a thread whose heap is full ends the whole process. */
const LONGEST_LINE_FOR_A_THREAD = 16 * 2 ** 20;

/** On a worker, gives up an item whose line has passed the length that is safe there. */
export function leaveLongLineToMainThread(bytesSoFar: number): void {
  if (bytesSoFar >= LONGEST_LINE_FOR_A_THREAD && !process.getBuiltinModule("node:worker_threads").isMainThread)
    throw new Error("The line is too long for a thread.");
}

export function claimNext({ items, next }: SharedWork): number | undefined {
  const at = Atomics.add(next, 0, 1);
  return at < items.length ? at : undefined;
}

/** How many threads should work at once. Where that is one, it is the main thread. */
function threadsFor(
  { env }: Context,
  job: Pick<Job<never, never, never>, "bytesForAThread" | "threadBytes">,
  bytes: number,
): number {
  if (/^[1-9]\d?$/.test(env.ONSTYLE_THREADS ?? "")) return Number(env.ONSTYLE_THREADS);
  if (bytes < job.bytesForAThread || hasAddressSpaceLimit()) return 1;
  const os = process.getBuiltinModule("node:os");
  // A container's limit may be far below what the machine has free.
  const memory = Math.min(os.freemem(), process.constrainedMemory() || Infinity) * SHARE_OF_MEMORY;
  return Math.floor(Math.min(1 + bytes / job.bytesForAThread, os.availableParallelism(), memory / job.threadBytes));
}

/** Undefined where the system allows no more threads. */
function startThread(work: SharedWork): Worker | undefined {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const workerData = { ...work, context: { ...work.context, env: { ...work.context.env } } };
  try {
    return new Worker(`${work.context.bundleDir}/worker-thread.cjs`, { workerData, resourceLimits: RESOURCE_LIMITS });
  } catch {
    return undefined;
  }
}

/** Gives each item's result in the order of the items, so that no figure depends on the number of threads. */
export async function* resultsOf<Setting, Item, Result>(
  job: Job<Setting, Item, Result>,
  context: Context,
  { setting, items, bytes }: { setting: Setting; items: Item[]; bytes: number },
): AsyncGenerator<[Item, Result]> {
  const work = { job: job.name, context, setting, items, next: new Int32Array(new SharedArrayBuffer(4)) };
  const ready = new Map<number, string | undefined>();
  const running = new Set<Worker>();
  let wake = (): void => undefined;
  const threads = Math.min(threadsFor(context, job, bytes), items.length);
  while (threads > 1 && running.size < threads) {
    const thread = startThread(work);
    if (!thread) break;
    running.add(thread);
    thread.on("message", ([at, json]: Handover) => {
      ready.set(at, json);
      wake();
    });
    // What a thread fails to do is done here, where the same fault can be named.
    thread.on("error", () => undefined).on("exit", () => running.delete(thread) && wake());
  }
  const doHere = job.start(context, setting);
  try {
    for (const [due, item] of items.entries()) {
      while (!ready.has(due) && running.size > 0) await new Promise<void>((resume) => (wake = resume));
      const json = ready.get(due);
      ready.delete(due);
      yield [item, json === undefined ? await doHere(item) : JSON.parse(json)];
    }
  } finally {
    Atomics.store(work.next, 0, items.length);
    for (const thread of running) thread.unref();
  }
}
