import type { Answer } from "../host/hook.ts";
import { approvalName, approvalsIn, decide } from "../rules/decide.ts";
import { DEFAULT, type Style } from "../style/style.ts";
import { printableLines } from "../text/printable.ts";
import type { PromptEvent, ToolEvent } from "./events.ts";
import type { GuardMemory } from "./memory.ts";
import * as words from "./words.ts";

// What a tool call is answered, and the go-aheads that write rules wait for.

/** A plan approved in plan mode meets every rule's `approval`. */
const PLAN_APPROVAL = "plan";

export const planApproval = (turn: string | undefined): GuardMemory["approval"] => ({ turn, names: [PLAN_APPROVAL] });

/** The approval that holds after a prompt. */
export function approvalAfter(
  before: GuardMemory,
  event: PromptEvent,
  style: Style | undefined,
): GuardMemory["approval"] {
  const { turn, text, hasReply } = event;
  // A task's notice has an id of its own, but the user's turn goes on.
  if (text === undefined) return before.approval && { ...before.approval, turn };
  const names = before.replied || hasReply ? approvalsIn(text, style?.rules?.write ?? []) : undefined;
  return names && { turn, names };
}

function answerOnWrites({ approval }: GuardMemory, event: ToolEvent, style: Style | undefined): Answer {
  const { turn, matches = [], reads = [], storageProblem } = event;
  const approved = approval && approval.turn === turn ? approval.names : [];
  const { action, reason = "" } = decide(style?.name ?? DEFAULT, matches, {
    reads,
    isApproved: (rule) => approved.includes(PLAN_APPROVAL) || approved.includes(approvalName(rule)),
  });
  if (!action) return {};
  const text = printableLines(reason);
  if (action === "warn") return { text: `This call broke a rule, and was let through. ${text}`, notices: [text] };
  return { decision: { action, reason: words.withinCap(text, storageProblem) }, notices: [storageProblem] };
}

/** Joins what the write rules and the rules on text say. A denial outranks a question. */
export function onTool(memory: GuardMemory, event: ToolEvent, style: Style | undefined): Answer {
  const [first, second] = [answerOnWrites(memory, event, style), event.onProse ?? {}];
  const decisions = [first.decision, second.decision].filter((decision) => decision !== undefined);
  const action = decisions.some((decision) => decision.action === "deny") ? "deny" : "ask";
  return {
    text: words.withinCap(first.text, second.text),
    notices: [...(first.notices ?? []), ...(second.notices ?? [])],
    decision: decisions[0] && { action, reason: words.withinCap(...decisions.map(({ reason }) => reason)) },
  };
}
