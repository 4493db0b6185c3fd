import { fullCount } from "../core/text/numbers.ts";
import { drawProgress } from "./output.ts";

/** `doing` takes the place of the line's first words from here on. */
type ShowProgress = (done: number, total: number, doing?: string) => void;

const PATIENCE_MS = 1000;
const REDRAW_MS = 100;

/** Shows what is being done, and how far it has come, once that has taken a second. */
export async function withProgress<Result>(
  firstDoing: string,
  work: (onProgress: ShowProgress) => Promise<Result>,
  { mayWaitForTyping = false } = {},
): Promise<Result> {
  let nextDraw = Date.now() + PATIENCE_MS;
  let line = (): string => `${firstDoing}...`;
  let isDrawn = false;
  function draw(): void {
    isDrawn = true;
    nextDraw = Date.now() + REDRAW_MS;
    drawProgress(line());
  }
  // The timer serves work that waits. Work that computes keeps it from running, and reports by itself.
  const timer = mayWaitForTyping ? undefined : setTimeout(draw, PATIENCE_MS).unref();
  try {
    return await work((done, total, doing = firstDoing) => {
      line = () => `${doing}: ${fullCount(done)} of ${fullCount(total)}`;
      if (Date.now() >= nextDraw) draw();
    });
  } finally {
    clearTimeout(timer);
    if (isDrawn) drawProgress(undefined);
  }
}

export const READING_SESSIONS = "Reading sessions";
export const ASKING_HOSTS = "Waiting for the hosts";
