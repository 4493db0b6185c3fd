import type { Worker } from "node:worker_threads";
import type { Context } from "../context.ts";
import { hasAddressSpaceLimit } from "../platform.ts";

// Shares a list of work among the cores. Each thread, the main one too, claims the next item that no other has.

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

/** Text crosses between threads faster than objects do. */
export type Handover = [at: number, json: string];

/** The threads together take at most this share of the memory that is free. */
const SHARE_OF_MEMORY = 0.25;
/** A larger young generation costs memory and gains no time. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 16 };

export function claimNext({ items, next }: SharedWork): number | undefined {
  const at = Atomics.add(next, 0, 1);
  return at < items.length ? at : undefined;
}

/** How many threads to start beside the main one. */
function threadsFor(
  { env }: Context,
  job: Pick<Job<never, never, never>, "bytesForAThread" | "threadBytes">,
  bytes: number,
): number {
  if (/^[1-9]\d?$/.test(env.ONSTYLE_THREADS ?? "")) return Number(env.ONSTYLE_THREADS) - 1;
  if (bytes < job.bytesForAThread || hasAddressSpaceLimit()) return 0;
  const os = process.getBuiltinModule("node:os");
  // A container's limit may be far below what the machine has free.
  const memory = Math.min(os.freemem(), process.constrainedMemory() || Infinity) * SHARE_OF_MEMORY;
  return Math.floor(Math.min(bytes / job.bytesForAThread, os.availableParallelism() - 1, memory / job.threadBytes));
}

function startThread(work: SharedWork): Worker {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const workerData = { ...work, context: { ...work.context, env: { ...work.context.env } } };
  return new Worker(`${work.context.bundleDir}/worker-thread.cjs`, { workerData, resourceLimits: RESOURCE_LIMITS });
}

/** Gives each item's result in the order of the items, so that no figure depends on the number of threads. */
export async function* resultsOf<Setting, Item, Result>(
  job: Job<Setting, Item, Result>,
  context: Context,
  { setting, items, bytes }: { setting: Setting; items: Item[]; bytes: number },
): AsyncGenerator<[Item, Result]> {
  const work = { job: job.name, context, setting, items, next: new Int32Array(new SharedArrayBuffer(4)) };
  const ready = new Map<number, () => Result>();
  const running = new Set<Worker>();
  let wake = (): void => undefined;
  for (let count = Math.min(threadsFor(context, job, bytes), items.length - 1); count > 0; count--) {
    const thread = startThread(work);
    running.add(thread);
    thread.on("message", ([at, json]: Handover) => {
      ready.set(at, () => JSON.parse(json));
      wake();
    });
    // What a thread fails to do is done here, where the same fault can be named.
    thread.on("error", () => undefined).on("exit", () => running.delete(thread) && wake());
  }
  const doItem = job.start(context, setting);
  const doHere = (at: number): Result | Promise<Result> => doItem(items[at] as Item);

  async function workUntilReady(due: number): Promise<void> {
    while (!ready.has(due)) {
      const at = claimNext(work);
      if (at === undefined && running.size === 0) return;
      if (at !== undefined) {
        const result = await doHere(at);
        ready.set(at, () => result);
      }
      // The other threads' results arrive only while this one waits.
      if (running.size > 0)
        await new Promise<void>((resume) => {
          if (at === undefined) wake = resume;
          else setImmediate(resume);
        });
    }
  }

  try {
    for (const [due, item] of items.entries()) {
      await workUntilReady(due);
      yield [item, ready.get(due)?.() ?? (await doHere(due))];
      ready.delete(due);
    }
  } finally {
    Atomics.store(work.next, 0, items.length);
    for (const thread of running) thread.unref();
  }
}
