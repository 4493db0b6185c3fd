import { isInFile, KINDS, type Kind } from "../../core/checks/kinds.ts";
import type { SessionEvent, ToolEvent } from "../../core/session/events.ts";
import { wholeReadsIn } from "../../core/session/memory.ts";
import { kindsUnder, ruleKey, rulesFor, type TextRule, textRulesOf } from "../../core/style/rules.ts";
import { callOf, commandOf, EDITING_TOOLS, mayChangeText, mayPublish } from "../../core/written/call.ts";
import { fileNotesOf, memoryProblem } from "../../system/session/memory.ts";
import type { HookRun } from "./run.ts";

// Gathers what the rules need at each hook. A reader or a check is loaded only where some rule has a use for it.

/** Those of these kinds that some rule is about, and the rules. */
function rulesOn({ decided }: HookRun, wanted: readonly Kind[]): { rules: TextRule[]; kinds: Kind[] } {
  const rules = textRulesOf(decided.style?.rules);
  return { rules, kinds: kindsUnder(rules).filter((kind) => wanted.includes(kind)) };
}

/** A rule that came during the turn was not yet told, so it is not scored. */
const rulesTold = ({ decided, evidence }: HookRun): TextRule[] =>
  textRulesOf(decided.style?.rules).filter((rule) => evidence.memory?.rulesTold?.includes(ruleKey(rule)));

export async function beforeCall(run: HookRun): Promise<ToolEvent> {
  const { context, input, evidence, decided } = run;
  const { settings, memory = {} } = evidence;
  const call = callOf(input, settings.launch.cwd);
  const writeRules = decided.style?.rules?.write ?? [];
  const { rules, kinds } = rulesOn(run, mayPublish(commandOf(call)));
  const event: ToolEvent = { kind: "tool", turn: input.turn };
  if (writeRules.length + kinds.length === 0) return event;

  const { foresee } = await import("../../system/rules/before-call.ts");
  const { matches, acts, sources } = foresee(context, call, writeRules, settings);
  if (kinds.length > 0) {
    const { answerOnActs } = await import("../../system/rules/call-texts.ts");
    event.onProse = await answerOnActs({ context, input, memory, rules, kinds, sources }, acts);
  }
  if (matches.length === 0) return event;
  const reads = wholeReadsIn(fileNotesOf(context, input.session), input.agent);
  return { ...event, matches, reads, storageProblem: memoryProblem(context) };
}

export async function afterCall(run: HookRun): Promise<ToolEvent> {
  const { context, input, evidence } = run;
  const { rules, kinds } = rulesOn(run, KINDS.filter(isInFile));
  const mayHaveWritten =
    EDITING_TOOLS.includes(input.tool ?? "") ||
    "bashEditDiff" in input.toolResponse ||
    mayChangeText(commandOf(callOf(input, "")));
  if (kinds.length === 0 || !mayHaveWritten) return { kind: "tool" };
  const { answerAfterCall } = await import("../../system/rules/call-texts.ts");
  const onProse = await answerAfterCall(
    { context, input, memory: evidence.memory ?? {}, rules, kinds },
    evidence.settings,
  );
  return { kind: "tool", onProse };
}

export async function narrationEvent(run: HookRun): Promise<SessionEvent> {
  const rules = rulesFor("narration", rulesTold(run));
  if (rules.length === 0) return { kind: "narration" };
  const { narration, promptLanguage } = run.evidence.memory ?? {};
  const { checkNarration } = await import("../../system/rules/latest-turn.ts");
  const checked = await checkNarration(rules, run.input.transcript ?? "", narration?.readUpTo, promptLanguage);
  return { kind: "narration", ...checked };
}

export async function replyEvent(run: HookRun): Promise<SessionEvent> {
  const { context, input, evidence } = run;
  const rules = rulesTold(run);
  if (rules.length === 0 || !input.reply.trim()) return { kind: "reply" };
  const { checkEndedTurn } = await import("../../system/rules/latest-turn.ts");
  const { settings, memory } = evidence;
  return { kind: "reply", verdict: await checkEndedTurn(context, settings, rules, input, memory?.promptLanguage) };
}
