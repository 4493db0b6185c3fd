import type { StyleRecord, StyleText } from "../host/style-record.ts";
import { has } from "../host/versions.ts";
import { styleNamed } from "../style/names.ts";
import { defaultWithKeys } from "../style/overlay.ts";
import { type Dropped, intentOf, type Resolution, styleInForce } from "../style/resolve.ts";
import { DEFAULT, isSent, lastKnownAs, type Style, UNKNOWN_NAME } from "../style/style.ts";
import { quoted } from "../text/printable.ts";
import type { ProcessMemory } from "./memory.ts";
import { canRestore } from "./words.ts";

// Which style a session has. The hooks, the mod, the statusline, the tmux bar, `run`, `why` and history all ask here.
// A pin decides it; else the transcript, where it shows that the settings misled us; else the settings.

/** What was read. Of a past session there is only the transcript, and of a future one only the settings and the pin. */
export interface Evidence {
  /** Of Claude Code. */
  version?: string;
  transcript?: StyleRecord;
  settings?: Resolution;
  /** When the file of the settings' style last changed. */
  changedAt?: number;
  /** We cannot see Claude Code's options, so the settings may not be the whole truth. */
  isLaunchHidden?: boolean;
  /** Managed policy sets the style, by a way that we cannot read. */
  isManaged?: boolean;
  /** Set where `onstyle run` started it: the settings that its `--settings` hides. */
  settingsUnderRun?: Resolution;
  pin?: Pin;
  processMemory?: ProcessMemory;
  /** The style that was loaded at the session's last start. */
  startedWith?: string;
  /** The hooks can restore a style, and only the mod can put one in the place of another. */
  hasHooks?: boolean;
  hasMod?: boolean;
  /** The mod's last note in the conversation gives a pin. */
  hasPinNote?: boolean;
}

/** What was typed after /style or `run`, with the style that it names now, or why it names none. No style is Default. */
export interface Pin {
  word: string;
  style?: Style;
  problem?: string;
}

/** Who gives the model a style's text: Claude Code, our hooks in restoring it, or our mod. */
type Sender = "host" | "hook" | "mod";

/** What was decided. */
export interface SessionStyle {
  /** What the model was last sent. It is unknown where the transcript does not say, or another plugin changed the text. */
  sent: StyleText & { by: Sender | "plugin" };
  /** What the next prompt brings, and who brings it. */
  next: { name: string; by: Sender };
  source: "pin" | "transcript" | "settings" | "unknown";
  /** The style whose reminder and rules apply. Undefined is Default, unless the source is unknown. */
  style?: Style;
  /** What Claude Code itself loads. */
  loaded?: Style;
  dropped?: Dropped;
  /** Why the session's pin does not hold. */
  pinProblem?: string;
}

type Choice = Omit<SessionStyle, "sent">;
type Present = Evidence & { settings: Resolution };

const UNKNOWN: Choice = { source: "unknown", next: { name: UNKNOWN_NAME, by: "host" } };

// File times come from a coarser clock than Date.now().
export const CLOCK_SLACK_MS = 20;

export function sessionStyle(evidence: Evidence): SessionStyle {
  const { settings } = evidence;
  const choice = settings ? withPin({ ...evidence, settings }) : UNKNOWN;
  return { sent: lastSent(evidence), ...choice };
}

/** The setting and what it should load, as one key. What the transcript showed under another is out of date. */
export const settingsKeyOf = ({ configured, style }: Resolution): string =>
  JSON.stringify([configured, style?.name ?? DEFAULT]);

/** Why no pin can hold here, if none can. */
export function whyNoPin({ settings, isManaged }: Evidence): string | undefined {
  if (settings?.forced && settings.style) return `a plugin forces ${quoted(settings.style.name)}`;
  const isImposed = isManaged || settings?.winner?.scope === "managed";
  return isImposed ? "your organisation's managed settings choose the style" : undefined;
}

