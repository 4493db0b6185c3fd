import { type Dirent, readdirSync, type Stats, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Voices } from "../../core/host/voices.ts";
import { codeOf } from "../../core/text/failure.ts";
import { MAIN_FILE } from "../../core/usage/conversation.ts";
import type { Context } from "../context.ts";
import { listFolder, readAt, statOf, withOpenFile } from "../disk/read.ts";

/** Where the transcripts of one session are. */
interface SessionFiles {
  folder: string;
  id: string;
  /** Before 2.1, subagents wrote beside the main files. */
  looseAgents: string[];
  /** False where there is no folder of subagents to look in. */
  hasFolder: boolean;
}

export interface Transcript {
  /** Its name among a conversation's cursors. */
  cursor: string;
  path: string;
  size: number;
  modified: number;
}

/** A session's files as they stand. */
export interface Transcripts {
  id: string;
  folder: string;
  files: Transcript[];
  /** Files and folders that exist and could not be read. */
  unread: string[];
  /** What to look for. Unset, it is what was looked for before, or else the built-in list. */
  voices?: Voices;
}

export const UNREAD = "could not be opened; check its permissions and its owner.";

/** Unlike `statOf`, it tells what is missing from what cannot be read, whose path it adds to `unread`. */
function statNoting(path: string, unread: string[]): Stats | undefined {
  try {
    return statOf(path) ?? statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) !== "ENOTDIR") unread.push(path);
    return undefined;
  }
}

export function listNoting(path: string, unread: string[]): Dirent[] {
  try {
    return statNoting(path, unread)?.isDirectory() ? readdirSync(path, { withFileTypes: true }) : [];
  } catch {
    unread.push(path);
    return [];
  }
}

export const projectsDir = (context: Context): string => `${context.configDir}/projects`;

export const asFolderName = (path: string): string => path.normalize().replace(/[^A-Za-z0-9]/g, "-");

/** Claude Code names a project's folder after its real path, and adds a hash to a name that it had to cut. */
export function projectFolderOf(context: Context, dir: string): string {
  const name = asFolderName(dir);
  const cut =
    name.length > 200
      ? listFolder(projectsDir(context)).find((entry) => entry.name.startsWith(name.slice(0, 200)))
      : undefined;
  return `${projectsDir(context)}/${cut?.name ?? name}`;
}

/** A project folder's main transcripts, latest first. */
export const transcriptsByAge = (folder: string): { transcript: string; modified: number }[] =>
  listFolder(folder)
    .filter(({ name }) => isMainTranscript(name))
    .map(({ name }) => ({ transcript: `${folder}/${name}`, modified: statOf(`${folder}/${name}`)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.modified - a.modified);

/** Until its first prompt, a command-line fork has no transcript. That of the session that it resumed stands in. */
export function forkedTranscript(transcript: string, resumed: string | undefined): string | undefined {
  const path = `${dirname(transcript)}/${resumed}.jsonl`;
  return resumed && statOf(path)?.isFile() ? path : undefined;
}

/** `compare` names its working copies so that their sessions can be told from the user's own. */
export const COMPARE_PREFIX = "onstyle-compare-";
export const isCompareFolder = (name: string): boolean => /onstyle-compare-[A-Za-z0-9]{6}-run/.test(name);

const isLooseAgent = (name: string): boolean => name.startsWith("agent-") && name.endsWith(".jsonl");

const isMainTranscript = (name: string): boolean => name.endsWith(".jsonl") && !isLooseAgent(name);

export const sessionAt = (transcript: string, hasFolder = true): SessionFiles => ({
  folder: dirname(transcript),
  id: basename(transcript, ".jsonl"),
  looseAgents: [],
  hasFolder,
});

function ownerOf(agentFile: string): string | undefined {
  const opening = statOf(agentFile)?.isFile()
    ? withOpenFile(agentFile, (fd) => readAt(fd, 0, 4096).toString())
    : undefined;
  return /"sessionId": ?"([\w-]+)"/.exec(opening ?? "")?.[1];
}

/** Every session with a transcript in a project folder, also where only its subagents' files are left. */
export function sessionsIn(folder: string, unread: string[] = []): SessionFiles[] {
  const sessions = new Map<string, SessionFiles>();
  const named = (id: string): SessionFiles => {
    const session = sessions.get(id) ?? { folder, id, looseAgents: [], hasFolder: false };
    sessions.set(id, session);
    return session;
  };
  for (const { name } of listNoting(folder, unread)) {
    if (isLooseAgent(name)) named(ownerOf(`${folder}/${name}`) ?? basename(name, ".jsonl")).looseAgents.push(name);
    else if (isMainTranscript(name)) named(basename(name, ".jsonl"));
    else named(name).hasFolder = true;
  }
  return [...sessions.values()];
}

export const projectNamesIn = (parents: string[], unread: string[]): string[] =>
  [...new Set(parents.flatMap((parent) => listNoting(parent, unread)).map(({ name }) => name))].filter(
    (name) => !isCompareFolder(name),
  );

export function transcriptsOf(
  { folder, id, looseAgents, hasFolder }: SessionFiles,
  unread: string[] = [],
): Transcripts {
  const files: Transcript[] = [];
  const add = (cursor: string, path: string): void => {
    const stats = statNoting(path, unread);
    if (stats?.isFile()) files.push({ cursor, path, size: stats.size, modified: stats.mtimeMs });
  };
  const addUnder = (parent: string): void => {
    for (const entry of listNoting(parent, unread)) {
      if (entry.isDirectory()) addUnder(`${parent}/${entry.name}`);
      else if (entry.name.endsWith(".jsonl")) add(entry.name, `${parent}/${entry.name}`);
    }
  };
  add(MAIN_FILE, `${folder}/${id}.jsonl`);
  if (hasFolder) addUnder(`${folder}/${id}/subagents`);
  for (const name of looseAgents) add(name, `${folder}/${name}`);
  return { id, folder, files, unread };
}
