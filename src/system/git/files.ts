import { Failure } from "../../core/text/failure.ts";
import { MAX_CHARACTERS } from "../../core/written/call.ts";
import type { Git } from "./git.ts";

// The files that a change touched, and what they held.

export interface ChangedFile {
  /** From the repository's root. */
  path: string;
  /** The ids of its contents. One is undefined where there was no such file, or it is only in the working folder. */
  before?: string;
  after?: string;
  /** It was deleted, or is now a link. */
  isGone: boolean;
}

/** Makes git's diff commands list their files as `changedFilesIn` reads them. */
export const RAW_LIST = ["--raw", "-r", "-z", "--no-abbrev", "--find-renames", "--ignore-submodules"];

const ENTRY = /:(\d+) (\d+) (\w+) (\w+) (?:[RC]\d*\0[^\0]+|\w+)\0([^\0]+)\0/g;

/** A link holds no text of its own. */
export function changedFilesIn(list: string): ChangedFile[] {
  const idOf = (mode = "", id = ""): string | undefined => (mode.startsWith("100") && /[^0]/.test(id) ? id : undefined);
  return [...list.matchAll(ENTRY)].map(([, oldMode, mode = "", oldId, id, path = ""]) => ({
    path,
    before: idOf(oldMode, oldId),
    after: idOf(mode, id),
    isGone: !mode.startsWith("100"),
  }));
}

/** By their ids. One that is too long to check is left out. */
export function contentsOf(git: Git, ids: string[]): Map<string, Buffer> {
  const contents = new Map<string, Buffer>();
  if (ids.length === 0) return contents;
  const sizes = git.read(["cat-file", "--batch-check"], [...new Set(ids)].join("\n")).toString();
  if (/ missing$/m.test(sizes))
    throw new Failure("This clone lacks the contents of some files. Clone it again without --filter.");
  const wanted = [...sizes.matchAll(/^(\w+) blob (\d+)$/gm)].filter(([, , size]) => Number(size) <= MAX_CHARACTERS);
  const output = git.read(["cat-file", "--batch"], wanted.map(([, id]) => id).join("\n"));
  let at = 0;
  for (const [header, id = "", size] of wanted) {
    at += header.length + 1;
    contents.set(id, output.subarray(at, at + Number(size)));
    at += Number(size) + 1;
  }
  return contents;
}
