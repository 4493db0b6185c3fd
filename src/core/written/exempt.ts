import { placedLines } from "../text/lines.ts";
import type { Change } from "./changes.ts";
import { fencedLines, isMarkdown } from "./markdown.ts";

// The passages of a file that an inline comment exempts from every rule.

const IN_MARKDOWN = /(?:<!--|\{\/\*)\s*onstyle-(ignore|off|on)\b/;
const IN_CODE = /(?<=^|[\s{])(?:\/\/[/!]?|\/?\*\*?|#|--|<!--|""")\s*onstyle-(ignore|off|on)\b/;
/** A marker in inline code or in a string is only mentioned. */
const QUOTED = { markdown: /`[^`]*`/g, code: /`[^`]*`|(?<!")"[^"]+"/g };

function markerIn(line: string, isProse: boolean): { word: string; isAlone: boolean } | undefined {
  const own = line.replace(isProse ? QUOTED.markdown : QUOTED.code, "_");
  const found = (isProse ? IN_MARKDOWN : IN_CODE).exec(own);
  const [word = "", isAlone] = [found?.[1], !own.slice(0, found?.index).trim()];
  // One that reaches past its own line must stand alone.
  return word === "ignore" || (word && isAlone) ? { word, isAlone } : undefined;
}

/** `onstyle-ignore` covers its own line, or where it stands alone, the lines after it up to a blank one. */
export function withoutExempt(change: Change): Change {
  const { text, file, readAs = file, firstLine } = change;
  if (!text.includes("onstyle-")) return change;
  const lines = placedLines(text);
  const fenced = isMarkdown(readAs)
    ? fencedLines(
        lines.map(([, line]) => line),
        firstLine === 1,
      )
    : [];
  const added = new Map(change.added);
  let isOff = false;
  let passage: "awaited" | "open" | undefined;
  for (const [index, [at, line]] of lines.entries()) {
    const mayMark = !fenced[index] && line.includes("onstyle-");
    const { word, isAlone } = (mayMark && markerIn(line, isMarkdown(readAs))) || {};
    if (word === "off" || word === "on") isOff = word === "off";
    if (word === "ignore" && isAlone) passage = "awaited";
    else if (line.trim()) passage &&= "open";
    else if (passage === "open") passage = undefined;
    if (word || isOff || passage) added.delete(at);
  }
  return { ...change, added };
}
