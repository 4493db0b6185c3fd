import { parentPort, workerData } from "node:worker_threads";
import { claimEach, type Handover, type SharedWork } from "./readers.ts";
import { readSession } from "./scan.ts";

const work = workerData as SharedWork;

for (const [at, transcripts] of claimEach(work)) {
  const unread: string[] = [];
  const session = readSession({ ...transcripts, unread });
  // The caller meets the same obstacle, and names it.
  if (unread.length === 0) parentPort?.postMessage({ at, json: JSON.stringify(session) } satisfies Handover);
}
