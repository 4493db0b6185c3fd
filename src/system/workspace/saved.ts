import { accessSync, constants, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname } from "node:path";
import * as z from "zod/mini";
import { type Experiment, experimentSchema } from "../../core/comparison/experiment.ts";
import { costSoFar } from "../../core/host/headless.ts";
import { codeOf, Failure } from "../../core/text/failure.ts";
import { parseJson } from "../../core/text/json.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { listFolder, readText, realPath } from "../disk/read.ts";
import { temporaryFolder, writePrivate } from "../disk/write.ts";
import { historyDir } from "../history/store.ts";
import { asFolderName, COMPARE_PREFIX, projectsDir } from "../history/transcript-files.ts";
import { startOf } from "../platform.ts";
import { removeTree } from "./tree.ts";

const MAX_BYTES = 2 ** 29;

const savedDir = (context: Context): string => `${context.ownDir}/comparisons`;

export const savedPath = (context: Context, id: string): string => `${savedDir(context)}/${id}.json`;

export const saveExperiment = (context: Context, experiment: Experiment): void =>
  writePrivate(savedPath(context, experiment.id), JSON.stringify(experiment));

/** Oldest first. */
const savedIds = (context: Context): string[] =>
  listFolder(savedDir(context))
    .flatMap(({ name }) => /^(.+)\.json$/.exec(name)?.[1] ?? [])
    .sort();

const parseExperiment = (text?: string): Experiment | undefined => z.safeParse(experimentSchema, parseJson(text)).data;

/** Those that a process is working on, or was until it was killed. */
const unclosedExperiments = (context: Context): Experiment[] =>
  savedIds(context).flatMap((id) => {
    const text = readText(savedPath(context, id), MAX_BYTES) ?? "";
    return (text.includes('"worker":') && parseExperiment(text)) || [];
  });

/** Every saved one, the latest first. One that cannot be read has only its id. */
export function* savedExperiments(context: Context): Generator<{ id: string; experiment?: Experiment }> {
  for (const id of savedIds(context).reverse())
    yield { id, experiment: parseExperiment(readText(savedPath(context, id), MAX_BYTES)) };
}

/** By id prefix or path; the latest for `true`. */
export function loadExperiment(context: Context, wanted: string | true): Experiment {
  const id = savedIds(context).findLast((saved) => wanted === true || saved.startsWith(wanted));
  const path = id ? savedPath(context, id) : wanted;
  const text = path === true ? undefined : readText(path, MAX_BYTES);
  const experiment = parseExperiment(text);
  if (experiment) return experiment;
  throw new Failure(
    text === undefined
      ? `There is no saved comparison${wanted === true ? "" : ` ${quoted(wanted)}`}. \`onstyle compare\` makes one.`
      : `${path} is not a saved comparison that this onstyle can read. Saved ones are in ${savedDir(context)}.`,
  );
}

/** A result's file is written last, so its folder is tried before anything is spent. */
export const requireWritable = (file: string): void => accessSync(dirname(file), constants.W_OK);

// A comparison works in one scratch folder with a random name. Claude Code names a run's transcript folder after the
// run's path, so a folder is ours to delete if, and only if, its name holds that random name.

type Worker = NonNullable<Experiment["worker"]>;

/** Claude Code cuts a folder's name at 200 characters, which must leave ours in it. */
const MAX_PARENT_CHARACTERS = 160;
const MAX_TRANSCRIPT_BYTES = 2 ** 29;
/** Other folders in which Claude Code keeps something under a session's id. */
const BY_SESSION = ["session-env", "file-history", "tasks"];

const isScratch = (path: string): boolean => new RegExp(`/${COMPARE_PREFIX}[A-Za-z0-9]{6}$`).test(path);

export const scratchParent = (context: Context): string => realPath(temporaryFolder(context));

/** This process, with a new scratch folder. */
export function newWorker(context: Context): Worker {
  if (scratchParent(context).length > MAX_PARENT_CHARACTERS)
    throw new Failure("The path of the temporary folder is over 160 characters long. Set TMPDIR to a shorter one.");
  const scratch = mkdtempSync(`${scratchParent(context)}/${COMPARE_PREFIX}`);
  return { pid: process.pid, started: startOf(process.pid), machine: hostname(), scratch };
}

