import type { Objection } from "../rules/objections.ts";
import type { Style } from "../style/style.ts";

/** What we remember of one process of Claude Code, which can outlive a session. */
export interface ProcessMemory {
  /** Tells it from an earlier process with its id. */
  started?: string;
  /** It reads style files once. This is when, and what it found. */
  at: number;
  files: Record<string, readonly [name: string, hash: string]>;
  /** The style that the transcript showed it to load, while the settings had this `settingsKey`. */
  witnessed?: { settingsKey: string; style: string };
  /** The session that it has open. */
  session?: string;
  transcript?: string;
  hasPrompted?: boolean;
  /** Set once the mod has shown that it runs here. With `reminds`, it keeps the style in view at every prompt. */
  mod?: { reminds: boolean };
  /** The setting as Claude Code last gave it to the mod. It is kept only where we cannot see Claude Code's options. */
  reported?: string;
}

/** It has witnessed nothing: it may have been started with other options than the one that wrote the transcript. */
export function newProcessMemory(started: string | undefined, now: number, styles: Style[]): ProcessMemory {
  const files: ProcessMemory["files"] = {};
  for (const { file, name, hash } of styles) if (file) files[file] = [name, hash];
  return { started, at: now, files };
}

/** In the place of a start time, where the system says only that the process runs. */
export const RUNNING = "running";

/** Where the system does not say when a process started, a session's `start` tells a new process from an old. */
export function isSameProcess(
  known: ProcessMemory,
  started: string | undefined,
  session: string,
  start?: string,
): boolean {
  if (started && started !== RUNNING) return started === known.started;
  return (
    start === undefined ||
    start === "clear" ||
    start === "compact" ||
    (started === RUNNING && known.session === session)
  );
}

/** A file that has since been deleted or renamed still loads. */
export const stillHolds = ({ files }: ProcessMemory, name: string): boolean =>
  Object.values(files).some(([heldName]) => heldName === name);

/** How the turns under one style kept its rules. */
export interface RuleTally {
  style: string;
  /** Those that have a verdict. */
  turns: number;
  followed: number;
  unchecked?: number;
  breaksInARow: number;
  /** How many turns broke each clause, by its name. */
  broken?: Record<string, number>;
}

/** What the model and the user have been told of the style. */
export interface ReminderMemory {
  /** The style that the settings files named at the last start or prompt. */
  configured?: string;
  /** A hash of the style and the reminder that the model was last given, to tell when a new one is owed. */
  reminded?: string;
  /** The keys of the rules on writing that held when the model was last told of them. No other rule is scored. */
  rulesTold?: string[];
  /** This session is a fork, and we have not yet looked at the history that it copied. */
  unchecked?: boolean;
  /** The style that Claude Code loaded at the last start. Old hosts keep its text through a switch. */
  startedWith?: string;
  /** The model has been told of some style since the context was last emptied. */
  styled?: boolean;
  /** Our last word on the style: a restored text's hash, or RESET. Unset while Claude Code's own word stands. */
  told?: string;
  /** Set where that word came with a prompt, which a rewind can take back. */
  toldWithPrompt?: boolean;
  /** Hashes of the restored texts given at session starts. Claude Code drops a repeat. */
  given?: string[];
  /** The dropped style that the user was last told of. */
  noticed?: string;
  /** Instruction files that the last compaction dropped. */
  lostFiles?: string[];
  /** The mistake in the rules that the user was last told of. */
  ruleProblem?: string;
}

/** What the write rules wait for. */
export interface GuardMemory {
  /** There is a reply that a go-ahead could answer. */
  replied?: boolean;
  /** Tied to its turn, so that one which could not be overwritten approves nothing later. */
  approval?: { turn?: string; names: string[] };
}

/** How the rules on writing have been kept. */
export interface ScoreMemory {
  /** Of this turn so far, and null where it could not be checked. The next prompt adds it to the tally. */
  verdict?: { style: string; followed: boolean | null; broken?: string[]; feedback?: string };
  /** One for each style, the latest last. */
  tallies?: RuleTally[];
  /** How far this turn's narration has been read in the transcript, and how often it broke a rule. */
  narration?: { readUpTo?: number; slips: number };
  /** Why a text could not be checked, as the user was last told. */
  checkFault?: string;
}

/** What our hooks remember of a session. It holds no prompt or reply text. */
export interface SessionMemory extends ReminderMemory, GuardMemory, ScoreMemory {
  /** The latest prompt, and the settings under which it was sent. */
  turn?: { id?: string; settingsKey: string };
  /** The language that the user last wrote in, where a rule asks for it. */
  promptLanguage?: string;
}

export const RESET = "reset";

/** What the main conversation or an `agent` has met: a file that it read or was given, or a word on what it wrote. */
export type FileNote =
  | { kind: "read"; file: string; agent?: string; first: number; last?: number }
  | { kind: "instructions"; file: string }
  | ({ kind: "objection"; agent?: string } & Objection)
  /** A compaction, which takes what was read out of the conversation. */
  | { kind: "forgotten"; agent?: string };

/** The files of which one agent has read every line, at once or in parts. A read with no `last` ran to the end. */
export function wholeReadsIn(notes: FileNote[], agent: string | undefined): string[] {
  const own = notes.filter((note) => note.kind !== "instructions" && note.agent === agent);
  const reads = own
    .slice(own.findLastIndex(({ kind }) => kind === "forgotten") + 1)
    .filter((note) => note.kind === "read");
  const reached = new Map<string, number>();
  for (const { file, first, last = Infinity } of reads.sort((a, b) => a.first - b.first)) {
    const line = reached.get(file) ?? 0;
    if (first <= line + 1) reached.set(file, Math.max(line, last));
  }
  return [...reached].flatMap(([file, line]) => (line === Infinity ? file : []));
}

/** What the transcript has shown since the settings last changed. `loaded` is that of the session's latest turn. */
export function witnessedUnder(
  settingsKey: string,
  { witnessed }: ProcessMemory,
  { turn }: SessionMemory,
  loaded: string | undefined,
): ProcessMemory["witnessed"] {
  if (loaded && turn?.settingsKey === settingsKey) return { settingsKey, style: loaded };
  return witnessed?.settingsKey === settingsKey ? witnessed : undefined;
}
