import { Failure } from "../../core/text/failure.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Environment } from "../context.ts";
import { type Git, isShallow } from "./git.ts";

// Which commits and files a check is about.

export interface Range {
  /** In words, to follow "in". */
  name: string;
  /** The arguments of `git log` for its commits. Empty where it has none. */
  commits: string[];
  /** A line is new where none of these trees has it. There are two in the middle of a merge. */
  bases: string[];
  /** A commit, the index, or the working folder. */
  end: { commit: string } | "index" | "folder";
}

const USUAL_BRANCHES = ["main", "master", "trunk"];

const commitOf = (git: Git, name: string): string | undefined =>
  git.ask("rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{commit}`);

const emptyTree = (git: Git): string => git.read(["hash-object", "-t", "tree", "--stdin"], "").toString().trim();

/** What a merge brings in was written elsewhere. */
const withMergeHead = (git: Git, base: string): string[] => [base, commitOf(git, "MERGE_HEAD") ?? []].flat();

export const stagedRange = (git: Git): Range => ({
  name: "the staged changes",
  commits: [],
  bases: withMergeHead(git, commitOf(git, "HEAD") ?? emptyTree(git)),
  end: "index",
});

/** In a shallow clone old commits look new, or a branch looks empty. */
function refuseShallow(git: Git): void {
  if (isShallow(git))
    throw new Failure(
      "This clone is shallow, so git cannot tell what was added. Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.",
      1,
      "shallow-clone",
    );
}

function forkPoint(git: Git, tip: string, others: string[], name: string): string {
  const base = git.ask("merge-base", tip, ...others);
  if (base) return base;
  throw new Failure(
    `There is no commit in common with ${name}. Give a range whose ends share a history.`,
    1,
    "unknown-range",
  );
}

function addedTo(git: Git, others: string[], name: string): Range {
  const base = forkPoint(git, "HEAD", others, name);
  return {
    name: `what was added to ${name}`,
    commits: ["HEAD", "--not", ...others],
    bases: withMergeHead(git, base),
    end: "folder",
  };
}

/** The default branch on each usual remote, or where there is none, the local one. What is not yet pushed is then new too. */
function defaultBranches(git: Git, env: Environment): string[] {
  const target = env.GITHUB_BASE_REF || env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME;
  const list = git.read(["for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes"]).toString();
  const refs = new Map(list.split("\n").map((line) => line.split(" ") as [string, string]));
  const named = refs.get("refs/remotes/origin/HEAD")?.replace("refs/remotes/origin/", "");
  for (const branch of target ? [target] : [named ?? [], USUAL_BRANCHES].flat()) {
    const remote = ["origin", "upstream"]
      .map((name) => `refs/remotes/${name}/${branch}`)
      .filter((ref) => refs.has(ref));
    if (remote.length > 0) return remote;
    if (refs.has(`refs/heads/${branch}`)) return [`refs/heads/${branch}`];
  }
  const fix = target
    ? `Run \`git fetch origin ${target}\`, or give actions/checkout \`fetch-depth: 0\`.`
    : "Name it, as in: onstyle check develop";
  throw new Failure(
    `This clone has no ${target ? `branch ${quoted(target)}` : "default branch"} to compare with. ${fix}`,
    1,
    "unknown-range",
  );
}

/** What this branch adds to the default branch, with the work that is not yet committed. */
export function branchRange(git: Git, env: Environment): Range {
  refuseShallow(git);
  if (!commitOf(git, "HEAD")) return { name: "the new files", commits: [], bases: [emptyTree(git)], end: "folder" };
  const branches = defaultBranches(git, env);
  const range = addedTo(git, branches, (branches[0] ?? "").replace(/^refs\/\w+\//, ""));
  // A branch adds no commit to itself.
  return branches[0] === git.ask("symbolic-ref", "--quiet", "HEAD")
    ? { ...range, name: "the uncommitted work" }
    : range;
}

/** `A..B`, `A...B` and `A^!` are commits alone. One name stands in for the default branch. */
export function namedRange(git: Git, typed: string): Range {
  refuseShallow(git);
  const isSpan = /\.\.|\^[!-]\d*$/.test(typed);
  const words = isSpan ? git.ask("rev-parse", "--revs-only", typed.replace("...", ".."), "--")?.split("\n") : [typed];
  const [tip, ...others] = (typed.startsWith("-") ? [] : (words ?? [])).map((word) =>
    commitOf(git, word.replace(/^\^/, "")),
  );
  if (!tip || others.includes(undefined))
    throw new Failure(
      `${quoted(typed)} is neither a file nor a range that git knows. Check its spelling, or fetch that branch first.`,
      1,
      "unknown-range",
    );
  if (!isSpan) return addedTo(git, [tip], typed);
  const excluded = others as string[];
  const base = excluded.length > 0 ? forkPoint(git, tip, excluded, typed) : emptyTree(git);
  // What one merge holds beyond its parents is new.
  return {
    name: typed,
    commits: [tip, "--not", ...excluded],
    bases: excluded.length > 1 ? excluded : [base],
    end: { commit: tip },
  };
}
