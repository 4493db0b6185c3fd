import { type Kind, type Text, WRITTEN_KINDS } from "../../core/checks/kinds.ts";
import { actsOf } from "../../core/written/acts.ts";
import { type Act, fileOf, type ProjectFiles } from "../../core/written/call.ts";
import { textsLeftBy } from "../../core/written/left.ts";
import type { PastTurn } from "../history/turns.ts";
import { sourcesAfter } from "./sources.ts";

// The source for a whole turn. The Stop hook, `audit` and `compare` all read a turn here.

/** Later commands may name a file that the turn wrote, as `git commit -F` does. */
function noteFiles(files: Map<string, string>, acts: Act[]): void {
  for (const act of acts)
    if (act.did === "change" && act.change.isWhole) files.set(act.change.file, act.change.text);
    else files.delete(fileOf(act));
}

/** What a turn's calls left, with those of its subagents. `isNew` leaves out the calls that a fork copied. */
export async function writtenIn(
  turn: PastTurn,
  kinds: readonly Kind[],
  project: ProjectFiles,
  isNew: (key: number) => boolean = () => true,
): Promise<Text[]> {
  const files = new Map<string, string>();
  const sources = sourcesAfter(project, files);
  const acts: Act[] = [];
  for (const call of turn.calls()) {
    // A message's file may be written in one call and used in the next, so files are followed for every kind.
    const own = await actsOf(call, sources, WRITTEN_KINDS);
    noteFiles(files, own);
    if (isNew(call.key)) acts.push(...own);
  }
  return textsLeftBy(acts, sources, kinds);
}
