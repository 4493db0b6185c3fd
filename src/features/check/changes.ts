import type { Kind } from "../../core/checks/kinds.ts";
import { type Text, unreadable } from "../../core/checks/kinds.ts";
import { syntaxOf } from "../../core/comments/syntax.ts";
import type { OnProgress } from "../../core/text/progress.ts";
import { MAX_CHARACTERS, type Sources } from "../../core/written/call.ts";
import { type Change, rewritten, tidy } from "../../core/written/changes.ts";
import { isGenerated } from "../../core/written/generated.ts";
import { kindIn, textsLeftBy } from "../../core/written/left.ts";
import { isMarkdown } from "../../core/written/markdown.ts";
import { withoutMovedLines } from "../../core/written/moved.ts";
import { linkTarget, readText, statOf } from "../../system/disk/read.ts";
import { type ChangedFile, changedFilesIn, contentsOf, RAW_LIST } from "../../system/git/files.ts";
import type { Git } from "../../system/git/git.ts";
import type { Range } from "../../system/git/range.ts";
import { resolve } from "../../system/platform.ts";

// The comments and Markdown that some files gained.

/** A file with its text, which is undefined where it is too long or cannot be read. */
interface Versions {
  file: string;
  before?: string;
  after?: string;
}

interface Reading {
  sources: Sources;
  kinds: readonly Kind[];
  onRead?: OnProgress;
}

function textsIn(files: Versions[], { sources, kinds, onRead }: Reading): Text[] {
  const isRead = ({ before, after }: Versions): boolean =>
    before !== undefined && after !== undefined && !after.includes("\0");
  const changes = files
    .filter(isRead)
    .map(({ file, before, after }): Change => ({ file, ...rewritten(tidy(before), tidy(after)) }));
  // Any other file that cannot be read is taken to be a picture or data.
  const unread = files.filter(
    (one) =>
      !isRead(one) &&
      one.after !== "" &&
      (isMarkdown(one.file) || syntaxOf(one.file, "")) &&
      !isGenerated({ file: one.file, ...rewritten("", "") }),
  );
  return [
    ...withoutMovedLines(changes).flatMap((change, at) => {
      onRead?.(at, changes.length);
      return textsLeftBy([{ did: "change", change }], sources, kinds);
    }),
    ...unread
      .map(({ file }) => unreadable(kindIn(file), { file, path: sources.pathInProject(file) }))
      .filter(({ kind }) => kinds.includes(kind as Kind)),
  ];
}

/** All that is in these files counts as new. */
export const textsOfFiles = (files: string[], { onRead, ...reading }: Reading): Text[] =>
  files.flatMap((file, at) => {
    onRead?.(at, files.length);
    return textsIn([{ file, before: "", after: readText(file, MAX_CHARACTERS) }], reading);
  });

function changedSince(git: Git, base: string, { end }: Range): ChangedFile[] {
  const command =
    typeof end === "object"
      ? ["diff-tree", ...RAW_LIST, base, end.commit]
      : ["diff-index", ...RAW_LIST, ...(end === "index" ? ["--cached"] : []), base];
  return changedFilesIn(git.read([...command, "--"]).toString());
}

/** From the repository's root, without what git ignores. */
export const listedFiles = (git: Git, ...args: string[]): string[] =>
  git
    .read(["ls-files", "-z", "--exclude-standard", ...args])
    .toString()
    .split("\0")
    .filter(Boolean);

/** `git` must run in `root`. */
export function textsOfRange(git: Git, root: string, range: Range, reading: Reading): Text[] {
  const [changed = [], ...others] = range.bases.map((base) => changedSince(git, base, range));
  const inOthers = others.map((files) => new Map(files.map((file) => [file.path, file])));
  const untracked = range.end === "folder" ? listedFiles(git, "--others") : [];
  const files = [
    // A file gained nothing if it was only renamed, or is as one side of a merge had it.
    ...changed.filter(
      ({ path, before, after }) => (!before || before !== after) && inOthers.every((other) => other.has(path)),
    ),
    ...untracked.map(
      (path): ChangedFile => ({
        path,
        isGone: linkTarget(`${root}/${path}`) !== undefined || !statOf(`${root}/${path}`)?.isFile(),
      }),
    ),
  ];
  const earlierOf = ({ path, before }: ChangedFile): string[] =>
    [before, ...inOthers.map((other) => other.get(path)?.before)].filter((id) => id !== undefined);
  const contents = contentsOf(
    git,
    files.flatMap((file) => [...earlierOf(file), ...(file.after ? [file.after] : [])]),
  );
  const stored = (id: string): string | undefined => contents.get(id)?.toString();
  const versions = files.map((one): Versions => {
    const [file, earlier] = [resolve(root, one.path), earlierOf(one).map(stored)];
    const after = one.isGone ? "" : one.after ? stored(one.after) : readText(file, MAX_CHARACTERS);
    return { file, before: earlier.includes(undefined) ? undefined : earlier.join("\n"), after };
  });
  return textsIn(versions, reading);
}
