import { UNSEEN } from "../shell/words.ts";
import { literally } from "../text/letters.ts";
import { entryOf } from "../text/maps.ts";
import { fileName, isInside } from "../text/path.ts";
import type { Act, Sources } from "./call.ts";
import type { Change } from "./changes.ts";
import { followedBy, type NetChange, withEarlierLines } from "./net-change.ts";

// What is known of each file once a turn's edits, copies and removals are done.

interface FileState {
  changes: NetChange[];
  /** For each write that cannot be read, the script that made it, where that is known. */
  unreadScripts: (string | undefined)[];
  /** Prose that the turn had written there may have been corrected, or may still stand. */
  isUnsettled?: boolean;
  /** It is a copy outside the project, as a backup is. */
  isBackup?: boolean;
}

/** Whether a file is at this path or under it. The path may hold a glob, or parts that are not known. */
function isAt(path: string, file: string): boolean {
  if (!/[*\uffff]/.test(path) || fileName(path) === UNSEEN) return isInside(path, file);
  const parts = literally(path)
    .replace(/(\\\*)+/g, "[^/]*")
    .replace(/\uffff+/g, ".*");
  return new RegExp(`^${parts}(/|$)`).test(file);
}

/** `hasProse` tells whether a change added any. */
export function statesAfter(
  acts: Act[],
  sources: Sources,
  hasProse: (change: Change) => boolean,
): Map<string, FileState> {
  const files = new Map<string, FileState>();
  const stateOf = (file: string): FileState => entryOf(files, file, () => ({ changes: [], unreadScripts: [] }));
  const filesAt = (path: string): string[] => [...files.keys()].filter((file) => isAt(path, file));
  const isOutside = (file: string): boolean => !file.includes(UNSEEN) && sources.pathInProject(file).startsWith("..");
  function unsettle(file: string): void {
    const state = stateOf(file);
    state.isUnsettled ||= state.changes.map(withEarlierLines).some(hasProse);
    state.changes = [];
  }
  function copy(source: string, destination: string): void {
    const copied = filesAt(source).map((from): [string, FileState] => {
      const file = isInside(source, from)
        ? destination + from.slice(source.length)
        : destination.replace(/[^/]*$/, () => fileName(from));
      const { changes, unreadScripts, isUnsettled } = stateOf(from);
      return [
        file,
        {
          changes: changes.map((change) => ({ ...change, file })),
          unreadScripts: [...unreadScripts],
          isUnsettled,
          isBackup: isOutside(file) && !isOutside(from),
        },
      ];
    });
    if (destination !== UNSEEN) files.delete(destination);
    for (const [file, state] of copied) files.set(file, state);
  }
  for (const act of acts)
    switch (act.did) {
      case "change":
        stateOf(act.change.file).changes = followedBy(stateOf(act.change.file).changes, act.change);
        break;
      case "obscure":
        unsettle(act.file);
        stateOf(act.file).unreadScripts.push(act.script);
        break;
      case "unsettle":
        filesAt(act.file).forEach(unsettle);
        break;
      case "remove":
        for (const file of filesAt(act.file))
          if (act.file.includes(UNSEEN) && file !== act.file) unsettle(file);
          else files.delete(file);
        break;
      case "copy":
        copy(act.source, act.file);
        break;
      case "publish":
        // A scratch file that held a message is no document.
        for (const file of act.files ?? []) if (files.has(file) && isOutside(file)) files.delete(file);
    }
  for (const state of files.values()) state.changes = state.changes.map(withEarlierLines);
  return files;
}
