import type { Change } from "./changes.ts";
import { counted, takeFrom } from "./net-change.ts";

/** A line that left one file and came into another is not new. */
export function withoutMovedLines(changes: Change[]): Change[] {
  const gone = counted(changes.flatMap(({ removed }) => removed));
  if (gone.size === 0) return changes;
  return changes.map((change) => ({
    ...change,
    added: new Map([...change.added].filter(([, line]) => !takeFrom(gone, line))),
  }));
}
