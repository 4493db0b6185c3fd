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

async function wasRewound(
  { transcript }: HookInput,
  state: SessionState,
  dropped: Dropped | undefined,
): Promise<boolean> {
  if (!dropped?.text || !state.toldWithPrompt || !transcript) return false;
  const usage = await (await import("../usage/session.ts")).currentUsage(transcript);
  return usage.caughtUp && usage.replies > 0 && !usage.restored;
}

/** Silent, unless the style's text is missing or stale, or the last reply drifted from it. */
export async function onPrompt(input: HookInput): Promise<HookAnswer> {
  const { resolution } = await resolveInForce(runningLaunch({ cwd: input.cwd }));
  const before = readSession(input.session);
  // Installed in mid-session, we saw no start.
  if (!before) noteHostStart(input.session, "clear", resolution.styles);
  const dropped = droppedStyle(resolution, input.session, before?.startedWith);
  const style = dropped?.style ?? resolution.style;
  const state: SessionState = {
    ...before,
    styled: before?.styled || style !== undefined,
    approved: undefined,
    drift: undefined,
  };

  let styleText: string | undefined;
  state.told = dueWord(state, resolution, dropped);
  // A newer host announces a switch away from Default itself.
  const hostSpeaks = before?.told === "reset" && !state.told && has(resolution.launch.version, "instructionMarkers");
  if ((state.told !== before?.told && !hostSpeaks) || (await wasRewound(input, state, dropped))) {
    styleText = dropped?.text ?? releaseTo(resolution.style);
    state.toldWithPrompt = true;
  }

  let notice: string | undefined;
  if (dropped && (dropped.text ? styleText : true)) notice = await noticeOf(dropped, resolution);
  if (notice && !styleText && shortHash(notice) === state.noticed) notice = undefined;
  if (notice) state.noticed = shortHash(notice);

  if (style?.rules && state.replied) state.approved = approvalsIn(input.prompt, style.rules.write);
  const drift = style && before?.drift?.style === style.name ? before.drift.facts : undefined;
  saveSession(input.session, state, before);
  return {
    context: withinCap(styleText, drift?.join(" "), drift && style && !styleText ? reminderOf(style) : undefined),
    notice,
  };
}
