import { relative } from "node:path";
import type { Task } from "../../core/comparison/experiment.ts";
import { openerOf, type PassedOver, type Tree, taskOf, whyNotAlone } from "../../core/comparison/replay.ts";
import { Failure } from "../../core/text/failure.ts";
import { fileName, shortPath } from "../../core/text/path.ts";
import type { Context } from "../../system/context.ts";
import { readAt, realPath, statOf, withOpenFile } from "../../system/disk/read.ts";
import { projectFolderOf, transcriptsByAge } from "../../system/history/transcript-files.ts";
import { turnsIn } from "../../system/history/turns.ts";
import { repositoryOf } from "../../system/host/repository.ts";
import { checkoutHistory } from "../../system/workspace/git.ts";

export interface Replay {
  tasks: Task[];
  passedOver: PassedOver[];
}

const HEAD_BYTES = 2 ** 22;

const headOf = (transcript: string): string =>
  withOpenFile(transcript, (fd) => readAt(fd, 0, Math.min(HEAD_BYTES, statOf(transcript)?.size ?? 0)).toString()) ?? "";

const isAnother = (spelling: string, path: string): boolean =>
  ![undefined, statOf(path)?.ino].includes(statOf(spelling)?.ino);

const folded = (path: string): string => path.normalize("NFC").toLowerCase();

function treeOf({ home, env }: Context, dir: string, root: string): Tree {
  const way = relative(root, dir);
  // The shell's own name for the folder may lead through a symlink.
  const typed = env.PWD && realPath(env.PWD) === dir ? env.PWD : dir;
  const typedRoot = way && typed.endsWith(`/${way}`) ? typed.slice(0, -way.length - 1) : root;
  const folders = [dir, typed, root, typedRoot].map((path): [string, string] => [
    path,
    relative(dir, realPath(path)) || ".",
  ]);
  return { home, folders, isAnother };
}

/** Tasks from the opening prompts of the latest sessions that were started in a folder. */
export async function replayOf(context: Context, dir: string, count: number): Promise<Replay> {
  const root = repositoryOf(dir)?.root;
  if (!root) throw new Failure("--replay runs each prompt at its own commit. Run it inside a git repository.");
  const commitAt = await checkoutHistory(context, root);
  const tree = treeOf(context, dir, root);
  const { tasks, passedOver }: Replay = { tasks: [], passedOver: [] };

  const read = (transcript: string): Task | string => {
    const [opening] = turnsIn(transcript);
    if (!opening) return "it has no prompt with an answer";
    // Different paths can share one transcript folder.
    const { cwd = dir } = opening;
    if (folded(cwd) !== folded(dir) || isAnother(cwd, dir)) return "it was started in another folder";
    const commit = commitAt(opening.time);
    if (!commit) return whyNotAlone(opening) ?? "git's reflog does not say which commit was checked out then";
    const task = taskOf(opening, tree, commit);
    if (tasks.some(({ name }) => name === task.name)) task.name += `-${tasks.length + 1}`;
    const isRepeat = tasks.some(({ prompts }) => prompts[0] === task.prompts[0]);
    return whyNotAlone(opening) ?? (isRepeat ? "a later session opens with the same prompt" : task);
  };
  // Claude Code names a project's folder in NFC.
  const folders = new Set([dir.normalize("NFC"), dir].map((path) => projectFolderOf(context, path)));
  const passOver = (transcript: string, reason: string): void =>
    void passedOver.push({ session: fileName(transcript).slice(0, 8), reason });
  const take = (transcript: string): void => {
    const task = read(transcript);
    if (typeof task === "string") passOver(transcript, task);
    else tasks.push(task);
  };
  const printed: string[] = [];
  for (const { transcript } of [...folders].flatMap((folder) => transcriptsByAge(folder))) {
    if (tasks.length === count) break;
    const opener = openerOf(headOf(transcript));
    if (opener === "user") take(transcript);
    else if (opener === "print") printed.push(transcript);
    else passOver(transcript, "a program started it");
  }
  // Someone who has typed no prompt here works through `claude -p`. For anyone else, those are likelier a script's.
  const worksByPrint = tasks.length === 0;
  for (const transcript of printed) {
    if (!worksByPrint) passOver(transcript, "it ran under `claude -p`, as scripts do");
    else if (tasks.length < count) take(transcript);
  }

  if (tasks.length > 0) return { tasks, passedOver };
  const reasons = [...new Set(passedOver.map(({ reason }) => reason))].slice(0, 5);
  const why = reasons.map((reason) => ` A session was skipped because ${reason}.`).join("") || " There is none.";
  throw new Failure(`No session started in ${shortPath(context, dir)} can be replayed.${why} Use --task or --suite.`);
}
