import { type HookInput, linesRead } from "../../core/host/hook.ts";
import type { FileNote, ProcessMemory, SessionMemory } from "../../core/session/memory.ts";
import { codeOf } from "../../core/text/failure.ts";
import { asString } from "../../core/text/json.ts";
import { shortPath } from "../../core/text/path.ts";
import type { Context } from "../context.ts";
import { listFolder, readText, realPath } from "../disk/read.ts";
import {
  appendToList,
  discard,
  isRecent,
  readList,
  readState,
  stateDir,
  stateFolder,
  statePath,
  writeState,
} from "../disk/state.ts";
import { writePrivate } from "../disk/write.ts";
import { machineKey, resolve, startOf } from "../platform.ts";

// What the hooks and the mod keep of each session, and of each process of Claude Code.

export const readSessionMemory = (context: Context, session: string): SessionMemory | undefined =>
  readState(statePath(context, "sessions", session));

export function saveSessionMemory(
  context: Context,
  session: string,
  memory: SessionMemory,
  before?: SessionMemory,
): void {
  if (JSON.stringify(memory) === JSON.stringify(before)) return;
  const path = statePath(context, "sessions", session);
  // An approval must not outlive a write that fails. And to replace a file, ext4 waits for the disk.
  discard(context, path);
  writeState(context, path, memory);
}

/** Without its id, a process goes by its session. */
export const processPath = (context: Context, pid: number | undefined, session: string): string =>
  statePath(context, "processes", pid ? `${machineKey()}-${pid}` : session);

/** A start's hook and the mod can write at the same moment, so each adds to what is there now. */
export function saveProcessMemory(
  context: Context,
  path: string,
  known: ProcessMemory,
  changes: Partial<ProcessMemory>,
): void {
  const stored = readState<ProcessMemory>(path);
  const isSame = stored && (known.started ? stored.started === known.started : stored.at === known.at);
  const memory = { ...(isSame ? stored : known), ...changes };
  if (JSON.stringify(memory) !== JSON.stringify(stored)) writeState(context, path, memory);
}

/** Of the sessions that are running or were killed. A process that is long gone is forgotten once its own is given. */
export function* unendedTranscripts(context: Context): Generator<string> {
  const folder = stateFolder(context, "processes");
  for (const { name } of listFolder(folder)) {
    const path = `${folder}/${name}`;
    const { transcript, started } = readState<ProcessMemory>(path) ?? {};
    const [machine, pid] = name.split("-");
    // We cannot see whether another machine's process still runs.
    if (started && machine !== machineKey() && !isRecent(path)) continue;
    if (transcript) yield transcript;
    if (!isRecent(path) && (!started || startOf(Number(pid)) !== started)) discard(context, path);
  }
}

/** `doctor` goes by its time, where it cannot try the mod itself. */
export const modLivePath = (context: Context): string => statePath(context, "chores", "mod-live");

export const fileNotesOf = (context: Context, session: string): FileNote[] =>
  readList(statePath(context, "reads", session));

/** They are a list, as many hooks add to them at once. */
export const addFileNote = (context: Context, session: string, note: FileNote): void =>
  appendToList(context, statePath(context, "reads", session), note);

export function readNoteOf(input: HookInput): FileNote {
  const file = realPath(resolve(input.cwd ?? "", asString(input.toolInput.file_path) ?? ""));
  const { first, last } = linesRead(input);
  // Claude Code counts an empty line after the final line break, which nobody need read.
  const length = last && readText(file)?.trimEnd().split("\n").length;
  return { kind: "read", file, agent: input.agent, first, last: last && length && last >= length ? undefined : last };
}

/** Names the folder, where nothing can be remembered. */
export function memoryProblem(context: Context): string | undefined {
  try {
    for (const kind of ["sessions", "reads"] as const) {
      const probe = statePath(context, kind, `probe-${process.pid}`);
      writePrivate(probe, "probe");
      discard(context, probe);
    }
    return undefined;
  } catch (error) {
    return `${shortPath(context, stateDir(context))} cannot be written (${codeOf(error)}), so no read or go-ahead is remembered. To see why, run: onstyle doctor`;
  }
}
