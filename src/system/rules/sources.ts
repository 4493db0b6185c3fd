import { type Disk, logicalPath } from "../../core/shell/state.ts";
import { MAX_CHARACTERS, type ProjectFiles, type Sources } from "../../core/written/call.ts";
import type { Context } from "../context.ts";
import { listFolder, physicalPath, readText, statOf } from "../disk/read.ts";
import { within } from "./deadline.ts";

// What the readers of a call may know of the disk: all of it before the call runs, and little once it has.

const READING_MS = 3000;
/** A deadline costs more than reading a shorter text does. */
const LONG_TEXT = 100_000;

export const liveDisk: Disk = {
  physical: physicalPath,
  kindOf(path) {
    const stats = statOf(path);
    return stats && (stats.isDirectory() ? "folder" : "file");
  },
  namesIn: (folder) => listFolder(folder).map(({ name }) => name),
  treeOf(top, limit) {
    const [paths, folders] = [[] as string[], [""]];
    for (const folder of folders) {
      for (const entry of listFolder(top + folder)) {
        if (paths.push(`${folder}/${entry.name}`) > limit) return undefined;
        if (entry.isDirectory()) folders.push(`${folder}/${entry.name}`);
      }
    }
    return paths;
  },
  textOf: (path) => readText(path, MAX_CHARACTERS),
};

/** The disk has changed since. `files` holds what the same turn is known to have written. */
export const sourcesAfter = (project: ProjectFiles, files = new Map<string, string>()): Sources => ({
  disk: {
    physical: (path) => logicalPath("", path),
    kindOf: () => undefined,
    namesIn: () => [],
    treeOf: () => undefined,
    textOf: (path) => files.get(path),
  },
  env: {},
  fileNow: liveDisk.textOf,
  ...project,
  inTime: (work, characters) => within(characters < LONG_TEXT ? Infinity : READING_MS, work),
});

/** Its deadline is well inside the time that Claude Code gives a hook, after which it lets the call through. */
export const sourcesBefore = ({ env, home }: Context, project: ProjectFiles): Sources => ({
  ...sourcesAfter(project),
  disk: liveDisk,
  env: { ...env, HOME: home },
  inTime: (work) => within(READING_MS, work),
});
