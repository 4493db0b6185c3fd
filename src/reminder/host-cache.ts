import { hostPid, startOf } from "../claude/process.ts";
import { statOf } from "../disk/read.ts";
import { readState, statePath, writeState } from "../disk/state.ts";
import type { Style } from "../styles/style.ts";

/** Claude Code reads style files once a process. This is what it found. */
interface HostCache {
  started?: string;
  at: number;
  files: Record<string, [name: string, hash: string]>;
}

const cachePath = (session: string): string => statePath("hosts", String(hostPid() ?? session));

export const readHostCache = (session: string): HostCache | undefined => readState(cachePath(session));

/** Records the style files, unless this process of Claude Code is already known. */
export function noteHostStart(session: string, source: string | undefined, styles: Style[]): void {
  const pid = hostPid();
  const started = pid ? startOf(pid) : undefined;
  const known = source === "startup" ? undefined : readHostCache(session);
  if (known && (started ? known.started === started : source === "clear" || source === "compact")) return;
  const files = Object.fromEntries(styles.flatMap(({ file, name, hash }) => (file ? [[file, [name, hash]]] : [])));
  writeState(cachePath(session), { started, at: Date.now(), files });
}

// File times come from a coarser clock than Date.now().
const CLOCK_SLACK_MS = 20;

export function changedSince(cache: HostCache | undefined, { file, name, hash }: Style): boolean {
  if (!cache || !file) return false;
  const known = cache.files[file];
  // An old file that is new to us came into view through `cd`, and then Claude Code reads it too.
  return known ? known[0] !== name || known[1] !== hash : (statOf(file)?.ctimeMs ?? 0) > cache.at - CLOCK_SLACK_MS;
}

/** A file that has since been deleted or renamed still loads. */
export const stillHolds = (cache: HostCache | undefined, name: string): boolean =>
  Object.values(cache?.files ?? {}).some((known) => known[0] === name);
