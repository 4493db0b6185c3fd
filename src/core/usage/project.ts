import { fileName, isInside } from "../text/path.ts";

/** `project` is the folder that a session ran in, and `root` its repository's main checkout. */
interface Placed {
  project: string;
  root?: string | null;
}

const USUAL_HOME = /^((\/mnt\/[a-z]|\/var|\/usr|\/export)?\/(home|Users)\/[^/]+|\/root)(?=\/|$)/;

/** Claude Code's own worktrees show their repository in their path, even once they are gone. */
export const rootOf = ({ project, root }: Placed): string => root ?? project.replace(/\/\.claude\/worktrees\/.*/, "");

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
  for (const root of roots.filter((path) => path.startsWith("/"))) {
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
