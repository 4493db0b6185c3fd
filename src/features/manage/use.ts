import type { FileScope } from "../../core/host/layers.ts";
import { has } from "../../core/host/versions.ts";
import type { EditOutcome } from "../../core/install/changes.ts";
import { valuesIn } from "../../core/install/entries.ts";
import { editJson } from "../../core/install/json-edit.ts";
import { unshadowed } from "../../core/style/names.ts";
import { obstacleTo, type Resolution, styleSetting, unreadRootLayer } from "../../core/style/resolve.ts";
import { DEFAULT, type Style } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { placeOf } from "../../core/text/path.ts";
import { quoted, shellWord } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";
import { readText, realPath } from "../../system/disk/read.ts";
import { settingsFile } from "../../system/host/settings.ts";
import { refuseIfVoid } from "../../system/host/settings-verdict.ts";
import { keepOutOfGit } from "../../system/install/files.ts";
import { editSettings } from "../../system/install/safe-edit.ts";
import { fileMeant, findStyle, resolveHere } from "../../system/styles/find.ts";
import { addStyleFile, checkName } from "./add.ts";

export interface Choice extends EditOutcome {
  scope: FileScope;
  /** Null where the setting was removed. */
  style: string | null;
  origin: Style["origin"] | null;
  /** What loads here now. */
  loads: string;
  /** Why that is not the chosen style. */
  obstacle: string | null;
  /** The team's style, where this choice hides it. */
  hides: string | null;
  /** Where a file from outside the styles folders was copied to. */
  copiedTo: string | null;
  /** A running session takes it with no /clear. */
  live: boolean;
}

/** The local file outranks the team's and the user's. In the home folder a choice is meant for everywhere. */
function winningScope(context: Context, { launch, winner }: Resolution): FileScope {
  return launch.dir === realPath(context.home) && winner?.scope !== "local" ? "user" : "local";
}

function lowerLayerChooses(resolution: Resolution, scope: FileScope, file: string): boolean {
  const index = resolution.layers.findIndex((layer) => layer.file === file);
  const root = scope === "user" ? undefined : unreadRootLayer({ ...resolution, winner: undefined });
  return [...resolution.layers.slice(0, Math.max(index, 0)), root].some((layer) => styleSetting(layer));
}

/** Claude Code loads a style only from its own folders, so a starter or a file from elsewhere is copied in. */
async function styleFor(
  context: Context,
  resolution: Resolution,
  typed: string,
  scope: FileScope,
): Promise<{ name: string; copiedTo?: string }> {
  const { styles } = resolution;
  const path = fileMeant(context, styles, typed);
  if (!path) return { name: findStyle(context, styles, typed)?.name ?? DEFAULT };
  const { style, text } = (await import("../../system/styles/first-read.ts")).readStyleFile(path);
  const same = unshadowed(styles).find(({ file }) => file && realPath(file) === style.file);
  const twin = styles.findLast(({ name }) => name === style.name);
  if (same || (twin?.file && readText(twin.file) === text)) return { name: (same ?? style).name };
  if (twin)
    throw new Failure(`Another style is named ${quoted(style.name)}. Run: onstyle new NAME --from ${shellWord(typed)}`);
  checkName(context, style.name, styles);
  return { name: style.name, copiedTo: addStyleFile(context, resolution, style.name, text, scope) };
}

function obstacleAfter(context: Context, name: string, after: Resolution): string | undefined {
  const standIn = name === DEFAULT && after.style?.name === DEFAULT && after.style.file;
  return standIn ? `${placeOf(context, standIn)} stands in for Default` : obstacleTo(name, after);
}

/** With nothing typed, removes the setting. */
export async function chooseStyle(
  context: Context,
  before: Resolution,
  typed: string | undefined,
  wanted?: FileScope,
): Promise<Choice> {
  const scope = wanted ?? winningScope(context, before);
  const file = settingsFile(context, scope, before.launch.dir);
  await refuseIfVoid(context, file, before.launch.version);
  const { name, copiedTo = null } = typed === undefined ? {} : await styleFor(context, before, typed, scope);
  // Default is written out only where it has another choice to hide.
  const value = name !== DEFAULT || lowerLayerChooses(before, scope, file) ? name : undefined;
  const outcome = editSettings(context, file, (text) =>
    valuesIn(text).outputStyle === value ? text : editJson(text, ["outputStyle"], value),
  );
  if (scope === "local") keepOutOfGit(context, file);
  const after = await resolveHere(context);
  const team = styleSetting(after.layers.find((layer) => layer.scope === "project"));
  return {
    ...outcome,
    scope,
    style: name ?? null,
    origin: after.styles.findLast((style) => style.name === name)?.origin ?? null,
    loads: after.style?.name ?? DEFAULT,
    obstacle: (name && obstacleAfter(context, name, after)) ?? null,
    hides: name && scope === "local" && team && team !== name ? team : null,
    copiedTo,
    live: has(after.launch.version, "liveSwitch"),
  };
}
