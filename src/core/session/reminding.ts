import { isMessage } from "../checks/kinds.ts";
import { NO_RULES_NOTE } from "../host/context-marks.ts";
import { has } from "../host/versions.ts";
import { writtenReminder } from "../style/overlay.ts";
import { kindsUnder, type TextRule, textRulesOf } from "../style/rules.ts";
import { DEFAULT, folded, isSent, type Style } from "../style/style.ts";
import { shortHash } from "../text/hash.ts";
import type { Opening, PromptEvent, StartEvent, Step } from "./events.ts";
import { RESET, type SessionMemory } from "./memory.ts";
import { rulesNoteOf } from "./rules-note.ts";
import type { SessionStyle } from "./session-style.ts";
import * as words from "./words.ts";

// What a session is told, and when. The reminder goes out:
//   at every start, unless the style's whole text must go in its place;
//   with a prompt, when the last reply broke a rule, when the start was missed or got the style wrong,
//     or when a switch or an edit brings a written `reminder`, which Claude Code would never send;
//   to a subagent, where the style asks for it.
// The rules on writing go out at every start, with the first prompt after they change, and to every subagent that they bind.

const MAX_LOST_FILES = 30;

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
  const { turn, approval, promptLanguage, verdict, tallies, narration } = memory;
  const lostFiles = [...new Set(instructionFiles)].slice(-MAX_LOST_FILES);
  return { turn, approval, promptLanguage, verdict, tallies, narration, lostFiles, replied: true };
}

export function onStart(earlier: SessionMemory, event: StartEvent, session: SessionStyle): Step {
  const before = survivorsOf(earlier, event);
  // A pin may yet replace the style. If none comes, the first prompt restores it.
  const decided = event.awaitsPin && session.dropped ? { ...session, style: undefined, dropped: undefined } : session;
  const { style, dropped, loaded, next } = decided;
  const { source, loadingProblem, storageProblem } = event;
  const restoration = words.restorationFor(decided, event.body);
  const startedWith =
    decided.source === "unknown" ? undefined : next.by === "mod" ? next.name : (loaded?.name ?? DEFAULT);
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

/** Claude Code drops a text that an earlier start gave. The model then lacks it, so the next prompt sends it. */
const toldAtStart = ({ given = [] }: SessionMemory, told: string): SessionMemory =>
  given.includes(told) ? {} : { told, toldWithPrompt: undefined, given: [...given, told] };

/** `feedback` is what the last turn broke. */
export function onPrompt(before: SessionMemory, event: PromptEvent, decided: SessionStyle, feedback?: string): Step {
  const { style, dropped } = decided;
  const restoration = words.restorationFor(decided, event.body);
  const { memory, text: update } = updateOnStyle(before, event, decided, restoration);
  const isRestoring = dropped !== undefined && update !== undefined;
  const reminder =
    !isRestoring && (feedback || event.missedStart || owesReminder(before, decided))
      ? reminderFor(event, decided)
      : undefined;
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

/** A subagent is always told the rules on what it leaves behind. The rest reaches it only where the style asks. */
export function briefingFor(style: Style | undefined, body: string): string {
  const reminder = style?.subagents ? words.subagentReminderOf(style, body) : undefined;
  const binds = (rule: TextRule): boolean => Boolean(style?.subagents) || !kindsUnder([rule]).every(isMessage);
  const { text } = rulesNoteOf(textRulesOf(style?.rules).filter(binds));
  return words.withinCap(reminder, text);
}
