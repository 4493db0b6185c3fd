import { randomUUID } from "node:crypto";
import { type Launch, optionsIn } from "../../core/host/flags.ts";
import { describeFault, faultIn } from "../../core/host/settings-fault.ts";
import { sessionStyle } from "../../core/session/session-style.ts";
import { loadsNothing, obstacleTo, type Resolution } from "../../core/style/resolve.ts";
import { DEFAULT, displayName, folded } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { asRecord, asString, type JsonRecord, parseJson } from "../../core/text/json.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";
import { readTail } from "../../system/disk/read.ts";
import { statePath } from "../../system/disk/state.ts";
import { writePrivate } from "../../system/disk/write.ts";
import { projectFolderOf, sessionAt, transcriptsByAge } from "../../system/history/transcript-files.ts";
import { flagLayer } from "../../system/host/settings.ts";
import { pinOf, type RunRequest, readPin, runVariables, savePin } from "../../system/session/pins.ts";
import { lastTranscriptInPane } from "../../system/status/pane.ts";
import { asDraft, pluginArguments } from "../../system/styles/draft.ts";
import { fileMeant, pinFor, resolveHere } from "../../system/styles/find.ts";
import { readStyleFile } from "../../system/styles/first-read.ts";

interface PinnedLaunch {
  args: string[];
  name: string;
}

const SESSION_ID = /(?:^|\/)([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?:\.jsonl)?$/i;
const TAIL_BYTES = 2 ** 18;

/** Claude Code keeps a session's latest title near the end of its transcript. */
function titleOf(transcript: string): string | undefined {
  const tail = readTail(transcript, TAIL_BYTES)?.toString() ?? "";
  const lines = tail.match(/^\{"type":"(custom|ai)-title".*/gm) ?? [];
  const titles: JsonRecord = Object.assign({}, ...lines.map(parseJson));
  return asString(titles.customTitle ?? titles.aiTitle);
}

/** Undefined where the user will pick one. */
function resumedSession(context: Context, { flags: { resume, resumes }, dir }: Launch): string | undefined {
  const id = SESSION_ID.exec(resume ?? "")?.[1];
  if (id || (resumes !== "latest" && !resume)) return id;
  const sessions = transcriptsByAge(projectFolderOf(context, dir)).map(({ transcript }) => transcript);
  const [only, other] = resume
    ? sessions.filter((path) => folded(titleOf(path) ?? "") === folded(resume))
    : [sessions[0]];
  return only && !other ? sessionAt(only).id : undefined;
}

/** Claude Code uses only the last `--settings`, so the user's and ours become one. */
function mergedSettings(context: Context, { flags, dir }: Launch, name: string, request: RunRequest): string {
  const layer = flags.settings === undefined ? undefined : flagLayer(flags.settings, dir);
  if (layer && layer.text === undefined)
    throw new Failure(
      `--settings ${quoted(flags.settings ?? "")} is neither a readable file nor JSON. Check the path.`,
    );
  const fault = faultIn(layer?.text ?? "");
  if (fault)
    throw new Failure(
      `${describeFault(layer?.file ?? "--settings", fault)}. Claude Code would ignore it, and the pin with it.`,
    );
  const env = { ...asRecord(layer?.values.env), ...runVariables(request) };
  const json = JSON.stringify({ ...layer?.values, outputStyle: name, env });
  if (!layer?.file) return json;
  // A file may hold keys, which must not show in the process list.
  const copy = `${statePath(context, "copies", json)}.json`;
  writePrivate(copy, json);
  return copy;
}

/** For a resume through the picker, whose session we cannot know: this pane's last pin, else this folder's. */
function lastPinIn(context: Context, dir: string): string | undefined {
  const folder = projectFolderOf(context, dir);
  const inPane = [lastTranscriptInPane(context) ?? []].flat().filter((path) => sessionAt(path).folder === folder);
  for (const transcript of [...inPane, ...transcriptsByAge(folder).map((found) => found.transcript)]) {
    const word = readPin(context, sessionAt(transcript).id);
    if (word !== undefined) return word;
  }
  return undefined;
}

/** The pin of the session that is resumed, else the style that it would have without one. */
function activeWord(context: Context, settings: Resolution, resumed: string | undefined): string {
  const { launch, winner, configured } = settings;
  const keepsPin = launch.flags.resumes && winner?.scope !== "flag";
  const kept = keepsPin && (resumed ? readPin(context, resumed) : lastPinIn(context, launch.dir));
  return kept || (sessionStyle({ settings }).style?.name ?? (loadsNothing(settings) ? configured : DEFAULT));
}

/** The arguments that start `claude` with a style of its own. Refuses a style that would not load. */
export async function pinLaunch(context: Context, wanted: string | undefined, args: string[]): Promise<PinnedLaunch> {
  const settings = await resolveHere(context, args);
  const { launch, styles } = settings;
  const { resumes, forks, sessionId: given } = launch.flags;
  const resumed = resumedSession(context, launch);
  const word = pinFor(context, styles, wanted ?? activeWord(context, settings, resumed));
  const path = fileMeant(context, styles, word);
  const file = path ? readStyleFile(path) : undefined;
  const { style } = await pinOf(context, styles, word);
  const selection =
    file && style && !styles.includes(style) ? asDraft(context, file) : { name: style?.name ?? DEFAULT };

  const fresh = given || (resumes && !forks) ? undefined : randomUUID();
  const session = given ?? fresh ?? resumed;
  const pinned = args.toSpliced(
    optionsIn(args).length,
    0,
    ...pluginArguments(selection),
    ...(fresh ? ["--session-id", fresh] : []),
    ...["--settings", mergedSettings(context, launch, selection.name, { word, session })],
  );
  const obstacle = obstacleTo(selection.name, await resolveHere(context, pinned));
  if (obstacle)
    throw new Failure(`${quoted(displayName(selection.name))} would not load: ${obstacle}. Nothing was started.`);

  if (session) savePin(context, session, word);
  return { args: pinned, name: selection.name };
}
