import { type Answer, type HookInput, hookInputOf, hookOutputOf } from "../../core/host/hook.ts";
import type { Hook, HookEvent } from "../../core/host/registration.ts";
import { idleEntries } from "../../core/session/idle.ts";
import { standingOf } from "../../core/session/standing.ts";
import { type SessionEvent, step } from "../../core/session/step.ts";
import type { Context } from "../../system/context.ts";
import { bestEffort, sweepState } from "../../system/disk/state.ts";
import { noteSession } from "../../system/history/open-sessions.ts";
import type { Payload } from "../../system/host/stdio.ts";
import { hostLaunch } from "../../system/session/host-launch.ts";
import { endIdling, letIdle } from "../../system/session/idle-file.ts";
import { type Memory, memoryOf } from "../../system/session/memory.ts";
import { survey } from "../../system/session/outlook.ts";
import { launchPin, savePin } from "../../system/session/pins.ts";
import { registeredCommands } from "../../system/session/registered.ts";
import { notePane } from "../../system/status/pane.ts";
import { decisionOf, logDecision } from "./debug.ts";
import { factsFor, type Scene } from "./facts.ts";

/** Undefined where the hook only takes a note. */
function eventOf(hook: HookEvent, input: HookInput): SessionEvent | undefined {
  const { source = "resume", turn, prompt, tool, agent } = input;
  if (hook === "SessionStart") return { kind: "start", source };
  if (hook === "UserPromptSubmit") return { kind: "prompt", turn, text: prompt };
  if (hook === "PreToolUse") return { kind: "tool", turn };
  if (hook === "Stop") return { kind: "reply" };
  if (hook === "SubagentStart") return { kind: "subagent" };
  // PostToolUse comes only after a tool succeeded, which here means that the user approved.
  return tool === "ExitPlanMode" && !agent ? { kind: "plan-approved", turn } : undefined;
}

function keepHouse({ context, input, memory, resolution, mod }: Scene): void {
  notePane(context, { transcript: input.transcript, cwd: input.cwd });
  if (input.transcript) noteSession(context, input.transcript);
  if (input.source === "compact") memory.forgetReads();
  // /clear and /branch make sessions that `onstyle run` never sees. Where the mod is live, it carries the pin over.
  const pin = mod ? undefined : launchPin(resolution);
  if (pin) savePin(context, input.session, resolution.launch.dir, pin);
  bestEffort(context, () => sweepState(context));
}

/** Gather, decide, act. */
async function answerTo(context: Context, event: SessionEvent, input: HookInput, memory: Memory): Promise<Answer> {
  const before = memory.read();
  const surveyed = await survey(context, input, before);
  const standing = standingOf(before, surveyed.outlook, event.kind === "start" ? event.source : undefined);
  const scene: Scene = { ...surveyed, context, input, memory, state: before, standing };
  const facts = await factsFor(event, scene);

  const { state, answer } = step(before, event, facts);
  const idle = idleEntries(state, event, scene.outlook, standing);

  memory.save(state, before);
  letIdle(context, input.session, idle, surveyed);
  if (event.kind === "start") keepHouse(scene);
  logDecision(context, event.kind, input, decisionOf(scene, facts, answer, idle));
  return answer;
}

/** Claude Code runs unequal commands side by side, so the plugin's gives way to the one in the settings. */
const standsBack = (context: Context, { event }: Hook, input: HookInput): boolean =>
  context.args.includes("--plugin") && registeredCommands(context, hostLaunch(context, input), event).length > 0;

export async function runHook(context: Context, hook: Hook, payload: Payload): Promise<string | undefined> {
  const input = hookInputOf(payload.values, context.env.CLAUDE_CODE_SESSION_ID);
  if (standsBack(context, hook, input)) return undefined;
  const memory = memoryOf(context, input);
  const event = eventOf(hook.event, input);
  if (event) return hookOutputOf(hook.event, await answerTo(context, event, input, memory));

  if (input.tool === "Read") memory.noteRead();
  if (input.file && !input.agent) memory.noteInstructionFile(input.file);
  if (hook.event === "SessionEnd" && input.transcript) {
    endIdling(context, input.session);
    (await import("../../system/history/keep.ts")).storeSession(context, input.transcript);
  }
  logDecision(context, hook.event, input);
  return undefined;
}
