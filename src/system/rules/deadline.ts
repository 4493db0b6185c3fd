import { Script } from "node:vm";

const WORK = "onstyleWork";
const callWork = new Script(`${WORK}()`);
let isShared = false;

/** Undefined where the work fails or the time is up. Only the engine can stop a regular expression that has run away. */
export function within<Result>(milliseconds: number, work: () => Result): Result | undefined {
  try {
    Object.assign(globalThis, { [WORK]: work });
    return isShared || milliseconds === Infinity ? work() : callWork.runInThisContext({ timeout: milliseconds });
  } catch {
    return undefined;
  }
}

/** Long work shares one deadline of `BATCH_MS` among this many texts. */
export const BATCH_TEXTS = 300;
export const BATCH_MS = 1000;

/** A deadline starts a thread. So work that sets many first runs under a single one, and again in the usual way if that passes. */
export function sharingOneDeadline<Result>(milliseconds: number, work: () => Result): Result {
  const result = within(milliseconds, () => {
    isShared = true;
    return work();
  });
  isShared = false;
  return result ?? work();
}
