import type { Stats } from "node:fs";
import { type SessionFiles, subagentFiles } from "../claude/transcript-files.ts";
import type { Entry } from "../claude/transcript-line.ts";
import { statOf, withOpenFile } from "../disk/read.ts";
import { bestEffort } from "../disk/state.ts";
import { record, settle } from "./conversation.ts";
import { emptyLedger, type Ledger, MAIN_CURSOR } from "./ledger.ts";
import { markAt, type ScanOptions, scanFile } from "./scan.ts";
import { ledgerPath, type Stored, saveLedger } from "./store.ts";

/** Below this, loading the slicer and learning the shapes costs more than it saves. */
const WORTH_SLICING_BYTES = 2 ** 20;

interface Transcript {
  cursor: string;
  path: string;
  stats: Stats;
}

export interface Refreshed {
  ledger: Ledger;
  /** False where time ran out before the end. */
  caughtUp: boolean;
  /** Whether any of its transcripts still exists. */
  onDisk: boolean;
  /** Files that exist and could not be opened. */
  unopened: string[];
}

function transcriptsOf(session: SessionFiles): Transcript[] {
  return [session.main, ...subagentFiles(session)].flatMap((file) => {
    const path = `${session.folder}/${file}`;
    const stats = statOf(path);
    const cursor = file === session.main ? MAIN_CURSOR : file.slice(file.lastIndexOf("/") + 1);
    return stats?.isFile() ? [{ cursor, path, stats }] : [];
  });
}

function hasChanged({ head }: Ledger, { cursor, stats }: Transcript): boolean {
  const known = head.cursors[cursor];
  return known?.size !== stats.size || known.modified !== stats.mtimeMs;
}

function wasRewritten({ head }: Ledger, { cursor, path, stats }: Transcript): boolean {
  const known = head.cursors[cursor];
  if (!known) return false;
  return withOpenFile(path, (fd) => stats.size <= known.size || markAt(fd, known.offset) !== known.mark) ?? false;
}

/** Brings a stored ledger up to date, reading only what is new. Without one, it reads everything and stores nothing. */
export async function refresh(session: SessionFiles, stored?: Stored, options: ScanOptions = {}): Promise<Refreshed> {
  const transcripts = transcriptsOf(session);
  const old = typeof stored === "string" ? undefined : stored;
  const isStale = old && transcripts.some((file) => hasChanged(old, file) && wasRewritten(old, file));
  const ledger = old && !isStale ? old : emptyLedger(session.id);
  const { cursors } = ledger.head;
  const changed = transcripts.filter((file) => hasChanged(ledger, file));
  const newBytes = changed.reduce((sum, { cursor, stats }) => sum + stats.size - (cursors[cursor]?.offset ?? 0), 0);
  const slice =
    options.slice ??
    (newBytes > WORTH_SLICING_BYTES ? (await import("../claude/transcript-slice.ts")).sliceLine : undefined);

  let caughtUp = true;
  const unopened: string[] = [];
  for (const { cursor, path, stats } of changed) {
    const inMainFile = cursor === MAIN_CURSOR;
    const take = (entry: Entry): void => record(ledger, entry, inMainFile);
    const reached = withOpenFile(path, (fd) =>
      scanFile(fd, stats, cursors[cursor]?.offset ?? 0, take, { ...options, slice }),
    );
    if (reached) cursors[cursor] = reached;
    else unopened.push(path);
    caughtUp = !reached || reached.size === stats.size;
    if (!caughtUp) break;
  }

  if (changed.length > unopened.length && stored && stored !== "newer") {
    bestEffort(() => {
      // Claude Code deleted the transcript of an idle session, which then went on in a new file.
      const endedAt = isStale ? old.head.lastTime : undefined;
      if (old && endedAt && (ledger.head.firstTime ?? Infinity) > endedAt)
        saveLedger(ledgerPath(session, endedAt), old);
      saveLedger(ledgerPath(session), ledger);
    });
  }
  return { ledger: settle(ledger), caughtUp, onDisk: transcripts.length > 0, unopened };
}
