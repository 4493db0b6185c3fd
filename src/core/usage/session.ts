import { NEWEST_KNOWN } from "../host/versions.ts";
import type { Voices } from "../host/voices.ts";
import { fileName, isAbsolute, isInside, withSlashes } from "../text/path.ts";
import type { Batch } from "./reply.ts";

export const THIS_HOST = "local";

/** All that history keeps of a session, subagents included: numbers, names and ids. */
export interface Session {
  id: string;
  /** The folder that it started in. */
  project: string;
  /** The main root of its repository, as found when the session was first read. */
  root: string | null;
  /** Seconds since the epoch; 0 where unknown. */
  firstTime: number;
  lastTime: number;
  /** Claude Code's own running total, with the output that it covers. */
  cost: { usd: number; outputTokens: number } | null;
  replies: Batch[];
  /** The machine or export that it came from, where that is not this one. */
  host?: string;
}

/** A session as it was read on this machine. */
export interface LocalSession extends Session {
  /** Its transcript's name, without `.jsonl`. */
  name: string;
  /** The sums of the sizes and the times of the files that it was read from. */
  source: { bytes: number; modified: number };
  unreadableLines: number;
  /** Those that were looked for in it. */
  voices?: Voices;
  /** Some lines of this `version` of Claude Code made no sense to an onstyle that knew those up to `known`. */
  unfamiliar?: { version?: string; known: string; hasMessages: boolean };
}

/** An earlier onstyle could not read all of it, or looked for other voices than are `wanted`. */
export const deservesRereading = (
  { unfamiliar, voices }: Pick<LocalSession, "unfamiliar" | "voices">,
  wanted = voices,
): boolean =>
  !voices ||
  (voices !== wanted && JSON.stringify(voices) !== JSON.stringify(wanted)) ||
  (unfamiliar !== undefined && unfamiliar.known !== NEWEST_KNOWN);

export interface History {
  sessions: Session[];
  unreadableLines: number;
  /** What is missing from the totals, each with its cause. */
  gaps: string[];
  /** Why what was read could not be stored. */
  unstored?: string;
}

/** A sync tool names its conflict copy by adding to the name of the original. */
export const sessionIdIn = (fileName: string): string =>
  /^(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|.+?(?=\.sync-conflict| \())/.exec(fileName)?.[0] ?? fileName;

export const sourceOf = (files: { size: number; modified: number }[]): LocalSession["source"] => ({
  bytes: files.reduce((sum, { size }) => sum + size, 0),
  modified: files.reduce((sum, { modified }) => sum + Math.floor(modified), 0),
});

export const replyCount = ({ replies }: Session): number => replies.reduce((sum, { id }) => sum + id.length, 0);

/** `project` is the folder that a session ran in, and `root` its repository's main checkout. */
interface Placed {
  project: string;
  root?: string | null;
}

const USUAL_HOME = /^((\/mnt\/[a-z]|\/var|\/usr|\/export|[A-Z]:)?\/(home|[Uu]sers)\/[^/]+|\/root)(?=\/|$)/;

/** Claude Code's own worktrees show their repository in their path, even once they are gone. */
export const rootOf = ({ project, root }: Placed): string =>
  root ?? withSlashes(project).replace(/\/\.claude\/worktrees\/.*/, "");

const fromAnyHome = (path: string, home: string): string =>
  home !== "/" && isInside(home, path) ? `~${path.slice(home.length)}` : path.replace(USUAL_HOME, "~");

/** A project's name tells nothing of where it lies or whose it is: a home folder, or one named like it, is `~`. */
export function projectName(root: string, home: string): string {
  const name = fileName(fromAnyHome(root, home)) || "/";
  return name === fileName(home) ? "~" : name;
}

/**
 * Gives one `root` to the sessions of one repository, whichever home folder it was in.
 * Another machine's project has only a name, and joins the project here that alone has that name.
 */
export function unifyProjects(sessions: Placed[], home: string): void {
  const roots = [...new Set(sessions.map(rootOf))];
  const byPlace = new Map<string, string>();
  for (const root of roots.filter(isAbsolute)) {
    const place = fromAnyHome(root, home);
    if (!byPlace.has(place) || isInside(home, root)) byPlace.set(place, root);
  }
  const byName = new Map<string, string | undefined>();
  for (const root of byPlace.values()) {
    const name = projectName(root, home);
    byName.set(name, byName.has(name) ? undefined : root);
  }
  const unified = new Map(
    roots.map((root) => [root, byPlace.get(fromAnyHome(root, home)) ?? byName.get(root) ?? root]),
  );
  for (const session of sessions) session.root = unified.get(rootOf(session));
}
