import { dirname } from "node:path";
import type { Launch } from "../../core/host/flags.ts";
import { allDisabledBy, managedLayers } from "../../core/host/layers.ts";
import { type LatestTurn, latestTurnIn } from "../../core/host/style-record.ts";
import { has } from "../../core/host/versions.ts";
import {
  isSameProcess,
  newProcessMemory,
  type ProcessMemory,
  RUNNING,
  type SessionMemory,
  witnessedUnder,
} from "../../core/session/memory.ts";
import { type Evidence, type Pin, settingsKeyOf } from "../../core/session/session-style.ts";
import { intentOf, type Resolution, resolutionOf } from "../../core/style/resolve.ts";
import { lastKnownAs } from "../../core/style/style.ts";
import { asPath } from "../../core/text/path.ts";
import type { Context } from "../context.ts";
import { type PathsRead, readRecord, readTail, recordingPaths, statOf } from "../disk/read.ts";
import { discard, readState } from "../disk/state.ts";
import { projectFolderOf } from "../history/transcript-files.ts";
import { hostPid, runningLaunch } from "../host/launch.ts";
import { repositoryOf } from "../host/repository.ts";
import { startOf } from "../platform.ts";
import { resolveStyle } from "../styles/resolve.ts";
import { processPath, readSessionMemory, saveProcessMemory } from "./memory.ts";
import { pinOf, type RunRequest, readPin, runRequestIn, savePin } from "./pins.ts";

// Reads all that decides the style of a running session, in the same way for everyone who asks.

/** A session, as the one who asks knows it. */
interface Asker {
  session: string;
  transcript?: string;
  dir?: string;
  cwd?: string;
  /** Of Claude Code, where that is not the process that started us. */
  pid?: number;
  version?: string;
  /** The setting as Claude Code gives it to a statusline and to the mod. */
  reported?: string;
  isMod?: boolean;
  /** Set where the session is starting: why. Only then is a pin passed on to it. */
  start?: string;
  /** The session that this one was cleared or forked from, where the mod knows it. */
  parent?: string;
  /** A prompt is being sent, so a mod that has not spoken by now never will. */
  isPrompt?: boolean;
}

export interface SessionEvidence extends Evidence {
  settings: Resolution;
  processMemory: ProcessMemory;
  memory?: SessionMemory;
  /** The style that the settings files name, which `run` and Claude Code's own report may hide. */
  configured: string;
  latestTurn?: LatestTurn;
  /** The settings, styles and pin that were read, and when. */
  paths: PathsRead;
  readAt: number;
  /** Stores what was learnt of the process, with these changes. */
  remember(changes?: Partial<ProcessMemory>): void;
}

/** A turn's marker is repeated after each tool result, so it is near the end however long the turn. */
const NEAR_BYTES = 2 ** 16;
const FAR_BYTES = 2 ** 20;

function readLatestTurn(transcript: string | undefined, turn: string | undefined): LatestTurn | undefined {
  const near = transcript ? readTail(transcript, NEAR_BYTES) : undefined;
  const found = near && latestTurnIn(near, turn);
  if (!transcript || !found || near.length < NEAR_BYTES || (found.hasReply && (found.loaded || !turn))) return found;
  return latestTurnIn(readTail(transcript, FAR_BYTES) ?? near, turn);
}

/** /cd leaves CLAUDE_PROJECT_DIR behind. It moves the transcript, and the folder in the process's own record. */
function movedTo(context: Context, { transcript, pid = hostPid(context) }: Asker): string | undefined {
  const dir = asPath(readRecord(`${context.configDir}/sessions/${pid}.json`).cwd);
  const from = asPath(context.env.CLAUDE_PROJECT_DIR) ?? dir;
  if (!dir || dir === from || !transcript || projectFolderOf(context, dir) !== dirname(transcript)) return undefined;
  // EnterWorktree moves both too, and keeps the settings.
  const [before, after] = [from ?? dir, dir].map(repositoryOf);
  return after && after.root !== before?.root && after.mainRoot === before?.mainRoot ? undefined : dir;
}

/** The launch of the Claude Code that runs a session, as it stands now. */
export const launchOf = (context: Context, asker: Asker): Launch =>
  runningLaunch(context, { ...asker, dir: asker.dir ?? movedTo(context, asker) });

/** After a `cd` into a nested repository a style's file is out of view, but its text stays with the model. */
async function readSettings(
  context: Context,
  launch: Launch,
): Promise<[here: Resolution, atLaunch: () => Promise<Resolution>]> {
  const here = await resolveStyle(context, launch);
  const atLaunch = async (): Promise<Resolution> =>
    launch.cwd === launch.dir ? here : resolveStyle(context, { ...launch, cwd: launch.dir });
  return [here.style || intentOf(here) ? here : await atLaunch(), atLaunch];
}

