import type { HookInput } from "../../core/host/hook.ts";
import type { HookEvent } from "../../core/host/registration.ts";
import type { PromptEvent, SessionEvent, StartEvent } from "../../core/session/events.ts";
import { stillHolds } from "../../core/session/memory.ts";
import { sessionStyle, settingsKeyOf } from "../../core/session/session-style.ts";
import { SHELL_TOOLS } from "../../core/shell/signs.ts";
import { overlayMistakes } from "../../core/style/overlay.ts";
import { oneLine } from "../../core/style/problem.ts";
import { intentOf, loadsNothing, unreadRootLayer } from "../../core/style/resolve.ts";
import { followsPrompt, textRulesOf } from "../../core/style/rules.ts";
import { EDITING_TOOLS } from "../../core/written/call.ts";
import { statOf } from "../../system/disk/read.ts";
import { forkedTranscript } from "../../system/history/transcript-files.ts";
import { ruleNotice } from "../../system/rules/problems.ts";
import { fileNotesOf, memoryProblem } from "../../system/session/memory.ts";
import { bodyOf } from "../../system/styles/resolve.ts";
import { afterCall, beforeCall, narrationEvent, replyEvent } from "./rule-events.ts";
import type { HookRun } from "./run.ts";

// Gathers what only one kind of event needs, such as a prompt's language or the paths that a command writes.

const textOf = ({ decided: { style } }: HookRun): string => (style ? bodyOf(style) : "");

async function loadingProblem({ context, evidence }: HookRun): Promise<string | undefined> {
  const [problem] = (await import("../../system/styles/problems.ts")).loadingProblems(context, evidence.settings);
  return problem && oneLine(problem);
}

function mayNotLoad({ evidence: { settings, processMemory }, decided }: HookRun): boolean {
  if (decided.source !== "settings") return false;
  if (loadsNothing(settings) && !decided.dropped) return !stillHolds(processMemory, settings.configured);
  const isHidden = settings.layers.some((layer) => layer.void) || unreadRootLayer(settings) !== undefined;
  return isHidden || loadsNothing(settings);
}

/** What keeps some rule from holding as it is written, with the fix. */
export function ruleProblemOf({ context, evidence: { settings }, decided: { style } }: HookRun): string | undefined {
  const mistakes = overlayMistakes(context, settings.overlays).map(oneLine);
  const notices = [mistakes[0], style && ruleNotice(context, style, settings.launch.dir)].filter(Boolean);
  const more = mistakes.length > 1 ? ` \`onstyle doctor\` names ${mistakes.length - 1} more.` : "";
  return notices.join(" ") + more || undefined;
}

async function startEvent(run: HookRun): Promise<StartEvent> {
  const { context, input, evidence, decided } = run;
  const { processMemory, configured } = evidence;
  const { source = "resume" } = input;
  const notes = source === "compact" ? fileNotesOf(context, input.session) : [];
  return {
    kind: "start",
    source,
    body: textOf(run),
    configured,
    modReminds: processMemory.mod?.reminds,
    awaitsPin: source === "fork" && evidence.hasMod && !processMemory.mod,
    loadingProblem: mayNotLoad(run) ? await loadingProblem(run) : undefined,
    storageProblem: decided.style?.rules?.write.length ? memoryProblem(context) : undefined,
    instructionFiles: notes.flatMap((note) => (note.kind === "instructions" ? note.file : [])),
  };
}

/** Whether a restored style is in force at the end of the conversation. Undefined where no transcript can tell yet. */
async function holdsRestoration({
  context,
  input: { transcript = "" },
  evidence,
}: HookRun): Promise<boolean | undefined> {
  const path = statOf(transcript) ? transcript : forkedTranscript(transcript, evidence.settings.launch.flags.resume);
  if (!path) return undefined;
  const { caughtUp, hasReply, record } = (await import("../../system/history/open-session.ts")).currentUsage(
    context,
    path,
  );
  return caughtUp && hasReply ? sessionStyle({ transcript: record }).sent.by === "hook" : undefined;
}

async function promptEvent(run: HookRun): Promise<PromptEvent> {
  const { context, input, evidence, decided } = run;
  const { settings, processMemory, memory, configured, version, hasMod } = evidence;
  const rules = textRulesOf(decided.style?.rules);
  const languages = followsPrompt(rules) ? await import("../../system/rules/checker.ts") : undefined;
  return {
    kind: "prompt",
    turn: input.turn,
    text: input.prompt,
    body: textOf(run),
    configured,
    modReminds: processMemory.mod?.reminds,
    settingsKey: settingsKeyOf(settings),
    version,
    hasMod,
    // Where nothing can be stored, every prompt would look like the first.
    missedStart:
      (context.args.includes("--plugin") || Boolean(settings.launch.hidesFlags)) &&
      !memory?.startedWith &&
      !memory?.turn &&
      !memoryProblem(context),
    hasReply: evidence.latestTurn?.hasReply,
    language: await languages?.promptLanguageOf(input.prompt ?? "", rules),
    holdsRestoration: memory?.toldWithPrompt || memory?.unchecked ? await holdsRestoration(run) : undefined,
    loadingProblem: intentOf(settings) && (await loadingProblem(run)),
  };
}

type Gatherer = (run: HookRun) => SessionEvent | Promise<SessionEvent>;

/** Undefined where the hook only takes a note. */
export function gathererFor(hook: HookEvent, { tool, agent, turn }: HookInput): Gatherer | undefined {
  if (hook === "SessionStart") return startEvent;
  if (hook === "UserPromptSubmit") return promptEvent;
  if (hook === "SubagentStart") return (run) => ({ kind: "subagent", body: textOf(run) });
  if (hook === "PreToolUse") return beforeCall;
  if (hook === "PostToolBatch") return agent ? undefined : narrationEvent;
  if (hook === "Stop") return replyEvent;
  if ([...SHELL_TOOLS, ...EDITING_TOOLS].includes(tool ?? "")) return afterCall;
  // PostToolUse comes only after a tool succeeded, which here means that the user approved.
  return tool === "ExitPlanMode" && !agent ? () => ({ kind: "plan-approved", turn }) : undefined;
}
