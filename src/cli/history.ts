import { type History, readHistory } from "../report/history.ts";
import { fullCount } from "../text/numbers.ts";
import { drawProgress } from "./output.ts";

/** Shows progress once the scan has taken a second. */
export async function readHistoryVisibly(): Promise<History> {
  let nextDraw = Date.now() + 1000;
  try {
    return await readHistory((done, total) => {
      if (Date.now() < nextDraw) return;
      nextDraw = Date.now() + 100;
      drawProgress(`Reading transcripts: ${fullCount(done)} of ${fullCount(total)} sessions`);
    });
  } finally {
    drawProgress(undefined);
  }
}
