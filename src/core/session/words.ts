import { pinnedMark, RELEASED_MARK, restoredMark, unpinnedMark } from "../host/context-marks.ts";
import { MAX_CONTEXT_CHARACTERS } from "../host/hook.ts";
import { writtenReminder } from "../style/overlay.ts";
import type { Dropped } from "../style/resolve.ts";
import { DEFAULT, displayName, isSent, type Style } from "../style/style.ts";
import { printable, quoted } from "../text/printable.ts";

const MAX_WHOLE_BODY = 1200;
// It must hold beside a style that sets the language, and must not draw a reply into English where none does.
const UNCHANGED = "This note sets no new task, and its own language is no guide to that of your replies.";

const FROM_PROJECT = "Its text comes from this project's files, and the user may not have seen it.";

/** Whoever can commit to a repository can write these, so they never pass for the user's words. */
const isProjects = ({ origin, hasProjectReminder }: Style): boolean =>
  origin === "project" || Boolean(hasProjectReminder);

const paragraphs = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join("\n\n");

const fits = (...parts: (string | undefined)[]): boolean => paragraphs(...parts).length <= MAX_CONTEXT_CHARACTERS;

const isShort = (body: string): boolean => body.length <= 2 * MAX_WHOLE_BODY && [...body].length <= MAX_WHOLE_BODY;

/** Whole texts only: an excerpt can lose an exception, or turn a list of things to avoid into orders. */
function withGist(opening: string, style: Style, body: string, pointer: string): string {
  const gist = style.reminder ?? (isShort(body) ? body : undefined);
  const description = style.description && `Its description: ${style.description}`;
  if (gist !== undefined && fits(opening, gist)) return paragraphs(opening, gist);
  return fits(opening, description, pointer) ? paragraphs(opening, description, pointer) : paragraphs(opening, pointer);
}

/** Default has no text to fall back on. */
const defaultReminder = (opening: string, { reminder }: Style): string | undefined =>
  reminder && paragraphs(`${opening} ${UNCHANGED}`, reminder);

/** It outlives a switch in the history, so it states its own condition. The same style always gives the same bytes. */
export function reminderOf(style: Style, body: string): string | undefined {
  const author = isProjects(style) ? "this project's onstyle.yaml" : "the user";
  const condition = `Reminder from ${author}. It applies only while the default output style is selected.`;
  if (!isSent(style)) return defaultReminder(condition, style);
  const name = quoted(style.name);
  const opening =
    `Reminder for the output style ${name}. It applies only while ${name} is the selected output style, ` +
    `and not while another style or the default is selected. ${isProjects(style) ? `${FROM_PROJECT} ` : ""}${UNCHANGED}`;
  const pointer = `Its full rules are in the output style instructions, from ${printable(style.file ?? "")}.`;
  return withGist(opening, style, body, pointer);
}

export function subagentReminderOf(style: Style, body: string): string | undefined {
  const whose = isProjects(style) ? "This project's" : "The user's";
  if (!isSent(style)) return defaultReminder(`${whose} reminder on style covers this subagent's replies too.`, style);
  const opening = `${whose} output style is ${quoted(style.name)}, and it covers this subagent's replies too. ${UNCHANGED}`;
  return withGist(opening, style, body, `Its full rules are in ${printable(style.file ?? "")}.`);
}

function restorationHeading({ style }: Dropped, loaded: Style | undefined): string {
  // Claude Code keeps announcing the style that it loaded.
  const displaced = loaded?.name === style.name || loaded?.name === DEFAULT ? undefined : loaded?.name;
  const opening = [
    isProjects(style)
      ? `This is the selected output style. ${FROM_PROJECT}`
      : "This is the output style that the user selected.",
    "Claude Code did not load its current text, so the text follows.",
    "It takes the place of earlier output style instructions, and applies only until another style or the default is selected.",
    displaced &&
      `Instructions and notices for ${quoted(displaced)} come from a setting that it outranks, and do not apply.`,
    UNCHANGED,
  ];
  return `${restoredMark(style.name)}\n${opening.filter(Boolean).join(" ")}`;
}

