import type { Pin } from "../../core/session/session-style.ts";
import { unshadowed } from "../../core/style/names.ts";
import { type Overlay, withOverlays } from "../../core/style/overlay.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import { DEFAULT, DRAFT_PLUGIN, lastKnownAs, MAX_STYLE_BYTES, type Style } from "../../core/style/style.ts";
import { asRecord, asString } from "../../core/text/json.ts";
import { printable, quoted, shellWord } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { realPath, statOf } from "../disk/read.ts";
import { readState, statePath, writeState } from "../disk/state.ts";
import { isPathHere } from "../platform.ts";
import { foundFile } from "../styles/folders.ts";
import { parsedOnce } from "../styles/parsed.ts";
import { STARTER_PIN, starterFile } from "../styles/starters.ts";

// A session's pin is stored once, under its id: a style's or a starter's name, or the path of its file. It is empty after /style off.

export const readPin = (context: Context, session: string): string | undefined =>
  readState(statePath(context, "pins", session));

export const savePin = (context: Context, session: string, word: string): void =>
  writeState(context, statePath(context, "pins", session), word);

/** What `onstyle run` was asked for. No session where the user was yet to pick one. */
export interface RunRequest {
  word: string;
  session?: string;
}

/** They go in `--settings`, which is a process's own. A variable of the environment may be another's, inherited. */
export const runVariables = ({ word, session = "" }: RunRequest) => ({
  ONSTYLE_PIN: word,
  ONSTYLE_PIN_SESSION: session,
});

/** Where the options are hidden, the environment tells instead, but only of the session that it names. */
export function runRequestIn(
  { env }: Context,
  { layers, launch }: Resolution,
  session: string,
): RunRequest | undefined {
  const flagged = layers.find(({ scope }) => scope === "flag")?.values.env;
  const { ONSTYLE_PIN, ONSTYLE_PIN_SESSION } =
    launch.hidesFlags && env.ONSTYLE_PIN_SESSION === session ? env : asRecord(flagged);
  return typeof ONSTYLE_PIN === "string"
    ? { word: ONSTYLE_PIN, session: asString(ONSTYLE_PIN_SESSION) || undefined }
    : undefined;
}

/** The installed style that has this file, else a draft. */
async function pinnedFile(context: Context, styles: Style[], word: string, overlays: Overlay[]): Promise<Pin> {
  const [file, stats] = [realPath(word), statOf(word)];
  const installed = unshadowed(styles).find((style) => style.file && realPath(style.file) === file);
  if (installed) return { word, style: installed };
  const files = stats?.isFile() && stats.size <= MAX_STYLE_BYTES ? [foundFile(word, stats)] : [];
  const [facts] = await parsedOnce(context, word, files, async () =>
    (await import("../styles/first-read.ts")).factsAt(word),
  );
  if (!facts) return { word, problem: `${quoted(word)} is not a readable file of up to 1 MiB.` };
  if (facts.damage)
    return {
      word,
      problem: `Claude Code would misread it. To see why, run: onstyle show ${printable(shellWord(word))}`,
    };
  const draft: Style = { ...facts, name: `${DRAFT_PLUGIN}:${facts.name}`, origin: "plugin", file };
  return { word, style: withOverlays([draft], overlays).at(-1) };
}

/** What a pin names today. */
export async function pinOf(context: Context, styles: Style[], word: string, overlays: Overlay[] = []): Promise<Pin> {
  const style = lastKnownAs(styles, word);
  if (style || word === DEFAULT) return { word, style };
  const file = isPathHere(word) ? word : word.startsWith(STARTER_PIN) && starterFile(context, word);
  return file
    ? { ...(await pinnedFile(context, styles, file, overlays)), word }
    : { word, problem: "no style has that name any more." };
}
