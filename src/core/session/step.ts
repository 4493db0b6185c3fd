import type { PromptEvent, SessionEvent, Step } from "./events.ts";
import { approvalAfter, onTool, planApproval } from "./guarding.ts";
import type { SessionMemory } from "./memory.ts";
import { briefingFor, onPrompt, onStart } from "./reminding.ts";
import { closeTurn, onNarration, onReply } from "./scoring.ts";
import type { SessionStyle } from "./session-style.ts";

// Hands each event to the part that decides it: reminding, guarding or scoring.

/** The user hears of a `ruleProblem` at every start, and from the first hook that meets it. */
export function step(before: SessionMemory, event: SessionEvent, decided: SessionStyle, ruleProblem?: string): Step {
  const { memory, answer } = onEvent(before, event, decided);
  const isNews = ruleProblem && (event.kind === "start" || ruleProblem !== before.ruleProblem);
  const notices = [...(answer.notices ?? []), ruleProblem];
  return { memory: { ...memory, ruleProblem }, answer: isNews ? { ...answer, notices } : answer };
}

function onNewPrompt(before: SessionMemory, event: PromptEvent, decided: SessionStyle): Step {
  const approval = approvalAfter(before, event, decided.style);
  // A notice or another agent's message starts no turn of the user's.
  if (event.text === undefined) return { memory: { ...before, approval }, answer: {} };
  const { memory: scores, feedback } = closeTurn(before, decided.style);
  const turn = { id: event.turn, settingsKey: event.settingsKey };
  const promptLanguage = event.language ?? before.promptLanguage;
  return onPrompt({ ...before, ...scores, approval, turn, promptLanguage }, event, decided, feedback);
}

function onEvent(before: SessionMemory, event: SessionEvent, decided: SessionStyle): Step {
  const { style } = decided;
  switch (event.kind) {
    case "start":
      return onStart(before, event, decided);
    case "prompt":
      return onNewPrompt(before, event, decided);
    case "subagent":
      return { memory: before, answer: { text: briefingFor(style, event.body) } };
    case "tool":
      return { memory: before, answer: onTool(before, event, style) };
    case "plan-approved":
      return { memory: { ...before, approval: planApproval(event.turn) }, answer: {} };
    case "narration":
      return onNarration(before, event.verdict, event.next);
    case "reply":
      return onReply(before, event.verdict, style);
  }
}
