import { rmSync } from "node:fs";
import type { HookAnswer, HookInput } from "../claude/hook.ts";
import { runningLaunch } from "../claude/launch.ts";
import { bestEffort, readList, sweepState, writeState } from "../disk/state.ts";
import { ruleNotice } from "../rules/problems.ts";
import { resolveInForce, unreadRootLayer } from "../styles/intent.ts";
import { loadsNothing, type Resolution } from "../styles/resolve.ts";
import { DEFAULT } from "../styles/style.ts";
import { shortHash } from "../text/hash.ts";
import { droppedStyle, loadingNotice, noticeOf } from "./delivery.ts";
import { noteHostStart, readHostCache, stillHolds } from "./host-cache.ts";
import { instructionsPath, pinPath, readSession, readsPath, type SessionState, saveSession } from "./session.ts";
import { lostInstructionsNote, reminderOf, withinCap } from "./text.ts";

const MAX_LOST_FILES = 30;

/** What survives of the session's state, given what survives of its context. */
function stateAfter({ source, session }: HookInput): SessionState {
  if (source === "startup" || source === "clear") return {};
  const before = readSession(session);
  if (source !== "compact") return { ...before, approved: undefined, replied: true };
  bestEffort(() => rmSync(readsPath(session), { force: true }));
  const lostFiles = [...new Set(readList(instructionsPath(session)))].slice(-MAX_LOST_FILES);
  return { approved: before?.approved, drift: before?.drift, replied: true, lostFiles };
}

function mayNotLoad(resolution: Resolution, session: string): boolean {
  if (loadsNothing(resolution)) return !stillHolds(readHostCache(session), resolution.configured);
  return resolution.layers.some((layer) => layer.void) || unreadRootLayer(resolution) !== undefined;
}

export async function onSessionStart(input: HookInput): Promise<HookAnswer> {
  const { session, source } = input;
  const { resolution } = await resolveInForce(runningLaunch({ cwd: input.cwd }));
  noteHostStart(session, source, resolution.styles);
  const dropped = droppedStyle(resolution, session);
  const state = stateAfter(input);

  const styleText = dropped ? dropped.text : resolution.style && reminderOf(resolution.style);
  const context = withinCap(styleText, state.lostFiles?.length ? lostInstructionsNote(state.lostFiles) : undefined);
  const restored = dropped?.text && shortHash(dropped.text);
  // A repeat never reaches the model. If it was needed, the next prompt sees that and carries it.
  if (restored && !state.given?.includes(restored)) {
    Object.assign(state, { told: restored, toldWithPrompt: undefined, given: [...(state.given ?? []), restored] });
  }

  const style = dropped?.style ?? resolution.style;

  const styleNotice = dropped
    ? await noticeOf(dropped, resolution)
    : mayNotLoad(resolution, session)
      ? await loadingNotice(resolution)
      : undefined;

  saveSession(session, {
    ...state,
    unchecked: state.unchecked || (source === "fork" && !restored) || undefined,
    startedWith: resolution.style?.name ?? DEFAULT,
    styled: state.styled || style !== undefined,
    noticed: styleNotice && shortHash(styleNotice),
  });
  // /clear and /branch make sessions that `onstyle run` never sees.
  if (process.env.ONSTYLE_PIN && resolution.winner?.scope === "flag")
    writeState(pinPath(session), process.env.ONSTYLE_PIN);
  bestEffort(sweepState);
  return {
    context,
    notice: [styleNotice, style && ruleNotice(style, resolution.launch.dir)].filter(Boolean).join("\nonstyle: "),
  };
}