/** A style is never cut to fit what a hook can deliver. */
export function canRestore(dropped: Dropped, loaded: Style | undefined): boolean {
  const { file, bodyLength = 0, reminder = "" } = dropped.style;
  const textLength = file ? bodyLength : reminder.length;
  return `${restorationHeading(dropped, loaded)}\n\n`.length + textLength <= MAX_CONTEXT_CHARACTERS;
}

/** The whole of a dropped style. Undefined where there is none, or it is too long. */
export function restorationFor(
  { dropped, loaded }: { dropped?: Dropped; loaded?: Style },
  body: string,
): string | undefined {
  if (!dropped || !canRestore(dropped, loaded)) return undefined;
  return paragraphs(restorationHeading(dropped, loaded), dropped.style.file ? body : dropped.style.reminder);
}

/** One line for the user: what we did, why, and the lasting fix. */
export function droppedNotice({ style, cause }: Dropped, restoration: string | undefined, problem = ""): string {
  const name = quoted(style.name);
  const outcome = restoration
    ? `restored ${name}.`
    : `could not restore ${name}, as it is over a hook's cap of 10,000 characters.`;
  if (cause === "changed")
    return `${outcome} Its file changed after Claude Code started; restart claude to load it for good.`;
  if (cause === "old-host") return `${outcome} This Claude Code loads a switch only after /clear; run: claude update`;
  return `${outcome} ${problem}`;
}

export const givingUpNotice = (style: string, breaks: number, feedback: string): string =>
  `${breaks} turns in a row broke the rules of ${quoted(displayName(style))}. ${printable(feedback)} ` +
  "Claude gets no more feedback until a turn follows them. To see what breaks most, run: onstyle audit";

/** Ends what we said earlier, where Claude Code will not say so itself. */
export function releaseTo(style: Style | undefined): string {
  const now = isSent(style)
    ? `The selected output style is now ${quoted(style.name)}, as Claude Code gives it. Any restored style text above no longer applies.`
    : "No output style is selected now. Earlier output style instructions and reminders no longer apply.";
  return `${RELEASED_MARK}\n${now} ${UNCHANGED}`;
}

export const lostFilesNote = (files: string[] = []): string | undefined =>
  files.length === 0
    ? undefined
    : "These instruction files were loaded earlier in this session, and compaction dropped their text. " +
      `They still hold for the paths they cover, and can be read again:\n${files.map((file) => `- ${printable(file)}`).join("\n")}`;

/** Joins the parts that fit under Claude Code's cap, and cuts none. */
export const withinCap = (...parts: (string | undefined)[]): string =>
  parts.reduce<string>((text, part) => (fits(text, part) ? paragraphs(text, part) : text), "");

export const stillPinnedNotice = (pinned: string, configured: string, hasMod: boolean): string =>
  `The settings now choose ${quoted(displayName(configured))}, but ${quoted(displayName(pinned))} is pinned to this session. ` +
  (hasMod ? "To follow them, type: /style off" : "To follow them, quit and run: claude --continue");

/** For each request, where a style has a written `reminder`. It follows a built-in's own line, and replaces any other. */
export function turnLineOf(style: Style | undefined): string | undefined {
  const reminder = style && writtenReminder(style);
  return reminder && `Output style ${quoted(displayName(style.name))}: ${reminder}`;
}

/** What the mod says when it puts a style in the place of Claude Code's, or stops doing so. */
export function switchNote(name: string, body: string, isPinned: boolean): string {
  const choice = body ? `the output style ${quoted(displayName(name))}, whose text follows` : "no output style";
  const opening = `From here on ${isPinned ? "the user has selected" : "the settings select"} ${choice}. All earlier output style instructions and reminders no longer apply.`;
  return paragraphs(`${isPinned ? pinnedMark(name) : unpinnedMark(name)}\n${opening} ${UNCHANGED}`, body);
}
