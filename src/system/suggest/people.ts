import type { Text } from "../../core/checks/kinds.ts";
import { syntaxOf } from "../../core/comments/syntax.ts";
import type { Evidence } from "../../core/suggest/evidence.ts";
import type { LimitedKind } from "../../core/suggest/limits.ts";
import type { Sources } from "../../core/written/call.ts";
import { rewritten, tidy } from "../../core/written/changes.ts";
import { textsLeftBy } from "../../core/written/left.ts";
import { messageText } from "../../core/written/messages.ts";
import { type Commit, commitsIn } from "../git/commits.ts";
import { changedFilesIn, contentsOf, RAW_LIST } from "../git/files.ts";
import { type Git, isShallow } from "../git/git.ts";
import { proseOf } from "../rules/checker.ts";

// How the people of a repository write, as against its models and bots.

const COMMITS_SEARCHED = 5000;
const COMMITS_READ = 300;
const FILES_READ = 400;
/** A commit of more files is an import or a reformat, and not someone's writing. */
const MAX_FILES_IN_COMMIT = 20;
const ENOUGH_COMMITS = 30;

const BOT = /\[bot\]|\b(?:dependabot|renovate|github-actions|copilot)\b|@anthropic\.com>/i;
const MODELS_MARK =
  /^(?:(?:co-authored|assisted)-by:.*(?:@anthropic\.com|\b(?:copilot|cursor|codex|aider|gemini)\b)|.{0,3}generated (?:with|by) \[?claude|claude-session:)/im;

/** A model's commit may bear no mark, so those from before any model worked here are the surest. */
function peoplesCommits(git: Git, { firstTimeHere, subjects }: Evidence): Commit[] {
  const all = git.ask("rev-parse", "--verify", "HEAD") ? commitsIn(git, [`--max-count=${COMMITS_SEARCHED}`]) : [];
  const isModels = ({ message }: Commit): boolean =>
    MODELS_MARK.test(message) || subjects.has(message.split("\n", 1)[0] ?? "");
  const since = Math.min(firstTimeHere, all.findLast(isModels)?.time ?? Infinity);
  const unmarked = all.filter((commit) => !isModels(commit) && !BOT.test(commit.author));
  const early = unmarked.filter(({ time }) => time < since);
  return (early.length >= ENOUGH_COMMITS ? early : unmarked).slice(0, COMMITS_READ);
}

function commentsOf(git: Git, commits: Commit[], sources: Sources): Text[] {
  const hashes = commits.map(({ hash }) => `${hash}\n`).join("");
  // In a shallow clone, the oldest commit seems to add every file, whoever wrote it.
  const lists = git
    .read(["diff-tree", "--stdin", ...(isShallow(git) ? [] : ["--root"]), ...RAW_LIST], hashes)
    .toString();
  const byCommit = lists.split(/(?<=^|\0)[\da-f]{40,64}\0/).map(changedFilesIn);
  const small = byCommit.filter(({ length }) => length <= MAX_FILES_IN_COMMIT);
  const files = (small.length >= ENOUGH_COMMITS ? small : byCommit)
    .flat()
    .filter(({ path, after }) => after && syntaxOf(path, ""))
    .slice(0, FILES_READ);
  const contents = contentsOf(
    git,
    files.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()),
  );
  const textOf = (id = ""): string => tidy(contents.get(id)?.toString());
  return files.flatMap(({ path, before, after }) => {
    const change = { file: `/${path}`, ...rewritten(textOf(before), textOf(after)) };
    return textsLeftBy([{ did: "change", change }], sources, ["comment"]);
  });
}

/** Gives the words of each of their texts of a kind, counted as Claude's are. */
export function peoplesWords(git: Git, evidence: Evidence, sources: Sources): (kind: LimitedKind) => number[] {
  const commits = peoplesCommits(git, evidence);
  return (kind) => {
    const texts =
      kind === "comment"
        ? commentsOf(git, commits, sources)
        : commits.flatMap(({ message }) => messageText({ kind, body: message }, []) ?? []);
    return texts.flatMap(({ text, isPartial }) => (isPartial ? [] : (proseOf(text)?.words ?? [])));
  };
}
