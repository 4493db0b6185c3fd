import type { Git } from "./git.ts";

export interface Commit {
  hash: string;
  /** In seconds since the epoch. */
  time: number;
  /** With the address. */
  author: string;
  message: string;
}

/** The commits that these arguments of `git log` choose, without merges, the latest first. */
export function commitsIn(git: Git, args: string[]): Commit[] {
  const format = "--format=%H%n%at%n%an <%ae>%n%B";
  const log = git.read(["log", "-z", "--no-merges", "--no-notes", "--encoding=UTF-8", format, ...args, "--"]);
  return log
    .toString()
    .split("\0")
    .filter(Boolean)
    .map((entry) => {
      const [hash = "", time, author = "", ...lines] = entry.split("\n");
      return { hash, time: Number(time), author, message: lines.join("\n") };
    });
}
