import { RELEASED_MARK, restoredMark } from "../claude/context-marks.ts";
import { MAX_CONTEXT_CHARACTERS } from "../claude/hook.ts";
import { bodyOf, type Style } from "../styles/style.ts";
import { printable, quoted } from "../text/printable.ts";

const MAX_WHOLE_BODY = 1200;
const UNCHANGED = "The task and the reply language are unchanged.";

const paragraphs = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join("\n\n");

const isShort = (body: string): boolean => body.length <= 2 * MAX_WHOLE_BODY && [...body].length <= MAX_WHOLE_BODY;

/** Whole texts only: an excerpt can lose an exception, or turn a list of things to avoid into orders. */
function withGist(opening: string, style: Style, pointer: string): string {
  const body = style.reminder ? "" : bodyOf(style);
  const candidates = [
    style.reminder ?? (isShort(body) ? body : undefined),
    paragraphs(style.description && `Its description: ${style.description}`, pointer),
  ];
  const texts = candidates.filter((gist) => gist !== undefined).map((gist) => paragraphs(opening, gist));
  return texts.find((text) => text.length <= MAX_CONTEXT_CHARACTERS) ?? paragraphs(opening, pointer);
}

/** It outlives a switch in the history, so it states its own condition. The same style always gives the same bytes. */
export function reminderOf(style: Style): string {
  const name = quoted(style.name);
  const opening =
    `Reminder for the output style ${name}. It applies only while ${name} is the selected output style, ` +
    `and not while another style or the default is selected. ${UNCHANGED}`;
  return withGist(
    opening,
    style,
    `Its full rules are in the output style instructions, from ${printable(style.file ?? "")}.`,
  );
}

export function subagentReminderOf(style: Style): string {
  const opening = `The user's output style is ${quoted(style.name)}, and it covers this subagent's replies too. ${UNCHANGED}`;
  return withGist(opening, style, `Its full rules are in ${printable(style.file ?? "")}.`);
}

/** The whole style. `displaced` is another style that Claude Code keeps announcing. */
export function restorationOf(style: Style, displaced?: string): string {
  const opening = [
    "This is the output style that the user selected. Claude Code did not load its current text, so the text follows.",
    "It takes the place of earlier output style instructions, and applies only until another style or the default is selected.",
    displaced &&
      `Instructions and notices for ${quoted(displaced)} come from a setting that it outranks, and do not apply.`,
    UNCHANGED,
  ];
  const text = style.file ? bodyOf(style) : style.reminder;
  return paragraphs(`${restoredMark(style.name)}\n${opening.filter(Boolean).join(" ")}`, text);
}

/** Ends what we said earlier, where Claude Code will not say so itself. */
export function releaseTo(style: Style | undefined): string {
  const now = style
    ? `The selected output style is now ${quoted(style.name)}, as Claude Code gives it. Any restored style text above no longer applies.`
    : "No output style is selected now. Earlier output style instructions and reminders no longer apply.";
  return `${RELEASED_MARK}\n${now} ${UNCHANGED}`;
}

export const lostInstructionsNote = (files: string[]): string =>
  "These instruction files were loaded earlier in this session, and compaction dropped their text. " +
  `They still hold for the paths they cover, and can be read again:\n${files.map((file) => `- ${printable(file)}`).join("\n")}`;

/** Joins the parts that fit under Claude Code's cap, and cuts none. */
export const withinCap = (...parts: (string | undefined)[]): string =>
  parts.reduce<string>(
    (text, part) => (paragraphs(text, part).length <= MAX_CONTEXT_CHARACTERS ? paragraphs(text, part) : text),
    "",
  );
