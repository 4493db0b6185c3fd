import type { Answer } from "../host/hook.ts";
import { has } from "../host/versions.ts";
import { approvalName, approvalsIn, decide, type Match } from "../rules/decide.ts";
import { writtenReminder } from "../style/overlay.ts";
import { feedbackOf, holdsThroughout, textRulesOf, type Verdict } from "../style/rules.ts";
import { DEFAULT, folded, isSent, type Style } from "../style/style.ts";
import { shortHash } from "../text/hash.ts";
import { printableLines } from "../text/printable.ts";
import { RESET, type SessionMemory, talliesOf } from "./memory.ts";
import { NO_RULES_NOTE, rulesNoteOf } from "./rules-note.ts";
import type { SessionStyle } from "./session-style.ts";
import * as words from "./words.ts";

// What a session is told, and when. The reminder goes out:
//   at every start, unless the style's whole text must go in its place;
//   with a prompt, when the last reply broke a rule, when the transcript shows that the start got the style wrong,
//     or when a switch or an edit brings a written `reminder`, which Claude Code would never send;
//   to a subagent, where the style asks for it.
// The rules on writing go out at every start, with the first prompt after they change, and to every subagent that they bind.

/** What a start and a prompt both come with. */
interface Opening {
  /** The text of the session's style. */
  body: string;
  /** The style that the settings files name. */
  configured: string;
  /** The mod repeats the style's reminder with every prompt. */
  modReminds?: boolean;
  /** Why the setting does not load what it names, with the fix. */
  loadingProblem?: string;
}

export interface StartEvent extends Opening {
  kind: "start";
  source: string;
  /** A fork may bring a pin that only the mod knows of, and the mod loads after a process's first hook. */
  awaitsPin?: boolean;
  /** Why nothing can be remembered. */
  storageProblem?: string;
  instructionFiles?: string[];
}

export interface PromptEvent extends Opening {
  kind: "prompt";
  turn?: string;
  /** Undefined where a notice or another agent starts the turn. */
  text?: string;
  language?: string;
  settingsKey: string;
  version?: string;
  hasMod?: boolean;
  /** From the transcript: whether it has a reply, and whether a restored text is in force at its end. */
  hasReply?: boolean;
  holdsRestoration?: boolean;
}

export interface ToolEvent {
  kind: "tool";
  turn?: string;
  /** The rules that cover the call, and the files that its author has read whole. */
  matches?: Match[];
  reads?: string[];
  /** What is said of the prose that the call writes. */
  onProse?: Answer;
  storageProblem?: string;
}

export type SessionEvent =
  | StartEvent
  | PromptEvent
  | ToolEvent
  | { kind: "plan-approved"; turn?: string }
  /** No `check` where the reply was not checked. */
  | { kind: "reply"; check?: Verdict }
  | { kind: "subagent"; body: string };

interface Step {
  memory: SessionMemory;
  answer: Answer;
}

/** A plan approved in plan mode meets every rule's `approval`. */
const PLAN_APPROVAL = "plan";
const MAX_BREAKS_IN_A_ROW = 3;
const MAX_LOST_FILES = 30;

/** The user hears of a `ruleProblem` at every start, and from the first hook that meets it. */
export function step(before: SessionMemory, event: SessionEvent, decided: SessionStyle, ruleProblem?: string): Step {
  const { memory, answer } = onEvent(before, event, decided);
  const isNews = ruleProblem && (event.kind === "start" || ruleProblem !== before.ruleProblem);
  const notices = [...(answer.notices ?? []), ruleProblem];
  return { memory: { ...memory, ruleProblem }, answer: isNews ? { ...answer, notices } : answer };
}

function onEvent(before: SessionMemory, event: SessionEvent, decided: SessionStyle): Step {
  const { style } = decided;
  switch (event.kind) {
    case "start": {
      // If no pin comes after all, the first prompt restores the style.
      const sure = event.awaitsPin && decided.dropped ? { ...decided, style: undefined, dropped: undefined } : decided;
      return onStart(survivorsOf(before, event), event, sure);
    }
    case "prompt":
      return onPrompt(before, event, decided);
    case "tool":
      return { memory: before, answer: bothAnswers(onTool(before, event, style), event.onProse) };
    case "plan-approved":
      return { memory: { ...before, approval: { turn: event.turn, names: [PLAN_APPROVAL] } }, answer: {} };
    case "reply":
      return onReply(before, event.check, style);
    case "subagent": {
      const reminder = style?.subagents ? words.subagentReminderOf(style, event.body) : undefined;
      const { text } = rulesNoteOf(style?.subagents ? textRulesOf(style.rules) : (style?.rules?.written ?? []));
      return { memory: before, answer: { text: words.withinCap(reminder, text) } };
    }
  }
}