/** A pin follows its conversation through /clear and into a fork, and never into a session that is merely resumed. */
function passPinOn(
  context: Context,
  asker: Asker,
  known: ProcessMemory | undefined,
  run: RunRequest | undefined,
): void {
  const { session, start } = asker;
  const wasPicked = run && !run.session && start !== undefined && !known?.session;
  const follows = start === "clear" || start === "fork";
  const previous = known?.session === session ? undefined : (known?.session ?? run?.session);
  const parent = asker.parent ?? (follows ? previous : undefined);
  const inherited = parent && readPin(context, session) === undefined ? readPin(context, parent) : undefined;
  const word = wasPicked ? run.word : inherited;
  if (word !== undefined) savePin(context, session, word);
}

/** The mod loads after a process's first hook and statusline, and those should know of its pin already. */
function expectsMod(context: Context, { plugins, layers, launch }: Resolution): boolean {
  // A policy that we cannot read may leave the mod alone, so only a file counts against it.
  const isOff = context.env.ONSTYLE_DISABLE === "1" || allDisabledBy(layers) || managedLayers(layers).length > 0;
  return plugins.includes("onstyle") && has(launch.version, "mods") && !isOff;
}

export async function readEvidence(context: Context, asker: Asker): Promise<SessionEvidence> {
  const { session, transcript, start, pid = hostPid(context) } = asker;
  const readAt = Date.now();
  const launch = launchOf(context, asker);
  const { version } = launch;
  const memory = readSessionMemory(context, session);
  const started = pid ? startOf(pid) : undefined;
  const path = processPath(context, pid, session);
  const stored = readState<ProcessMemory>(path);
  const known = stored && isSameProcess(stored, started, session, start) ? stored : undefined;
  // Its successor has the same mark, and would be added to it.
  if (stored?.started === RUNNING && !known) discard(context, path);

  const [[files, atLaunch], paths] = await recordingPaths(() => readSettings(context, launch));
  const run = runRequestIn(context, files, session);
  passPinOn(context, asker, known, run);
  const [pin, pinPaths] = await recordingPaths(async (): Promise<Pin | undefined> => {
    // Where nothing can be stored, `run` has still asked for its own session's.
    const word = readPin(context, session) ?? (run?.session === session ? run.word : undefined);
    const here = word ? await pinOf(context, files.styles, word, files.overlays) : undefined;
    return here?.problem ? pinOf(context, (await atLaunch()).styles, here.word) : here;
  });

  const settingsUnderRun =
    run && resolutionOf({ ...files, layers: files.layers.filter(({ scope }) => scope !== "flag") });
  const { configured } = settingsUnderRun ?? files;
  // Claude Code knows of settings that we cannot read. But it tells a statusline of a switch only after the next prompt.
  const isCurrent = (memory?.configured ?? configured) === configured;
  // Where the options are hidden, the mod's word is all that we have, and it speaks before each prompt.
  const toKeep = launch.hidesFlags && asker.isMod ? { reported: asker.reported } : {};
  const setByRun = launch.hidesFlags && run ? lastKnownAs(files.styles, run.word)?.name : undefined;
  const reported = toKeep.reported ?? (isCurrent ? asker.reported : undefined) ?? known?.reported ?? setByRun;
  const settings = reported === undefined ? files : resolutionOf(files, reported);

  const latestTurn = readLatestTurn(transcript, memory?.turn?.id);
  const processMemory = known ?? newProcessMemory(started, readAt, files.styles);
  // A turn that an earlier process answered says nothing of this one, and older hosts only echo the setting.
  const isOwnTurn =
    processMemory.hasPrompted && processMemory.session === session && (start ?? "compact") === "compact";
  const loaded = isOwnTurn && has(version, "verifiedMarkers") ? latestTurn?.loaded : undefined;
  const witnessed = witnessedUnder(settingsKeyOf(files), processMemory, memory ?? {}, loaded);
  return {
    version,
    settings,
    configured,
    changedAt: settings.style?.file ? statOf(settings.style.file)?.ctimeMs : undefined,
    isLaunchHidden: launch.hidesFlags && reported === undefined,
    settingsUnderRun,
    pin,
    processMemory: { ...processMemory, witnessed },
    memory,
    startedWith: start ? undefined : memory?.startedWith,
    hasHooks: memory !== undefined,
    hasMod:
      processMemory.mod !== undefined || (!processMemory.hasPrompted && !asker.isPrompt && expectsMod(context, files)),
    latestTurn,
    paths: new Map([...paths, ...pinPaths]),
    readAt,
    remember: (changes) =>
      saveProcessMemory(context, path, processMemory, { witnessed, session, transcript, ...toKeep, ...changes }),
  };
}
