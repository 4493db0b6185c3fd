import { fsyncSync, rmSync } from "node:fs";
import type { Voices } from "../../core/host/voices.ts";
import { joinReadings } from "../../core/usage/merge.ts";
import { deservesRereading, type LocalSession, sourceOf } from "../../core/usage/session.ts";
import type { Context } from "../context.ts";
import { statOf } from "../disk/read.ts";
import { isRecent } from "../disk/state.ts";
import { creatingPrivateFolder, replaceFile } from "../disk/write.ts";
import { loadOpenSession, OPEN_SUFFIX, openSessionPath, readOpenSession } from "./open-session.ts";
import { archiveOf, historyDir, isNewerFormat, type Loaded, loadArchive, readWhole, uniqueName } from "./store.ts";
import { listNoting, projectsDir, sessionsIn, type Transcripts, transcriptsOf } from "./transcript-files.ts";

/**
 * One project's history: its archive, and the files of its open sessions. Files are only ever joined, and one is
 * deleted only once a new archive holds all that it held, so no overlap of runs and no kill can lose a reply.
 */
export class ProjectHistory {
  /** The paths whose replies are missing, by cause. */
  readonly missing = { unread: [] as string[], damaged: [] as string[], newer: [] as string[] };
  /** What kept it from being stored. */
  failure?: unknown;
  /** The sessions whose transcripts hold something that no file does. */
  readonly changed: Transcripts[] = [];

  private readonly folder: string;
  private readonly store: string;
  /** By name. `current` is the one that is of the transcripts as they stand. */
  private readonly readings = new Map<string, { all: LocalSession[]; current?: LocalSession }>();
  /** The files that the next archive replaces. */
  private readonly replaced = new Set<string>();
  private needsArchive = false;

  /** `name` is that of the project's folder, among the transcripts and in the history. */
  private constructor(
    private readonly context: Context,
    name: string,
  ) {
    this.folder = `${projectsDir(context)}/${name}`;
    this.store = `${historyDir(context)}/${name}`;
  }

  static async load(context: Context, name: string, voices?: Voices): Promise<ProjectHistory> {
    const project = new ProjectHistory(context, name);
    await project.loadFiles();
    project.findChanges(voices);
    return project;
  }

  /** A file that vanishes meanwhile has gone into another run's archive, which only a new listing shows. */
  private async loadFiles(): Promise<void> {
    const seen = new Set<string>();
    for (let isStale = true; isStale; ) {
      isStale = false;
      for (const { name } of listNoting(this.store, this.missing.unread).filter((file) => file.isFile())) {
        if (!seen.has(name) && (await this.loadFile(name)) === "vanished") isStale = true;
        seen.add(name);
      }
    }
    this.needsArchive ||= this.replaced.size > 1;
  }

  private hasTranscript = (name: string): boolean => statOf(`${this.folder}/${name}.jsonl`) !== undefined;

  private async parse(bytes: Buffer, file: string): Promise<Loaded | "newer"> {
    if (!file.endsWith(".jsonl")) return (await import("./old-formats.ts")).loadOldFile(bytes, file, this.folder);
    if (isNewerFormat(bytes)) return "newer";
    return file.endsWith(OPEN_SUFFIX) ? loadOpenSession(bytes, file, this.folder) : loadArchive(bytes);
  }

  private async loadFile(file: string): Promise<"vanished" | undefined> {
    const path = `${this.store}/${file}`;
    // What a killed run left half written.
    if (file.endsWith(".tmp") && !isRecent(path)) this.replaced.add(path);
    if (!/\.(jsonl|pack|ledger)$/.test(file)) return;
    const bytes = readWhole(path);
    if (!bytes && !listNoting(this.store, []).some(({ name }) => name === file)) return "vanished";
    const loaded = bytes ? await this.parse(bytes, file) : "unread";
    if (typeof loaded === "string") return void this.missing[loaded].push(path);

    const { sessions, lost } = loaded;
    for (const session of sessions) this.add(session);
    const isWhole = lost?.length === 0;
    const isOpen = file.endsWith(OPEN_SUFFIX);
    if (isOpen && isWhole && this.hasTranscript(file.slice(0, -OPEN_SUFFIX.length)) && isRecent(path)) return;
    this.needsArchive ||= isOpen || !isWhole || !file.endsWith(".jsonl");
    // Whatever was read from a damaged file cannot be taken as up to date.
    for (const session of sessions) if (lost?.includes(session.name)) session.source = { bytes: 0, modified: 0 };
    if (lost?.every(this.hasTranscript)) this.replaced.add(path);
    else this.missing.damaged.push(path);
  }

  private add(session: LocalSession, isCurrent = false): void {
    const known = this.readings.get(session.name) ?? { all: [] };
    this.readings.set(session.name, known);
    known.all.push(session);
    if (isCurrent) known.current = session;
  }

  private findChanges(voices: Voices | undefined): void {
    for (const session of sessionsIn(this.folder, this.missing.unread)) {
      const transcripts = { ...transcriptsOf(session, this.missing.unread), voices };
      const { bytes, modified } = sourceOf(transcripts.files);
      const known = this.readings.get(session.id);
      const current = known?.all.find(
        (one) => one.source.bytes === bytes && one.source.modified === modified && !deservesRereading(one, voices),
      );
      if (known && current) known.current = current;
      else if (transcripts.files.length > 0) this.changed.push(transcripts);
    }
  }

  private attempt = (write: () => void): void => {
    try {
      write();
    } catch (error) {
      this.failure ??= error;
    }
  };

  /** One that has grown since it was stored may well grow again, and so gets a file of its own. */
  hasGrown = ({ id, voices }: Transcripts): boolean =>
    this.readings.get(id)?.all.some((one) => !deservesRereading(one, voices)) ?? false;

  /** Reads what is new in a session, into a file of its own. False where the deadline came first. */
  readOn(transcripts: Transcripts, deadline = Infinity): boolean {
    const path = openSessionPath(this.context, transcripts);
    const { session, caughtUp } = readOpenSession(path, transcripts, deadline, this.attempt);
    // That file is in use again. What it held before still goes into the archive.
    this.replaced.delete(path);
    this.add(session, true);
    return caughtUp;
  }

  /** Takes a session that was read from its start. */
  accept(session: LocalSession): void {
    this.add(session, true);
    this.needsArchive = true;
  }

  /** Every session, stored if any was not. */
  save(): LocalSession[] {
    const sessions = [...this.readings.values()].map(({ all, current }) => joinReadings(all, current));
    if (!this.needsArchive) return sessions;
    const path = `${this.store}/${uniqueName()}.jsonl`;
    // The files that it replaces may be the only record, so it must be on the disk before they go.
    const flush = this.replaced.size > 0 ? fsyncSync : undefined;
    this.attempt(() => {
      creatingPrivateFolder(path, () => replaceFile(path, archiveOf(sessions), 0o600, flush));
      for (const file of this.replaced) if (file !== path) rmSync(file, { force: true });
    });
    return sessions;
  }
}
