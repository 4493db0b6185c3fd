import type { HookAnswer, HookInput } from "../claude/hook.ts";
import { runningLaunch } from "../claude/launch.ts";
import { has } from "../claude/versions.ts";
import { approvalsIn } from "../rules/approval.ts";
import { resolveInForce } from "../styles/intent.ts";
import type { Resolution } from "../styles/resolve.ts";
import { shortHash } from "../text/hash.ts";
import { type Dropped, droppedStyle, noticeOf } from "./delivery.ts";
import { noteHostStart } from "./host-cache.ts";
import { readSession, type SessionState, saveSession } from "./session.ts";
import { releaseTo, reminderOf, withinCap } from "./text.ts";

/** The last word on the style that the model should have from us. */
function dueWord(state: SessionState, resolution: Resolution, dropped: Dropped | undefined): string | undefined {
  if (dropped?.text) return shortHash(dropped.text);
  const hostIsSilent = state.styled && !has(resolution.launch.version, "instructionMarkers");
  return !resolution.style && (hostIsSilent || state.told) ? "reset" : undefined;
}

/** The text that brings the model up to date on the style, if it is not. Notes in `state` what was said. */
async function correction(
  { transcript }: HookInput,
  state: SessionState,
  resolution: Resolution,
  dropped: Dropped | undefined,
): Promise<string | undefined> {
  const { flags, version } = resolution.launch;
  const earlier = state.told;
  state.told = dueWord(state, resolution, dropped);
  // A newer host announces a switch away from Default itself.
  const hostSpeaks = earlier === "reset" && !state.told && has(version, "instructionMarkers");
  let isDue = state.told !== earlier && !hostSpeaks;
  // A rewind can take our last word back, and a fork can inherit one that we know nothing of.
  if (!isDue && transcript && (state.toldWithPrompt || state.unchecked)) {
    const isRestored = await (await import("../usage/restoration.ts")).holdsRestoration(transcript, flags.resume);
    if (isRestored !== undefined) state.unchecked = undefined;
    isDue = isRestored === !dropped?.text;
  }
  if (!isDue) return undefined;
  state.toldWithPrompt = true;
  return dropped?.text ?? releaseTo(resolution.style);
}

/** Silent, unless the style's text is missing or stale, or the last reply drifted from it. */
export async function onPrompt(input: HookInput): Promise<HookAnswer> {
  const { resolution } = await resolveInForce(runningLaunch({ cwd: input.cwd }));
  const before = readSession(input.session);
  // Installed in mid-session, we saw no start.
  if (!before) noteHostStart(input.session, "clear", resolution.styles);
  const dropped = droppedStyle(resolution, input.session, before?.startedWith);
  const style = dropped?.style ?? resolution.style;
  const state: SessionState = { ...before, styled: before?.styled || style !== undefined, drift: undefined };
  const styleText = await correction(input, state, resolution, dropped);

  // A style that is too long to deliver gets its notice once.
  let notice = dropped && (styleText || !dropped.text) ? await noticeOf(dropped, resolution) : undefined;
  if (notice && !styleText && shortHash(notice) === state.noticed) notice = undefined;
  if (notice) state.noticed = shortHash(notice);

  if (input.prompt !== undefined)
    state.approved = style?.rules && state.replied ? approvalsIn(input.prompt, style.rules.write) : undefined;
  saveSession(input.session, state, before);
  const drift =
    style && before?.drift?.style === style.name
      ? [before.drift.facts.join(" "), styleText ? undefined : reminderOf(style)]
      : [];
  return { context: withinCap(styleText, ...drift), notice };
}
