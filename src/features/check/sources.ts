import { dirname } from "node:path";
import { isInFile, type Kind, type Text } from "../../core/checks/kinds.ts";
import { isAutomatic } from "../../core/checks/subject.ts";
import { Failure } from "../../core/text/failure.ts";
import { printable, quoted } from "../../core/text/printable.ts";
import type { OnProgress } from "../../core/text/progress.ts";
import type { Sources } from "../../core/written/call.ts";
import { tidy } from "../../core/written/changes.ts";
import { messageText, withoutGitComments } from "../../core/written/messages.ts";
import { type Sample, textsOfSample } from "../../core/written/sample.ts";
import type { Context } from "../../system/context.ts";
import { linkTarget, pathsUnder, statOf } from "../../system/disk/read.ts";
import { commitsIn } from "../../system/git/commits.ts";
import { gitIn } from "../../system/git/git.ts";
import { branchRange, namedRange, type Range, stagedRange } from "../../system/git/range.ts";
import { repositoryOf } from "../../system/host/repository.ts";
import { resolve } from "../../system/platform.ts";
import { readInput, samplesIn } from "../../system/rules/input.ts";
import { listedFiles, textsOfFiles, textsOfRange } from "./changes.ts";

// What `check` was given, as texts.

export interface CheckRequest {
  /** A range, files, or with `kinds` a text. */
  words: string[];
  staged?: boolean;
  /** The file of a commit's message. */
  message?: string;
  kinds?: Kind[];
  onRead?: OnProgress;
}

export interface Given {
  /** In words, to follow "in". */
  name?: string;
  /** The kinds of text that it can hold. */
  kinds: Kind[];
  texts(kinds: Kind[]): Text[];
}

const IN_A_CHANGE: Kind[] = ["commit", "comment", "markdown"];
const HASH_CHARACTERS = 10;

/** Merges, reverts and fixups have a message that git wrote. */
function commitTexts(message: string, place: Pick<Text, "commit" | "file" | "line">): Text[] {
  const text = messageText({ kind: "commit", body: message }, []);
  return text && !isAutomatic(text.subject ?? "") ? [{ ...text, commit: undefined, ...place }] : [];
}

async function givenMessage(context: Context, file: string): Promise<Given> {
  const written = tidy(await readInput(file));
  const git = gitIn(context, context.cwd);
  const setting = git.ask("config", "core.commentChar");
  // Where git chooses the mark, its own comment has a line with that mark alone.
  const mark = setting === "auto" ? written.match(/^[#;@!$%^&|:]$/gm)?.at(-1) : setting;
  // git sets this editor for a hook where it opens none, and then keeps the lines that look like comments.
  const message = context.env.GIT_EDITOR === ":" ? written : withoutGitComments(written, mark);
  const isAmendedMerge = (): boolean =>
    git.ask("log", "--no-walk", "--merges", "--format=%B")?.trim() === message.trim();
  const isMerge = statOf(`${dirname(file)}/MERGE_HEAD`) !== undefined || isAmendedMerge();
  const line = written.split("\n").indexOf(message.trim().split("\n", 1)[0] ?? "") + 1 || 1;
  return {
    kinds: ["commit"],
    texts: () => (isMerge ? [] : commitTexts(message, { file: file === "-" ? undefined : resolve(file), line })),
  };
}

function givenRange(context: Context, sources: Sources, { words: [typed], staged, onRead }: CheckRequest): Given {
  const root = repositoryOf(context.cwd)?.root;
  if (!root) {
    const cause = typed ? `${quoted(typed)} is not a file, and this` : "This";
    throw new Failure(
      `${cause} folder is not in a git repository. Run this in one, or name the files to check.`,
      1,
      "no-repository",
    );
  }
  const git = gitIn(context, root);
  // A fault of the repository itself, such as another owner, is best told in git's words.
  git.read(["rev-parse", "--git-dir"]);
  const range: Range = staged ? stagedRange(git) : typed ? namedRange(git, typed) : branchRange(git, context.env);
  const commits = (): Text[] =>
    commitsIn(git, ["--reverse", ...range.commits]).flatMap(({ hash, message }) =>
      commitTexts(message, { commit: hash.slice(0, HASH_CHARACTERS) }),
    );
  return {
    name: range.name,
    kinds: staged ? IN_A_CHANGE.filter(isInFile) : IN_A_CHANGE,
    texts: (kinds) => [
      ...(kinds.includes("commit") && range.commits.length > 0 ? commits() : []),
      ...(kinds.some(isInFile) ? textsOfRange(git, root, range, { sources, kinds, onRead }) : []),
    ],
  };
}

function filesAt(context: Context, word: string): string[] {
  const [path, stats] = [resolve(word), statOf(word)];
  if (stats?.isFile()) return [path];
  if (!stats?.isDirectory())
    throw new Failure(`${quoted(word)} is not a file or a folder. Check the path, or give one range alone.`);
  const names = repositoryOf(path) ? listedFiles(gitIn(context, path), "--cached", "--others") : pathsUnder(path);
  return names.map((name) => `${path}/${name}`).filter((file) => !linkTarget(file) && statOf(file)?.isFile());
}

/** A text has more than one word, and a range has no blank. */
function isRange(context: Context, [word = "", another]: string[]): boolean {
  if (another !== undefined || word === "-" || /\s/.test(word)) return false;
  const stats = statOf(word);
  if (
    stats?.isDirectory() &&
    repositoryOf(context.cwd) &&
    gitIn(context, context.cwd).ask("rev-parse", "--verify", "--quiet", `refs/heads/${word}`)
  )
    throw new Failure(
      `${quoted(word)} is both a folder and a branch. Write ./${printable(word)} for the folder, or heads/${printable(word)} for the branch.`,
      2,
    );
  return !stats;
}

/** Two words are a title and a body, and the body may be in a file. */
async function samplesGiven([title = "-", ...rest]: string[]): Promise<Sample[]> {
  const [body = ""] = rest;
  const isBodyInFile = rest.length === 1 && !statOf(title) && (body === "-" || statOf(body)?.isFile());
  return isBodyInFile ? [{ text: `${title}\n\n${await readInput(body)}` }] : samplesIn([title, ...rest], "\n\n");
}

export async function givenBy(context: Context, sources: Sources, request: CheckRequest): Promise<Given> {
  const { words, message, kinds, onRead } = request;
  if (message !== undefined) return givenMessage(context, message);
  const mayBeInChange = kinds?.some((kind) => IN_A_CHANGE.includes(kind)) ?? true;
  if (mayBeInChange && isRange(context, words)) return givenRange(context, sources, request);
  if (!kinds || (kinds.every(isInFile) && words.every((word) => statOf(word)?.isDirectory()))) {
    const files = [...new Set(words.flatMap((word) => filesAt(context, word)))];
    return {
      kinds: IN_A_CHANGE.filter(isInFile),
      texts: (wanted) => textsOfFiles(files, { sources, kinds: wanted, onRead }),
    };
  }
  const samples = await samplesGiven(words);
  const placed = (text: Text, file?: string): Text => ({
    line: 1,
    ...text,
    commit: undefined,
    file: file && resolve(file),
  });
  return {
    kinds,
    texts: (wanted) =>
      wanted.flatMap((kind) =>
        samples.flatMap((sample) => textsOfSample(kind, sample, sources).map((text) => placed(text, sample.file))),
      ),
  };
}