function lastSent({ transcript = {}, settings, version }: Evidence): SessionStyle["sent"] {
  const { loaded, given, isAltered } = transcript;
  const plain = (name: string): SessionStyle["sent"] => ({ name, version: null, by: "host" });
  if (given) return { name: given.name, version: given.version, by: given.by };
  if (isAltered) return { name: UNKNOWN_NAME, version: null, by: "plugin" };
  // A host that marks no style may have had any.
  if (!loaded) return plain(loaded === null && has(version, "styleMarkers") ? DEFAULT : UNKNOWN_NAME);
  const isEcho = settings && !has(version, "verifiedMarkers") && !styleNamed(settings.styles, loaded.name, version);
  return isEcho ? plain(DEFAULT) : { ...loaded, by: "host" };
}

/** Claude Code reads style files only when it starts. */
function hasChangedSince({ files, at }: ProcessMemory, { file, name, hash }: Style, changedAt = 0): boolean {
  const held = files[file ?? ""];
  // An old file that is new to us came into view through `cd`, and then Claude Code reads it too.
  if (!held) return changedAt > at - CLOCK_SLACK_MS;
  const [heldName, heldHash] = held;
  return heldName !== name || heldHash !== hash;
}

function droppedStyle({ settings, processMemory, changedAt, startedWith, version }: Present): Dropped | undefined {
  const [intent, { style }] = [intentOf(settings), settings];
  if (intent || !isSent(style)) return intent;
  if (processMemory && hasChangedSince(processMemory, style, changedAt)) return { style, cause: "changed" };
  const isSwitch = startedWith !== undefined && startedWith !== style.name;
  return isSwitch && !has(version, "liveSwitch") ? { style, cause: "old-host" } : undefined;
}

function withoutPin(evidence: Present): Choice {
  const { settings, processMemory, isLaunchHidden, hasHooks } = evidence;
  const { style: loaded, styles } = settings;
  const expected = loaded?.name ?? DEFAULT;
  const witnessed =
    processMemory?.witnessed?.settingsKey === settingsKeyOf(settings) ? processMemory.witnessed.style : undefined;
  const dropped = droppedStyle(evidence);
  const transcriptAgrees = !witnessed || witnessed === expected || (witnessed === DEFAULT && dropped !== undefined);
  if (!isLaunchHidden && transcriptAgrees) {
    const isRestored = dropped && hasHooks && canRestore(dropped, loaded);
    const next = isRestored
      ? ({ name: dropped.style.name, by: "hook" } as const)
      : ({ name: expected, by: "host" } as const);
    return { source: "settings", style: dropped?.style ?? loaded ?? defaultWithKeys(styles), loaded, dropped, next };
  }
  if (!witnessed) return UNKNOWN;
  const style = lastKnownAs(styles, witnessed);
  const source = style || witnessed === DEFAULT ? "transcript" : "unknown";
  return { source, style, loaded: style, next: { name: witnessed, by: "host" } };
}

const isSameStyle = (a?: Style, b?: Style): boolean => a?.name === b?.name && a?.hash === b?.hash;

function withPin(evidence: Present): Choice {
  const { pin, settingsUnderRun, hasMod, hasPinNote } = evidence;
  const unpinned = withoutPin(evidence);
  const imposed = whyNoPin(evidence);
  if (imposed) return { ...unpinned, pinProblem: pin && hasMod ? `${imposed}.` : undefined };
  // Without the mod, the only pin is that of `run`, which Claude Code loads like any setting.
  if (!hasMod) return settingsUnderRun && unpinned.source === "settings" ? { ...unpinned, source: "pin" } : unpinned;

  const { loaded, dropped } = unpinned;
  const byMod = (source: Choice["source"], style: Style | undefined): Choice => ({
    source,
    style,
    loaded,
    next: { name: style?.name ?? DEFAULT, by: "mod" },
  });
  if (pin && !pin.problem) {
    const hostSendsIt = unpinned.source !== "unknown" && !dropped && isSameStyle(pin.style, unpinned.style);
    // Once the mod has delivered a pin it keeps doing so, or the model would get the text from both.
    return hostSendsIt && !hasPinNote ? { ...unpinned, source: "pin" } : byMod("pin", pin.style);
  }
  // The `--settings` of `run` lasts as long as the process, and its pin only as long as the user wants it.
  const wanted = settingsUnderRun ? styleInForce(settingsUnderRun) : unpinned.style;
  return { ...(isSameStyle(wanted, unpinned.style) ? unpinned : byMod("settings", wanted)), pinProblem: pin?.problem };
}
