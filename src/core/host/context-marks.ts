import { asString, parseJson } from "../text/json.ts";

// Our hooks and the mod open their word on the style with these lines, and the scanner finds them in the transcript.

const RESTORED = "[onstyle] Restored output style: ";
const PINNED = "[onstyle] Pinned output style: ";
const UNPINNED = "[onstyle] Output style unpinned: ";
export const RELEASED_MARK = "[onstyle] Output style update";

export const restoredMark = (name: string): string => RESTORED + JSON.stringify(name);
export const pinnedMark = (name: string): string => PINNED + JSON.stringify(name);
/** Names the style that the settings give from there on. */
export const unpinnedMark = (name: string): string => UNPINNED + JSON.stringify(name);

const KINDS = [
  [RESTORED, "restoration"],
  [PINNED, "pin"],
  [UNPINNED, "unpin"],
] as const;

/** The name is null where the text ends a restoration. */
export function markOf(text: string): { kind: (typeof KINDS)[number][1]; name: string | null } | undefined {
  if (text.startsWith(RELEASED_MARK)) return { kind: "restoration", name: null };
  const [opening = "", kind] = KINDS.find(([opening]) => text.startsWith(opening)) ?? [];
  const name = kind && asString(parseJson(text.slice(opening.length).split("\n", 1)[0]));
  return kind && name ? { kind, name } : undefined;
}

/** Opens the paragraph that tells the model its rules on writing. */
export const RULES_OPENING = "Rules on writing, ";
export const NO_RULES_NOTE = "The earlier rules on writing no longer apply.";

/** Our last word on the rules in what a hook told the model. It is empty where that ends them. */
export function rulesNoteIn(text: string): string | undefined {
  const note = text.split("\n\n").findLast((part) => part.startsWith(RULES_OPENING) || part === NO_RULES_NOTE);
  return note === NO_RULES_NOTE ? "" : note;
}
