import { sourceOf } from "../../core/usage/session.ts";
import type { Context } from "../context.ts";
import { isRecent, statePath } from "../disk/state.ts";
import { writePrivate } from "../disk/write.ts";
import { currentUsage } from "./open-session.ts";
import { ProjectHistory } from "./project.ts";
import { readSession } from "./scan.ts";
import { isCompareFolder, projectNamesIn, projectsDir, sessionAt } from "./transcript-files.ts";

/** Claude Code waits for the end of a session, so other sessions get only a moment. */
const OTHERS_BUDGET_MS = 200;
/** A larger session is read in steps, as one deadline may not cover it. */
const BYTES_IN_A_MOMENT = 2 ** 20;

/** False where the deadline came first. Each call reads something, however long it took to load what is stored. */
async function storeProject(context: Context, name: string, deadline: number): Promise<boolean> {
  const project = await ProjectHistory.load(context, name);
  const isDone = project.changed.every((transcripts, at) => {
    if (at > 0 && Date.now() > deadline) return false;
    if (project.hasGrown(transcripts) || sourceOf(transcripts.files).bytes > BYTES_IN_A_MOMENT)
      return project.readOn(transcripts, deadline);
    project.accept(readSession(transcripts));
    return true;
  });
  project.save();
  if (project.failure) throw project.failure;
  return isDone;
}

/** Once a day. What is left when the time runs out is done when the next session ends. */
async function storeEveryProject(context: Context, deadline: number): Promise<void> {
  const doneWith = (part: string): string => statePath(context, "chores", `stored ${part}`);
  if (isRecent(doneWith("/"))) return;
  for (const name of projectNamesIn([projectsDir(context)], []).filter((name) => !isRecent(doneWith(name)))) {
    if (!(await storeProject(context, name, deadline))) return;
    writePrivate(doneWith(name), "");
    if (Date.now() > deadline) return;
  }
  writePrivate(doneWith("/"), "");
}

/** Stores a session that has ended, and then others. `unended` are the transcripts of those that run or were killed. */
export async function storeSession(context: Context, transcript: string, unended: Iterable<string>): Promise<void> {
  const isUsers = (path: string): boolean => !isCompareFolder(sessionAt(path).folder);
  if (!isUsers(transcript) || !currentUsage(context, transcript).caughtUp) return;
  const deadline = Date.now() + OTHERS_BUDGET_MS;
  for (const other of unended) {
    if (isUsers(other) && !currentUsage(context, other, undefined, deadline).caughtUp) break;
    if (Date.now() > deadline) break;
  }
  await storeEveryProject(context, deadline);
}
