import { accessSync, constants, readFileSync, rmSync } from "node:fs";
import { crc32 } from "../../core/text/checksum.ts";
import { messageOf } from "../../core/text/failure.ts";
import { shortPath } from "../../core/text/path.ts";
import { HISTORY_FORMAT } from "../../core/usage/reply.ts";
import type { LocalSession } from "../../core/usage/session.ts";
import type { Context } from "../context.ts";
import { listFolder, withOpenFile } from "../disk/read.ts";
import { writePrivate } from "../disk/write.ts";

// Every file of the history is JSON, one object a line. Each line ends with its own checksum, so damage costs no other.
// docs/architecture.md has the layout.

export const historyDir = (context: Context): string => `${context.ownDir}/history`;

/** Tells apart the files that runs write side by side. */
export const uniqueName = (): string => `${Date.now()}-${process.pid}`;

export const readWhole = (path: string): Buffer | undefined => withOpenFile(path, (fd) => readFileSync(fd));

const CHECKSUM_KEY = ',"checksum":';
const NEWLINE = 10;

export function toStoredLine(value: object): string {
  const text = JSON.stringify({ format: HISTORY_FORMAT, ...value }).slice(0, -1);
  return `${text}${CHECKSUM_KEY}${crc32(text)}}\n`;
}

/** Undefined where it is damaged. */
export function fromStoredLine<Value>(line: Buffer): Value | undefined {
  const end = line.lastIndexOf(CHECKSUM_KEY);
  const isIntact =
    end > 0 && line.toString("latin1", end).trimEnd() === `${CHECKSUM_KEY}${crc32(line.subarray(0, end))}}`;
  return isIntact ? JSON.parse(`${line.toString("utf8", 0, end)}}`) : undefined;
}

export function linesOf(bytes: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    lines.push(bytes.subarray(start, end));
    start = end;
  }
  return lines;
}

/** Such a file is never replaced. The checksum tells a later format from a damaged number, unless its kind has changed too. */
export function isNewerFormat(bytes: Buffer): boolean {
  const [opening, format] = /^\{"format":(\d+)/.exec(bytes.toString("latin1", 0, 20)) ?? [];
  if (!opening || Number(format) <= HISTORY_FORMAT) return false;
  const asOurs = Buffer.concat([
    Buffer.from(`{"format":${HISTORY_FORMAT}`),
    linesOf(bytes)[0]?.subarray(opening.length) ?? bytes,
  ]);
  return fromStoredLine(asOurs) === undefined;
}

/** What one file held. */
export interface Loaded {
  sessions: LocalSession[];
  /** The names of the sessions that are damaged in it. Undefined where not even that is known. */
  lost: string[] | undefined;
}

/** An archive holds a project's sessions. It opens and ends with their names, so that we can tell which a damage cost. */
export function archiveOf(sessions: LocalSession[]): string {
  const list = toStoredLine({ names: sessions.map(({ name }) => name), replies: [] });
  return [list, ...sessions.map((session) => toStoredLine(session)), list].join("");
}

export function loadArchive(bytes: Buffer): Loaded {
  const sessions: LocalSession[] = [];
  let names: string[] | undefined;
  for (const line of linesOf(bytes)) {
    const value = fromStoredLine<LocalSession | { names: string[] }>(line);
    if (value && "names" in value) names = value.names;
    else if (value) sessions.push(value);
  }
  const read = new Set(sessions.map(({ name }) => name));
  return { sessions, lost: names?.filter((name) => !read.has(name)) };
}

export const unstoredBecause = (context: Context, error: unknown): string =>
  `History cannot be stored in ${shortPath(context, historyDir(context))} (${messageOf(error)}), so it will be lost when Claude Code deletes old transcripts. Make that folder yours and writable, on a disk with room${context.windowsDir ? ", and close any program that has its files open" : ""}.`;

/** Why history cannot be stored, with the fix. */
export function storeProblem(context: Context): string | undefined {
  const probe = `${historyDir(context)}/probe-${uniqueName()}.tmp`;
  try {
    writePrivate(probe, "probe");
    rmSync(probe);
    for (const { name } of listFolder(historyDir(context)).filter((entry) => entry.isDirectory()))
      accessSync(`${historyDir(context)}/${name}`, constants.R_OK | constants.W_OK | constants.X_OK);
    return undefined;
  } catch (error) {
    return unstoredBecause(context, error);
  }
}
