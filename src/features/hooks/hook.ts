import { type Answer, type HookInput, hookInputOf, hookOutputOf } from "../../core/host/hook.ts";
import { CURRENT_FLAG, damageNotice, type Hook, hookCommand } from "../../core/host/registration.ts";
import type { SessionEvent } from "../../core/session/events.ts";
import { idleEntries } from "../../core/session/idle.ts";
import { sessionStyle, settingsKeyOf } from "../../core/session/session-style.ts";
import { step } from "../../core/session/step.ts";
import { DEFAULT } from "../../core/style/style.ts";
import type { Context } from "../../system/context.ts";
import { damagedFile } from "../../system/disk/damage.ts";
import { appendToList, bestEffort, discard, sweepState } from "../../system/disk/state.ts";
import { hostPid } from "../../system/host/launch.ts";
import { registeredCommands } from "../../system/host/settings.ts";
import type { Payload } from "../../system/host/stdio.ts";
import { isCopyBehindPlugin, offerFor } from "../../system/install/plugin-command.ts";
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
import { gathererFor, ruleProblemOf } from "./event.ts";
import type { HookRun } from "./run.ts";

/**
 * For the debug log. Each value is picked by name, so that no prompt, reply, command or variable can get in.
 * `recorded` is what the transcript shows, and `idle` the hooks that would now end before Node.
 */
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
    followed: event.kind === "reply" ? event.verdict?.followed : undefined,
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

const isForPlugin = ({ args }: Context): boolean => args.includes("--plugin");

/**
 * Claude Code runs unequal commands side by side, and only one of ours may act. The plugin's gives way to the
 * settings, and a command that another version wrote, such as a team's, gives way to the current one.
 */
function standsBack(context: Context, { event, entry }: Hook, input: HookInput): boolean {
  if (context.args.includes(CURRENT_FLAG)) return false;
  const registered = new Set(registeredCommands(context, launchOf(context, input), event));
  return isForPlugin(context) ? registered.size > 0 : registered.size > 1 && registered.has(hookCommand(entry));
}

/** At a session's start, names damaged files, or else brings a command that came from the plugin up to its version. */
async function checkOwnFiles(context: Context): Promise<string | undefined> {
  if (damagedFile(context, isForPlugin(context))) return damageNotice(isForPlugin(context));
  if (isForPlugin(context) && isCopyBehindPlugin(context)) {
    const { installCopyOfPlugin } = await import("../../system/install/app.ts");
    bestEffort(context, () => installCopyOfPlugin(context));
  }
  return undefined;
}

/** Read, decide, act. */
export async function runHook(context: Context, hook: Hook, payload: Payload): Promise<string | undefined> {
  const input = hookInputOf(payload.values, context.env.CLAUDE_CODE_SESSION_ID);
  if (standsBack(context, hook, input)) return undefined;
  const gather = gathererFor(hook.event, input);
  if (gather) {
    const start = hook.event === "SessionStart" ? (input.source ?? "resume") : undefined;
    const evidence = await readEvidence(context, { ...input, start, isPrompt: hook.event === "UserPromptSubmit" });
    const run = { context, input, evidence, decided: sessionStyle({ ...evidence, hasHooks: true }) };
    const answer = act(run, await gather(run));
    const notices = [start && (await checkOwnFiles(context)), ...(answer.notices ?? [])];
    return hookOutputOf(hook.event, {
      ...answer,
      notices: [...notices, isForPlugin(context) ? offerFor(context, notices.join()) : undefined],
    });
  }

  if (input.tool === "Read") addFileNote(context, input.session, readNoteOf(input));
  if (input.file && !input.agent) addFileNote(context, input.session, { kind: "instructions", file: input.file });
  if (hook.event === "SessionEnd") await endSession(context, input);
  logDecision(context, hook.event, input);
  return undefined;
}
