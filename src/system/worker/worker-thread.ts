import { parentPort, workerData } from "node:worker_threads";
import { judging } from "../audit/judge.ts";
import { reading } from "../history/readers.ts";
import { claimNext, type Handover, type Job, type SharedWork } from "../threads/pool.ts";

// The entry of each thread that the pool starts.

const JOBS: { name: string }[] = [reading, judging];

async function doShare(work: SharedWork): Promise<void> {
  const job = JOBS.find(({ name }) => name === work.job) as Job<unknown, unknown, unknown>;
  const doItem = job.start(work.context, work.setting);
  for (let at = claimNext(work); at !== undefined; at = claimNext(work)) {
    try {
      parentPort?.postMessage([at, JSON.stringify(await doItem(work.items[at]))] satisfies Handover);
    } catch {
      parentPort?.postMessage([at] satisfies Handover);
    }
  }
}

void doShare(workerData);
