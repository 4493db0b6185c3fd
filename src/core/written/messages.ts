import type { Text } from "../checks/kinds.ts";
import { FROM_DISK, UNSEEN } from "../shell/words.ts";
import { GAP, literally } from "../text/letters.ts";
import { quoted } from "../text/printable.ts";
import { truncate } from "../text/width.ts";
import type { Publication } from "./call.ts";
import { tidy } from "./changes.ts";

// The text of a commit message or a pull request, however it reached us.

const REFERENCE = String.raw`(?=\S*(?:[#-]\d|[@/]|[\da-f]{7})|and )\S+`;
const TRAILER = new RegExp(
  String.raw`^(?:[a-z-]+-(?:by|to|id|on|with): .+|[a-z-]+: (?:\S+|.*<\S+>)|(?:fixes|closes|resolves|refs?|references|related|see|cc|bug|issue|ticket|link):?(?: +${REFERENCE})+(?: \(.*\))?)$`,
  "i",
);
/** Claude Code's footer, session link and co-author line. A bot's note may follow them. */
const ATTRIBUTION =
  /^(?:\S{1,2} )?Generated with \[?Claude Code\b|^https:\/\/claude\.ai\/code\/\S+$|^co-authored-by: .*>$/i;

export const isGitsOwnFile = (file: string): boolean => /(^|\/)(COMMIT_EDIT|MERGE_|SQUASH_)MSG$/.test(file);

/** `mark` opens git's comment lines. All that follows its line of scissors goes too. */
export const withoutGitComments = (message: string, mark = "#"): string =>
  message
    .replace(new RegExp(`^${literally(mark)} -+ >8 -+$[^]*`, "m"), "")
    .replace(new RegExp(`^${literally(mark)}.*\\n?`, "gm"), "");

export const trimmed = (text: string): string => tidy(text.replaceAll(FROM_DISK, "")).trim();

/** What a source could not read becomes a gap in the text. */
export const withGaps = (text: string): Pick<Text, "text" | "isPartial"> => {
  if (!text.includes(UNSEEN)) return { text };
  return { text: /[^\s\uffff]/.test(text) ? text.replaceAll(UNSEEN, GAP) : "", isPartial: true };
};

const SUBJECT_COLUMNS = 50;

/** A ticked box is still the template's line. */
const asInTemplate = (line: string): string => line.trim().replace(/^([-*] )\[[xX]\]/, "$1[ ]");

/** Trailers end a message, and its first line is never one. The lines of a template are not Claude's words. */
export function messageText(
  { kind, title, body, hash, isMerge, replaces, isInDoubt }: Publication,
  templates: string[],
): Text | undefined {
  const whole = [title ?? "", body ?? ""].map(trimmed).filter(Boolean).join("\n\n");
  if (!whole) return undefined;
  const lines = whole.split("\n");
  const isProse = (line: string): boolean => Boolean(line) && !TRAILER.test(line) && !ATTRIBUTION.test(line);
  const end = lines.findLastIndex((line, index) => index === 0 || isProse(line.trim()));
  const isTrailer = (line: string, index: number): boolean =>
    index > end || (index > 0 && ATTRIBUTION.test(line.trim()));
  // A fence stays, as the code inside it would otherwise pass for prose.
  const given = new Set(
    templates.flatMap((one) => tidy(one).split("\n").map(asInTemplate)).filter((line) => !/^(```|~~~)/.test(line)),
  );
  const own = (wanted: boolean): string =>
    lines
      .flatMap((line, index) => (isTrailer(line, index) !== wanted ? [] : given.has(asInTemplate(line)) ? "" : line))
      .join("\n");
  const { text } = withGaps(own(false));
  const gapped = (part: string): string => part.replaceAll(UNSEEN, GAP).trim();
  const firstLine = gapped(lines[0] ?? "");
  const hasSubject = kind === "commit" ? !isMerge : title !== undefined;
  return {
    kind,
    text,
    isPartial: whole.includes(UNSEEN) || undefined,
    isInDoubt,
    trailers: gapped(own(true)) || undefined,
    whole: gapped(whole),
    subject: hasSubject ? firstLine : undefined,
    isTitleOnly: (kind === "pull-request" && body === undefined && replaces) || undefined,
    commit:
      kind === "commit" ? (hash ?? quoted(truncate(firstLine.replaceAll(GAP, "..."), SUBJECT_COLUMNS))) : undefined,
  };
}
