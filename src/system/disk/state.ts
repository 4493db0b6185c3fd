import { appendFileSync, unlinkSync } from "node:fs";
import { messageOf } from "../../core/text/failure.ts";
import { shortHash } from "../../core/text/hash.ts";
import { parseJson } from "../../core/text/json.ts";
import type { Context } from "../context.ts";
import { removeTree } from "../platform.ts";
import { listFolder, readText, statOf } from "./read.ts";
import { creatingPrivateFolder, giveToFolderOwner, hideFromGit, writePrivate } from "./write.ts";

const DAY_MS = 86_400_000;
const KEPT_DAYS = 45;

export interface LastError {
  at: string;
  entry: string;
  message: string;
}

export const stateDir = (context: Context): string => `${context.ownDir}/state`;

/** The folders of the state. Only the pins cannot be worked out again. */
type StateKind =
  /** What each session has been told, and the files that it has read. */
  | "sessions"
  | "reads"
  /** The style chosen for each session. */
  | "pins"
  /** What each running Claude Code loaded, and the one in each tmux pane. */
  | "processes"
  | "panes"
  /** File tests that let a hook or the tmux segment answer without starting Node. */
  | "idle"
  /** Parsed styles, unpacked plugins, Claude Code's answers, and the statusline's figure for the previous style. */
  | "cache"
  /** Node's compile cache. */
  | "compiled"
  /** The copies of a style or settings file that `run` gives Claude Code. */
  | "copies"
  /** When daily work was last done and the mod last ran, and what kept the plugin from running. */
  | "chores";

export const stateFolder = (context: Context, kind: StateKind): string => `${stateDir(context)}/${kind}`;

/** Keys come from payloads, so anything but a plain id is hashed before it becomes a file name. */
export const statePath = (context: Context, kind: StateKind, key: string): string =>
  `${stateFolder(context, kind)}/${/^[\w-]{1,100}$/.test(key) ? key : shortHash(key)}`;

/** For an answer that is slow to get and can be got again. The key holds all that it depends on. */
export const cachePath = (context: Context, subject: string, key: string): string =>
  statePath(context, "cache", `${subject}-${shortHash(key)}`);

/** For writes that the answer does not depend on: a failure is kept for `doctor`, and work goes on. */
export function bestEffort(context: Context, write: () => void): void {
  try {
    if (!context.isDryRun) write();
  } catch (error) {
    recordError(context, "storage", error);
  }
}

/** State is ours and disposable: a file that is cut short or of another version reads as absent. */
export function readState<Value>(path: string): Value | undefined {
  const text = readText(path) ?? "";
  const end = text.indexOf("\n");
  const body = text.slice(end + 1);
  return text.slice(0, end) === stamp(body) ? (parseJson(body) as Value | undefined) : undefined;
}

/** Raise the version when the shape of any state changes. */
const stamp = (body: string): string => `onstyle-state 1 ${body.length}`;

function writeStamped(path: string, value: unknown): void {
  const body = JSON.stringify(value);
  writePrivate(path, `${stamp(body)}\n${body}`);
}

export const writeState = (context: Context, path: string, value: unknown): void =>
  bestEffort(context, () => writeStamped(path, value));

export function writeStateIfChanged(context: Context, path: string, value: unknown): void {
  if (JSON.stringify(readState(path)) !== JSON.stringify(value)) writeState(context, path, value);
}

/** rmSync would load a module of its own. */
export const discard = (context: Context, path: string): void =>
  bestEffort(context, () => statOf(path) && unlinkSync(path));

/** Appending is safe where several hooks run at once. */
export const appendToList = (context: Context, path: string, item: object): void =>
  bestEffort(context, () => {
    creatingPrivateFolder(path, () => appendFileSync(path, `${JSON.stringify(item)}\n`, { mode: 0o600 }));
    giveToFolderOwner(path);
  });

export const readList = <Item>(path: string): Item[] =>
  (readText(path) ?? "").split("\n").flatMap((line) => (parseJson(line) as Item | undefined) ?? []);

export const lastErrorPath = (context: Context): string => `${stateDir(context)}/last-error`;

export const lastErrorIn = (context: Context): LastError | undefined => readState(lastErrorPath(context));

export function recordError(context: Context, entry: string, error: unknown): void {
  try {
    writeStamped(lastErrorPath(context), {
      at: new Date().toISOString(),
      entry,
      message: messageOf(error),
    } satisfies LastError);
  } catch {
    // There is nowhere left to report to; `doctor` tests this folder itself.
  }
}

/** Changed within a day. */
export const isRecent = (path: string): boolean => Date.now() - (statOf(path)?.mtimeMs ?? 0) < DAY_MS;

/** At most once a day, drops state that has outlived its transcript. */
export function sweepState(context: Context): void {
  const marker = statePath(context, "chores", "swept");
  if (isRecent(marker)) return;
  writePrivate(marker, "");
  hideFromGit(context.ownDir);
  for (const kind of listFolder(stateDir(context))) {
    for (const file of listFolder(`${stateDir(context)}/${kind.name}`)) {
      const path = `${stateDir(context)}/${kind.name}/${file.name}`;
      if (Date.now() - (statOf(path)?.mtimeMs ?? 0) > KEPT_DAYS * DAY_MS) removeTree(path);
    }
  }
}
