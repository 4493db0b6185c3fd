import { workerData } from "node:worker_threads";
import { sliceLine } from "../claude/transcript-slice.ts";
import { refresh } from "../usage/refresh.ts";
import { ledgerPath, loadLedger } from "../usage/store.ts";
import type { HelperData } from "./helpers.ts";

async function help({ sessions, claims }: HelperData): Promise<void> {
  for (const [index, session] of [...sessions.entries()].reverse()) {
    if (Atomics.exchange(claims, index, 1) === 0)
      await refresh(session, loadLedger(ledgerPath(session)), { slice: sliceLine });
  }
}

void help(workerData);