const reminderFor = ({ body, modReminds }: Opening, { style, next }: SessionStyle): string | undefined =>
  style && !modReminds && next.by !== "mod" ? words.reminderOf(style, body) : undefined;

/** Differs after a switch, and after an edit to the style's `reminder`. */
const reminderKey = (style?: Style): string | undefined => style && shortHash(`${style.name} ${style.reminder}`);

/** What every start and prompt remembers of the style. */
const noting = (memory: SessionMemory, { configured }: Opening, { style, dropped }: SessionStyle): SessionMemory => ({
  ...memory,
  configured,
  styled: memory.styled || isSent(style),
  noticed: dropped?.style.name,
});

/** What survives of the session's memory, given what survives of its context. */
function survivorsOf(memory: SessionMemory, { source, instructionFiles = [] }: StartEvent): SessionMemory {
  if (source === "startup" || source === "clear") return {};
  if (source !== "compact") return { ...memory, turn: undefined, approval: undefined, replied: true };
  const { turn, approval, promptLanguage, verdict, tallies } = memory;
  const lostFiles = [...new Set(instructionFiles)].slice(-MAX_LOST_FILES);
  return { turn, approval, promptLanguage, verdict, tallies, lostFiles, replied: true };
}

function onStart(before: SessionMemory, event: StartEvent, decided: SessionStyle): Step {
  const { style, dropped, loaded, next } = decided;
  const { source, loadingProblem, storageProblem } = event;
  const restoration = words.restorationFor(decided, event.body);
  const startedWith = next.by === "mod" ? next.name : (loaded?.name ?? DEFAULT);
  const memory = { ...noting(before, event, decided), reminded: reminderKey(style), startedWith };
  if (restoration) Object.assign(memory, toldAtStart(memory, shortHash(restoration)));
  else if (source === "fork") memory.unchecked = true;

  // The prompt brings the rules where they would count as part of a restored text, or be dropped as a start's repeat.
  const note = rulesNoteOf(textRulesOf(style?.rules));
  const canTell = !restoration && String(before.rulesTold ?? note.keys) === String(note.keys);
  const text = words.withinCap(
    dropped ? restoration : reminderFor(event, decided),
    canTell ? note.text : undefined,
    words.lostFilesNote(memory.lostFiles),
  );
  if (note.text && text.includes(note.text)) memory.rulesTold = note.keys;
  const notice = dropped ? words.droppedNotice(dropped, restoration, loadingProblem) : loadingProblem;
  return { memory, answer: { text, notices: [notice, storageProblem] } };
}

/** Claude Code drops a text that an earlier start gave. That one stays untold, so the next prompt carries it. */
const toldAtStart = ({ given = [] }: SessionMemory, told: string): SessionMemory =>
  given.includes(told) ? {} : { told, toldWithPrompt: undefined, given: [...given, told] };

function onPrompt(before: SessionMemory, event: PromptEvent, decided: SessionStyle): Step {
  // A task's notice has an id of its own, but the user's turn goes on.
  if (event.text === undefined)
    return { memory: { ...before, approval: before.approval && { ...before.approval, turn: event.turn } }, answer: {} };

  const { style, dropped } = decided;
  const restoration = words.restorationFor(decided, event.body);
  const { memory, text: update } = updateOnStyle(nextTurn(before, event, style), event, decided, restoration);
  const isRestoring = dropped !== undefined && update !== undefined;
  const feedback = before.verdict?.style === style?.name ? before.verdict?.feedback : undefined;
  const reminder =
    !isRestoring && (feedback || owesReminder(before, decided)) ? reminderFor(event, decided) : undefined;
  const reminded = reminder || isRestoring ? reminderKey(style) : before.reminded;

  // A style that is too long to restore gets its notice once.
  const isNews = dropped && (isRestoring || before.noticed !== dropped.style.name);
  const notice = isNews ? words.droppedNotice(dropped, restoration, event.loadingProblem) : undefined;
  const { text: note = NO_RULES_NOTE, keys } = rulesNoteOf(textRulesOf(style?.rules));
  const owesRules = decided.source !== "unknown" && String(keys) !== String(before.rulesTold);
  const text = words.withinCap(update, feedback, reminder, owesRules ? note : undefined);
  return {
    memory: { ...noting(memory, event, decided), reminded, rulesTold: text.includes(note) ? keys : before.rulesTold },
    answer: { text, notices: [notice, ignoredSwitch(before, event, decided)] },
  };
}

