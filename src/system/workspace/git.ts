import { Failure } from "../../core/text/failure.ts";
import { printable } from "../../core/text/printable.ts";
import { type Context, environmentWithout } from "../context.ts";
import { readText, statOf } from "../disk/read.ts";
import { writePrivate } from "../disk/write.ts";
import { NO_PROGRAMS, OFFLINE } from "../git/git.ts";
import { type Ran, shellFor } from "../programs/run.ts";

/** The repository at `root` and no other, whatever the environment or its configuration says, with none of its programs run. */
async function git(context: Context, root: string, ...args: string[]): Promise<Ran> {
  const env = environmentWithout(context, /^GIT_(INDEX_FILE|COMMON_DIR)$/);
  const options = [`--git-dir=${root}/.git`, `--work-tree=${root}`, ...NO_PROGRAMS];
  const $ = await shellFor(context, { env: { ...env, ...OFFLINE } });
  return $`git -C ${root} ${options} ${args}`;
}

/** Gives the commit that was checked out at a time in seconds. Git's log of HEAD knows, by default for 90 days. */
export async function checkoutHistory(context: Context, root: string): Promise<(time: number) => string | undefined> {
  const { stdout } = await git(context, root, "log", "--walk-reflogs", "--date=unix", "--format=%H %gd", "HEAD", "--");
  const moves = [...stdout.matchAll(/^(\w+) HEAD@\{(\d+)\}$/gm)];
  return (time) => moves.find(([, , at]) => Number(at) <= time)?.[1];
}

export const hasCommit = async (context: Context, root: string, commit: string): Promise<boolean> =>
  (await git(context, root, "cat-file", "-e", `${commit}^{commit}`)).exitCode === 0;

/** Keeps a file that we changed in a copy out of `git status`, where the model or a check would find it. */
export async function hideFromGit(context: Context, root: string, file: string): Promise<void> {
  if (!statOf(`${root}/.git`)) return;
  const exclude = `${root}/.git/info/exclude`;
  const isTracked = (await git(context, root, "update-index", "--skip-worktree", file)).exitCode === 0;
  if (!isTracked) writePrivate(exclude, `${readText(exclude) ?? ""}\n/${file}\n`);
}

/** Takes a copy back to a commit. What git ignores stays, such as installed packages, and so does Claude Code's set-up. */
export async function rewind(context: Context, root: string, commit: string): Promise<void> {
  const clean = ["clean", "-fdq", "-e", ".claude", "-e", "CLAUDE.local.md", "-e", ".mcp.json"];
  for (const args of [clean, ["checkout", "-qf", "--detach", commit]]) {
    const { exitCode, stderr } = await git(context, root, ...args);
    if (exitCode !== 0) throw new Failure(`git could not take the copy back to ${commit}: ${printable(stderr).trim()}`);
  }
}
