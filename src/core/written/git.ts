import { type Arguments, hasAny, parseArguments, valuesOf } from "../shell/arguments.ts";
import { logicalPath, type Started } from "../shell/state.ts";
import { UNSEEN } from "../shell/words.ts";
import type { Act } from "./call.ts";
import { isGitsOwnFile, trimmed, withoutGitComments } from "./messages.ts";

// Which words of a git command are a commit's message.

/** The options that take a value. */
const GIT = "C c git-dir work-tree namespace config-env";
const COMMIT =
  "m message F file C c reuse-message reedit-message fixup squash author date t template trailer cleanup pathspec-from-file s strategy X";

/** git adds this trailer for `-s`, with a name that the command does not show. */
const SIGN_OFF = "Signed-off-by: Name <address>";

/** git strips its own # lines only where it is told to, or opens an editor. A file that it prepared has them too. */
function stripsComments(git: Arguments, commit: Arguments, file = ""): boolean {
  const configured = valuesOf(git, "c").findLast((setting) => setting.startsWith("commit.cleanup="));
  const mode = valuesOf(commit, "cleanup").at(-1) ?? configured?.split("=")[1];
  return mode ? mode === "strip" : hasAny(commit, "e edit") || isGitsOwnFile(file);
}

/** As by `git reset --soft HEAD~2`. A reset that names files moves no branch. */
function commitsUndoneBy(args: string[]): number {
  const [commit = "", file] = args.filter((word) => !word.startsWith("-"));
  const [goesBack, carets, count = "1"] = /^(?:HEAD|@)(?:(\^+)|~(\d+)?)$/.exec(commit) ?? [];
  return goesBack && !file ? (carets?.length ?? Number(count)) : 0;
}

export function gitActs({ args, cwd, read }: Started): Act[] {
  const git = parseArguments(args, GIT, { stopAtOperand: true });
  const [action, ...rest] = git.operands;
  const folders = valuesOf(git, "C");
  const target = folders.reduce(logicalPath, cwd);
  if (action === "reset") return [{ did: "undo", commits: commitsUndoneBy(rest), target }];
  if (action === "restore" || action === "checkout") {
    const restored = parseArguments(rest, "b B s source");
    const files =
      hasAny(restored, "b B") || (hasAny(restored, "S staged") && !hasAny(restored, "W worktree"))
        ? []
        : restored.operands;
    return files.map((file) => ({ did: "unsettle", file: logicalPath(target, file) }));
  }
  // To `git commit`, -s is a sign-off and takes no value.
  const commit = parseArguments(rest, action === "commit" ? COMMIT.replace(" s ", " ") : COMMIT);
  if ((action !== "commit" && action !== "merge") || hasAny(commit, "dry-run help h")) return [];
  const file = valuesOf(commit, "F file").at(-1);
  const paragraphs = [...valuesOf(commit, "m message"), ...(file ? [read(file, folders)] : [])];
  const trailers = valuesOf(commit, "trailer").map((trailer) => trailer.replace(/^([\w-]+)[=:] */, "$1: "));
  const isReused = paragraphs.length === 0;
  // A commit with no new text, such as a fixup, is still the one that a later amendment changes.
  if (isReused && trailers.length === 0 && (action === "merge" || hasAny(commit, "amend"))) return [];
  if (!isReused && hasAny(commit, action === "commit" ? "s signoff" : "signoff")) trailers.push(SIGN_OFF);
  const kept = isReused && trailers.length > 0 ? [UNSEEN] : [];
  const message = [...kept, ...paragraphs, trailers.join("\n")].map(trimmed).join("\n\n");
  return [
    {
      did: "publish",
      kind: "commit",
      body: stripsComments(git, commit, file) ? withoutGitComments(message) : message,
      target,
      replaces: hasAny(commit, "amend") && !isReused,
      isSilent: hasAny(commit, "q quiet") || action === "merge",
      isMerge: action === "merge",
    },
  ];
}
