import type { Entry } from "../claude/transcript-line.ts";
import { has } from "../claude/versions.ts";
import { DEFAULT_STYLE, type Head, styleTotal, UNKNOWN_STYLE } from "./ledger.ts";

// Which style is in force at a line, in one cell: the style that Claude Code loaded, the one that we
// restored over it (0 for none), and whether the restoration is newer than the last reply.
const STYLE_MASK = 0x7fff;
const RESTORED_SHIFT = 15;
const FRESH = 1 << 30;

const loadedIn = (styling: number): number => styling & STYLE_MASK;
export const restoredIn = (styling: number): number => (styling >> RESTORED_SHIFT) & STYLE_MASK;
export const styleIn = (styling: number): number => restoredIn(styling) || loadedIn(styling);

function styleNumber({ styles }: Head, name: string | null): number {
  if (name === null || name === "Default") return DEFAULT_STYLE;
  const known = styles.findIndex((style) => style.name === name);
  if (known >= 0) return known;
  return styles.length < STYLE_MASK ? styles.push(styleTotal(name)) - 1 : UNKNOWN_STYLE;
}

/** The styling at a line, given its parent's. */
export function stylingAt(head: Head, entry: Entry, before: number): number {
  const withLoaded = (style: number): number => (before & ~STYLE_MASK) | style;
  switch (entry.kind) {
    case "prompt":
      // Older hosts repeat the marker after every prompt, and return to Default by leaving it out.
      if (entry.midTurn || has(entry.version, "instructionMarkers")) return before;
      return withLoaded(has(entry.version, "styleMarkers") ? DEFAULT_STYLE : UNKNOWN_STYLE);
    case "style":
      // New instructions end a restoration, unless it came with the same request.
      return entry.instructions && !(before & FRESH)
        ? styleNumber(head, entry.name)
        : withLoaded(styleNumber(head, entry.name));
    case "restoration":
      return entry.name === null
        ? loadedIn(before)
        : loadedIn(before) | (styleNumber(head, entry.name) << RESTORED_SHIFT) | FRESH;
    case "compaction":
      return loadedIn(before);
    case "reply":
      return before & ~FRESH;
    default:
      return before;
  }
}