/** Claude Code says that a switch is made, whether or not a pin keeps it from this session. */
function ignoredSwitch(before: SessionMemory, event: PromptEvent, { source, next }: SessionStyle): string | undefined {
  const { configured, hasMod = false } = event;
  const isSwitch = before.configured !== undefined && before.configured !== configured;
  const isIgnored = isSwitch && source === "pin" && folded(configured) !== folded(next.name);
  return isIgnored ? words.stillPinnedNotice(next.name, configured, hasMod) : undefined;
}

/** Claude Code announces a switch itself, but it knows neither a written `reminder` nor that our start guessed wrong. */
function owesReminder({ reminded }: SessionMemory, { style, source }: SessionStyle): boolean {
  if (!style || reminded === reminderKey(style)) return false;
  return source === "transcript" || writtenReminder(style) !== undefined;
}

/** Closes the last turn and opens the next. */
function nextTurn(before: SessionMemory, event: PromptEvent, style: Style | undefined): SessionMemory {
  const { turn: id, text = "", settingsKey } = event;
  const answersAReply = before.replied || event.hasReply;
  const names = answersAReply ? approvalsIn(text, style?.rules?.write ?? []) : undefined;
  return {
    ...before,
    turn: { id, settingsKey },
    approval: names && { turn: id, names },
    promptLanguage: event.language ?? before.promptLanguage,
    tallies: talliesOf(before),
    verdict: undefined,
  };
}

/** Restores a dropped style, or withdraws one, where our last word to the model is no longer the right one. */
function updateOnStyle(
  before: SessionMemory,
  { holdsRestoration, version }: PromptEvent,
  { source, next, loaded }: SessionStyle,
  restoration?: string,
): { memory: SessionMemory; text?: string } {
  // Where the mod gives the style, it has the last word.
  if (source === "unknown" || next.by === "mod") return { memory: before };
  const hostAnnouncesSwitches = has(version, "instructionMarkers");
  const onlyWeCanEndIt = before.told !== undefined || (before.styled && !hostAnnouncesSwitches);
  let told: string | undefined;
  if (restoration) told = shortHash(restoration);
  else if (!isSent(loaded) && onlyWeCanEndIt) told = RESET;

  const hostEndsOurReset = before.told === RESET && told === undefined && hostAnnouncesSwitches;
  const hasChanged = told !== before.told && !hostEndsOurReset;
  // A rewind can take our last word back, and a fork can inherit one that we know nothing of.
  const sawHistory = holdsRestoration !== undefined;
  const historyDiffers = sawHistory && holdsRestoration !== Boolean(restoration);
  const memory = { ...before, told, unchecked: sawHistory ? undefined : before.unchecked };
  if (!hasChanged && !historyDiffers) return { memory };
  return { memory: { ...memory, toldWithPrompt: true }, text: restoration ?? words.releaseTo(loaded) };
}

function onTool({ approval }: SessionMemory, event: ToolEvent, style: Style | undefined): Answer {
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

/** A denial outranks a question. */
function bothAnswers(first: Answer, second: Answer = {}): Answer {
  const decisions = [first.decision, second.decision].filter((decision) => decision !== undefined);
  const action = decisions.some((decision) => decision.action === "deny") ? "deny" : "ask";
  return {
    text: words.withinCap(first.text, second.text),
    notices: [...(first.notices ?? []), ...(second.notices ?? [])],
    decision: decisions[0] && { action, reason: words.withinCap(...decisions.map(({ reason }) => reason)) },
  };
}

/** Blocks nothing. What broke waits for the next prompt, until that has failed too often. */
function onReply(before: SessionMemory, check: Verdict | undefined, style: Style | undefined): Step {
  const memory = { ...before, replied: true };
  if (!style || !check) return { memory, answer: {} };
  const broken = check.broken.length > 0 ? check.broken : (before.verdict?.lasting ?? []);
  const followed = broken.length > 0 ? false : check.followed;
  const [fault = before.checkFault] = check.unchecked;
  const notices = [fault === before.checkFault ? undefined : fault];
  memory.checkFault = fault;
  memory.verdict =
    followed === null ? undefined : { style: style.name, followed, lasting: broken.filter(holdsThroughout) };

  if (memory.verdict?.followed === false) {
    const breaks = talliesOf(memory).at(-1)?.breaksInARow ?? 0;
    const isTurnsFirstBreak = before.verdict?.followed !== false;
    if (breaks < MAX_BREAKS_IN_A_ROW) memory.verdict.feedback = feedbackOf(broken);
    if (breaks === MAX_BREAKS_IN_A_ROW && isTurnsFirstBreak)
      notices.unshift(words.givingUpNotice(style.name, breaks, feedbackOf(broken)));
  }
  return { memory, answer: { notices } };
}