/** The folders in `parent` that are named after `folder`, which is a scratch folder or lies in one. */
function namedAfter(folder: string, parent: string): string[] {
  const mark = asFolderName(`${folder.slice(folder.lastIndexOf(COMPARE_PREFIX))}/`);
  return listFolder(parent).flatMap(({ name }) => (`${name}-`.includes(mark) ? `${parent}/${name}` : []));
}

/** The transcripts of the runs in a folder. */
export const transcriptsUnder = (context: Context, folder: string): string[] =>
  namedAfter(folder, projectsDir(context)).flatMap((project) =>
    listFolder(project).flatMap(({ name }) => (name.endsWith(".jsonl") ? `${project}/${name}` : [])),
  );

export const textOfTranscript = (transcript: string): string => readText(transcript, MAX_TRANSCRIPT_BYTES) ?? "";

export const costIn = (transcript: string): number => costSoFar(textOfTranscript(transcript));

const PROBE_BYTES = 2 ** 20;

/** Why runs cannot write to their copy or their transcript. Claude Code and a check would only fail, and not say why. */
export function whyNoRoom(context: Context, folder: string): string | undefined {
  for (const place of [dirname(folder), savedDir(context)]) {
    const probe = `${place}/probe-${process.pid}`;
    try {
      writeFileSync(probe, Buffer.alloc(PROBE_BYTES));
    } catch (error) {
      return `onstyle cannot write in ${dirname(place)} (${codeOf(error)}); free some space there`;
    } finally {
      rmSync(probe, { force: true });
    }
  }
  return undefined;
}

/** Deletes what Claude Code and our hooks kept of the runs in a folder, so that none reaches the next run or the user's history. */
export function forgetRuns(context: Context, folder: string): void {
  for (const transcript of transcriptsUnder(context, folder))
    for (const kind of BY_SESSION)
      removeTree(`${context.configDir}/${kind}/${basename(transcript, ".jsonl") || "none"}`);
  const hostTemporary = `${context.env.CLAUDE_CODE_TMPDIR || scratchParent(context)}/claude-${process.getuid?.()}`;
  const caches = [context.env.XDG_CACHE_HOME || `${context.home}/.cache`, `${context.home}/Library/Caches`];
  const serverLogs = caches.map((cache) => `${cache}/claude-cli-nodejs`);
  for (const parent of [projectsDir(context), historyDir(context), hostTemporary, ...serverLogs])
    namedAfter(folder, parent).forEach(removeTree);
}

/** Removes a comparison's copies and transcripts. A run that is still among them was never booked, and is now. */
export function closeExperiment(context: Context, experiment: Experiment): void {
  const scratch = experiment.worker?.scratch ?? "";
  if (isScratch(scratch)) {
    for (const transcript of transcriptsUnder(context, scratch)) experiment.spentUsd += costIn(transcript);
    forgetRuns(context, scratch);
    removeTree(scratch);
  }
  experiment.worker = undefined;
  saveExperiment(context, experiment);
}

export const isRunning = ({ pid, started }: Worker): boolean => started !== undefined && startOf(pid) === started;

/** A home folder may be shared with another machine, whose processes we cannot see. */
const killedExperiments = (context: Context): Experiment[] =>
  unclosedExperiments(context).filter(
    ({ worker }) => worker && (worker.machine ?? hostname()) === hostname() && !isRunning(worker),
  );

const scratchFoldersOf = (experiments: Experiment[]): string[] =>
  experiments.flatMap(({ worker }) => worker?.scratch ?? []);

/** The scratch folders of comparisons that were killed. They hold copies of the user's files. */
export const findLeftovers = (context: Context): string[] => scratchFoldersOf(killedExperiments(context));

/** Removes them with their transcripts, and gives their paths. */
export function clearLeftovers(context: Context): string[] {
  const killed = killedExperiments(context);
  const folders = scratchFoldersOf(killed);
  for (const experiment of killed) closeExperiment(context, experiment);
  return folders;
}
