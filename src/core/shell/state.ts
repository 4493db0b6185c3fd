import type { SyntaxNode } from "unbash";
import { isWindowsPath, pathFrom } from "../text/path.ts";
import { FROM_DISK, MAX_PATHS, matchGlob, NOT_TYPED, pathsInPowerShell, UNSEEN, unmatched } from "./words.ts";

/** What following a command needs to know of the disk. All paths are absolute. */
export interface Disk {
  /** Where a write lands, after `..` and symlinks. */
  physical(path: string): string;
  kindOf(path: string): "file" | "folder" | undefined;
  namesIn(folder: string): string[];
  /** The paths under a folder, each with a leading slash. Undefined where there are more than `limit`. */
  treeOf(folder: string, limit: number): string[] | undefined;
  /** A file's text before the command runs. Undefined where that is not known. */
  textOf(path: string): string | undefined;
}

/** Where a program's output goes. A pipe also hides whether the program failed. */
export type Output = "shown" | "redirected" | "piped";

/** A program as the shell would start it. */
export interface Started {
  name: string;
  args: string[];
  cwd: string;
  output: Output;
  /** The text of a file, or of standard input for `-`. `folders` are changed into first. */
  read(path: string, folders?: string[]): string;
}

/** Hears what a command does, in order. Text that only running it would tell is UNSEEN. */
export interface Listener {
  /** A path is written, and made if it is missing and `creates` is set. It ends in UNSEEN where only its start is known. */
  onWrite?(path: string, creates: boolean): void;
  /** A program that the walk does not itself follow. */
  onStart?(program: Started): void;
  /** Text goes into a file. `before` is what the file held, where that is known. */
  onText?(path: string, text: string, before: string | undefined, appends: boolean): void;
  /** A script of sed or Perl changes a file in place. */
  onEdit?(path: string, script: string, before: string | undefined): void;
  onRemove?(path: string): void;
  /** A file or a folder is copied. A move is a copy and a removal. */
  onCopy?(source: string, destination: string): void;
  /** What follows may be skipped, as after `&&`. */
  onCondition?(): void;
}

/** What is known at one point of a command. A fork has its own folders and variables, and shares the rest. */
export interface Shell {
  /** Every folder that it may be in, as a `cd` can fail or be skipped. The likeliest is first. */
  cwds: string[];
  variables: Map<string, string>;
  output: Output;
  disk: Disk;
  listener: Listener;
  /** The text of the files that the command itself has written. */
  files: Map<string, string>;
  madeFolders: Set<string>;
  /** What earlier commands were given, and so may have made, as `git clone` does. */
  named: string[];
  functions: Map<string, SyntaxNode>;
  /** The command was written for PowerShell. */
  isPowerShell?: boolean;
  /** Counts down, so that loops within loops end. */
  budget: { commands: number };
}

export const forked = (shell: Shell): Shell => ({ ...shell, variables: new Map(shell.variables) });

export function moveTo(shell: Shell, cwds: string[]): void {
  shell.cwds = [...new Set(cwds)];
  shell.variables.set("PWD", shell.cwds.length === 1 ? shell.cwds.join() : UNSEEN);
}

/** Where `cd` goes: after `..`, and before symlinks. */
export function logicalPath(folder: string, path: string): string {
  const parts: string[] = [];
  const whole = path.startsWith(UNSEEN) ? path : pathFrom(folder, path);
  for (const part of whole.split("/"))
    if (part === "..") parts.length = Math.max(parts.length - 1, 1);
    else if (part !== "." && (part || parts.length === 0)) parts.push(part);
  // A share keeps its two slashes, and a drive its one.
  const joined = (/^\/\/[^/]/.test(whole) && isWindowsPath(folder || whole) ? "/" : "") + parts.join("/");
  return /^(\w:)?$/.test(joined) ? `${joined}/` : joined;
}

/** An absolute path. It ends in UNSEEN where only its start is known. */
function absolute(path: string, cwd: string): string {
  const whole = pathFrom(cwd, path);
  const cut = whole.search(NOT_TYPED);
  if (cut < 0) return whole;
  return path.search(NOT_TYPED) === 0 || whole.includes("/../", cut) ? `/${UNSEEN}` : whole.slice(0, cut) + UNSEEN;
}

export const foldersAt = ({ cwds }: Shell, path: string): string[] =>
  cwds.map((cwd) => logicalPath("", absolute(path, cwd)));

const placesOf = ({ cwds, disk }: Shell, path: string): string[] =>
  path ? cwds.map((cwd) => disk.physical(absolute(path, cwd))) : [];

export const matched = ({ cwds, disk, variables, isPowerShell }: Shell, words: string[]): string[] =>
  (isPowerShell ? words.flatMap((word) => pathsInPowerShell(word, cwds, variables.get("HOME"))) : words).flatMap(
    (word) => matchGlob(word, cwds, disk.namesIn),
  );

export const isFolder = (shell: Shell, path: string): boolean =>
  path.endsWith("/") ||
  placesOf(shell, path).some((place) => shell.madeFolders.has(place) || shell.disk.kindOf(place) === "folder");

/** The paths under a folder, each with a leading slash. What is not there yet may hold anything. */
export const contents = (shell: Shell, path: string): string[] =>
  placesOf(shell, path).flatMap(
    (place) => (shell.disk.kindOf(place) && shell.disk.treeOf(place, MAX_PATHS)) ?? `/${UNSEEN}`,
  );

export function write(shell: Shell, path: string): void {
  // A glob that matches nothing yet may match what the command itself makes.
  for (const place of placesOf(shell, path.replace("*", UNSEEN))) shell.listener.onWrite?.(place, true);
}

/** Changes a file, or a folder and all that is in it, only where it exists. */
export function alter(shell: Shell, path: string): void {
  for (const place of placesOf(shell, path)) {
    const inside = shell.disk.kindOf(place) ? ["", ...contents(shell, place)] : place.endsWith(UNSEEN) ? [""] : [];
    for (const inner of inside) shell.listener.onWrite?.(place + inner, false);
  }
}

export function makeFolder(shell: Shell, path: string): void {
  for (const place of placesOf(shell, path).filter((there) => !shell.disk.kindOf(there))) {
    shell.listener.onWrite?.(place, true);
    shell.madeFolders.add(place);
  }
}

/** The one name under which a file's text is kept. */
export const pathIn = ({ cwds: [cwd = UNSEEN] }: Shell, path: string): string => logicalPath(cwd, unmatched(path));

function knownText({ files, disk }: Shell, path: string): string | undefined {
  const text = files.get(path) ?? (NOT_TYPED.test(path) ? undefined : disk.textOf(path));
  return text === UNSEEN ? undefined : text?.replaceAll(FROM_DISK, "");
}

export function textOfFile(shell: Shell, path: string): string {
  const text = knownText(shell, pathIn(shell, path));
  return text === undefined ? UNSEEN : FROM_DISK + text + FROM_DISK;
}

/** A file that is copied into itself doubles each time. */
const MAX_KEPT = 1_000_000;

export function writeText(shell: Shell, path: string, text: string, appends: boolean): void {
  const file = pathIn(shell, path);
  if (file.startsWith("/dev/")) return;
  const before = knownText(shell, file);
  shell.listener.onText?.(file, text, before, appends);
  const after = appends ? (before ?? UNSEEN) + text : text;
  shell.files.set(file, after.length > MAX_KEPT ? UNSEEN : after);
}

export function editText(shell: Shell, path: string, script: string): void {
  const file = pathIn(shell, path);
  shell.listener.onEdit?.(file, script, knownText(shell, file));
  shell.files.set(file, UNSEEN);
}
