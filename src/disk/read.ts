import { type Dirent, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";

// To Claude Code a path that cannot be read is a path that is not there, and these readers agree.

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Regular files only: opening a FIFO would block for ever. */
export function readText(path: string, maxBytes = 16 * 2 ** 20): string | undefined {
  const stats = statOf(path);
  try {
    return stats?.isFile() && stats.size <= maxBytes ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

export function listFolder(path: string): Dirent[] {
  try {
    return statOf(path)?.isDirectory() ? readdirSync(path, { withFileTypes: true }) : [];
  } catch {
    return [];
  }
}

export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}
