import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { SessionFiles } from "../claude/transcript-files.ts";
import { bundleDir } from "../install/bundle.ts";

const MAX_HELPERS = 2;

export interface HelperData {
  sessions: SessionFiles[];
  /** One cell a session, set by the thread that takes it. */
  claims: Int32Array;
}

/**
 * Threads that store the ledgers of sessions from the end of the list, while the caller works from its start.
 * Whatever they fail to store, the caller reads for itself.
 */
export function startHelpers(workerData: HelperData): Promise<unknown> {
  const start = (): Promise<unknown> => {
    const worker = new Worker(`${bundleDir()}/report-helper.cjs`, {
      workerData,
      resourceLimits: { maxYoungGenerationSizeMb: 4 },
    });
    return new Promise((done) => worker.on("error", done).on("exit", done));
  };
  return Promise.all(Array.from({ length: Math.min(availableParallelism() - 1, MAX_HELPERS) }, start));
}
