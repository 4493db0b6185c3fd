import { futimesSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { CLOCK_SLACK_MS } from "../../core/session/session-style.ts";
import { groupBy } from "../../core/text/maps.ts";
import { shellWord } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { type PathsRead, statOf } from "../disk/read.ts";
import { bestEffort, discard, stateFolder, statePath } from "../disk/state.ts";
import { creatingPrivateFolder, replaceFile } from "../disk/write.ts";

/** Some shells compare times in whole seconds. */
const SHELL_TICK_MS = 1000;

export const endIdling = (context: Context, session: string): void =>
  discard(context, statePath(context, "idle", session));

/** A parsed copy of a file says nothing that the file does not. */
const isWatched = (context: Context, path: string): boolean =>
  !path.startsWith(`${stateFolder(context, "cache")}/parsed-`);

/** Of it only its presence matters. */
const isGitFolder = (path: string): boolean => path.endsWith("/.git");

function writeDated(context: Context, path: string, text: string, ms: number): void {
  const setTime = (fd: number): void => futimesSync(fd, ms / 1000, ms / 1000);
  bestEffort(context, () => creatingPrivateFolder(path, () => replaceFile(path, text, 0o600, setTime)));
}

/**
 * `cp -p` and `rsync` can give a changed file an older time. A shell can only compare two files' times, and Node
 * cannot copy one exactly, so the test is that the time still lies between those of two empty files.
 */
function sameTimeTest(context: Context, path: string, { mtimeMs }: Stats): string {
  const [before, after] = [-1, 1].map((offset) => {
    const ms = Math.max(Math.round(mtimeMs) + offset, 0);
    const marker = statePath(context, "idle", `time-${ms}`);
    if (!statOf(marker)) writeDated(context, marker, "", ms);
    return shellWord(marker);
  });
  const word = shellWord(path);
  return `[ -e ${before} ] && [ ! ${word} -ot ${before} ] && [ -e ${after} ] && [ ! ${word} -nt ${after} ]`;
}

/** What an answer rests on. */
interface Basis {
  cwd: string;
  paths: PathsRead;
  readAt: number;
}

/** Ends the hook, or where only some tools are idle, reads the payload to see and else puts it back. */
function endingOf(tools: string[]): string {
  if (tools.length === 0) return "exit 0";
  // Inside a JSON string these quotes would be escaped, so no text can pass for them.
  const patterns = tools.map((tool) => `*'"tool_name":"${tool}"'*`);
  return `payload=$(cat)\ncase $payload in ${patterns.join(" | ")}) exit 0 ;; esac\nexec <<END\n$payload\nEND`;
}

/** Lets the launcher end `entries` before Node starts, until one of the paths that were read since `readAt` changes. */
export function letIdle(context: Context, session: string, entries: string[], { cwd, paths, readAt }: Basis): void {
  // An older list must not stay where the new one cannot be written.
  endIdling(context, session);
  // Windows starts the hooks with no shell, so nothing there would read it.
  if (entries.length === 0 || context.windowsDir) return;
  const conditions = [
    `[ "\${CLAUDE_PID:-}" = ${shellWord(context.env.CLAUDE_PID ?? "")} ]`,
    `[ . -ef ${shellWord(cwd)} ]`,
  ];
  for (const [path, stats] of paths)
    if (stats && isWatched(context, path) && !isGitFolder(path)) conditions.push(sameTimeTest(context, path, stats));
  const byEntry = groupBy(entries, (one) => one.replace(/\/.*/, ""));
  const endings = [...byEntry].map(
    ([entry, own]) => `${entry}) ${endingOf(own.flatMap((one) => one.split("/").slice(1)))}\n;;`,
  );
  const scriptOf = (tests: string[]): string =>
    `case $entry in ${[...byEntry.keys()].join(" | ")})\n${[...conditions, ...tests].join(" &&\n")} &&\ncase $entry in\n${endings.join("\n")}\nesac ;;\nesac\n`;
  writeWatching(context, statePath(context, "idle", session), paths, readAt, scriptOf);
}

/**
 * Writes a script around tests that hold until a path that was read since `now` changes. The launcher reads it
 * into its shell with its path in $idle, and its time is the tests' point of reference.
 */
export function writeWatching(
  context: Context,
  path: string,
  paths: PathsRead,
  now: number,
  scriptOf: (tests: string[]) => string,
): void {
  const tests = new Set<string>();
  let newest = 0;
  for (const [read, stats] of paths) {
    if (!isWatched(context, read)) continue;
    tests.add(`[ ${stats ? "" : "! "}-e ${shellWord(read)} ]`);
    if (!stats || isGitFolder(read)) continue;
    // A file that is moved or linked into place keeps its old time, and only its folder's changes.
    const folder = dirname(read);
    for (const watched of [read, folder]) tests.add(`[ "$idle" -nt ${shellWord(watched)} ]`);
    newest = Math.max(newest, stats.mtimeMs, (paths.get(folder) ?? statOf(folder))?.mtimeMs ?? 0);
  }
  // Kept near the files' own times, as a network disk's clock may be behind ours.
  writeDated(context, path, scriptOf([...tests]), Math.min(now - CLOCK_SLACK_MS, newest + SHELL_TICK_MS));
}
