import { type Answer, type HookInput, hookInputOf, hookOutputOf } from "../../core/host/hook.ts";
import type { Hook } from "../../core/host/registration.ts";
import { idleEntries } from "../../core/session/idle.ts";
import { sessionStyle, settingsKeyOf } from "../../core/session/session-style.ts";
import { type SessionEvent, step } from "../../core/session/step.ts";
import { DEFAULT } from "../../core/style/style.ts";
import type { Context } from "../../system/context.ts";
import { appendToList, bestEffort, discard, sweepState } from "../../system/disk/state.ts";
import { hostPid } from "../../system/host/launch.ts";
import { registeredCommands } from "../../system/host/settings.ts";
import type { Payload } from "../../system/host/stdio.ts";
import { launchOf, readEvidence } from "../../system/session/evidence.ts";
import { endIdling, letIdle } from "../../system/session/idle-file.ts";
import {
  addFileNote,
  processPath,
  readNoteOf,
  saveSessionMemory,
  unendedTranscripts,
} from "../../system/session/memory.ts";
import { notePane } from "../../system/status/pane.ts";
import { gathererFor, type HookRun, ruleProblemOf } from "./event.ts";

/** Each value is picked by name, so that no prompt, reply, command or variable can get in. */
/** For the debug log. `recorded` is what the transcript shows, and `idle` the hooks that would now end before Node. */
function decisionOf({ evidence, decided }: HookRun, event: SessionEvent, answer: Answer, idle: string[]): object {
  const { settings, memory, latestTurn } = evidence;
  return {
    dir: settings.launch.dir,
    configured: settings.configured,
    configuredIn: settings.winner && (settings.winner.file ?? "--settings"),
    recorded: latestTurn?.loaded,
    style: decided.source === "unknown" ? null : (decided.style?.name ?? DEFAULT),
    basis: decided.source,
    dropped: decided.dropped?.cause,
    writeRules: decided.style?.rules?.write.length ?? 0,
    replyRules: decided.style?.rules?.reply.length ?? 0,
    matches: event.kind === "tool" ? event.matches?.length : undefined,
    approvedTurn: memory?.approval?.turn,
    followed: event.kind === "reply" ? event.check?.followed : undefined,
    toldModel: answer.text?.split("\n", 1)[0]?.slice(0, 60) || null,
    toldUser: answer.notices?.filter(Boolean).length ?? 0,
    decision: answer.decision?.action ?? null,
    idle,
  };
}

function logDecision(context: Context, event: string, input: HookInput, decision?: () => object): void {
  if (context.env.ONSTYLE_DEBUG !== "1") return;
  const { session, turn, source, tool } = input;
  appendToList(context, `${context.ownDir}/debug.log`, {
    at: new Date(),
    event,
    session,
    turn,
    source,
    tool,
    ...decision?.(),
  });
}

function keepHouse(context: Context, { session, transcript, cwd, source, agent }: HookInput): void {
  notePane(context, { transcript, cwd });
  if (source === "compact") addFileNote(context, session, { kind: "forgotten", agent });
  bestEffort(context, () => sweepState(context));
}

function act(run: HookRun, event: SessionEvent): Answer {
  const { context, input, evidence, decided } = run;
  const { memory, answer } = step(evidence.memory ?? {}, event, decided, ruleProblemOf(run));
  const isTurnWitnessed =
    Boolean(evidence.latestTurn?.loaded) && memory.turn?.settingsKey === settingsKeyOf(evidence.settings);
  const idle = idleEntries(event, evidence, decided, isTurnWitnessed);

  saveSessionMemory(context, input.session, memory, evidence.memory);
  if (event.kind === "start") evidence.remember();
  if (event.kind === "prompt") evidence.remember({ hasPrompted: true });
  letIdle(context, input.session, idle, { ...evidence, cwd: evidence.settings.launch.cwd });
  if (event.kind === "start") keepHouse(context, input);
  logDecision(context, event.kind, input, () => decisionOf(run, event, answer, idle));
  return answer;
}

async function endSession(context: Context, { session, transcript, reason }: HookInput): Promise<void> {
  endIdling(context, session);
  // After these, another session goes on in the same process.
  if (reason !== "clear" && reason !== "resume") discard(context, processPath(context, hostPid(context), session));
  if (!transcript) return;
  await (await import("../../system/history/session-end.ts")).storeSession(
    context,
    transcript,
    unendedTranscripts(context),
  );
}

/** Claude Code runs unequal commands side by side, so the plugin's gives way to the one in the settings. */
const standsBack = (context: Context, { event }: Hook, input: HookInput): boolean =>
  context.args.includes("--plugin") && registeredCommands(context, launchOf(context, input), event).length > 0;

/** Read, decide, act. */
export async function runHook(context: Context, hook: Hook, payload: Payload): Promise<string | undefined> {
  const input = hookInputOf(payload.values, context.env.CLAUDE_CODE_SESSION_ID);
  if (standsBack(context, hook, input)) return undefined;
  const gather = gathererFor(hook.event, input);
  if (gather) {
    const start = hook.event === "SessionStart" ? (input.source ?? "resume") : undefined;
    const evidence = await readEvidence(context, { ...input, start, isPrompt: hook.event === "UserPromptSubmit" });
    const run = { context, input, evidence, decided: sessionStyle({ ...evidence, hasHooks: true }) };
    return hookOutputOf(hook.event, act(run, await gather(run)));
  }

  if (input.tool === "Read") addFileNote(context, input.session, readNoteOf(input));
  if (input.file && !input.agent) addFileNote(context, input.session, { kind: "instructions", file: input.file });
  if (hook.event === "SessionEnd") await endSession(context, input);
  logDecision(context, hook.event, input);
  return undefined;
}
