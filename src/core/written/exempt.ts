import { placedLines } from "../text/lines.ts";
import type { Change } from "./changes.ts";
import { fencedLines, isMarkdown } from "./markdown.ts";

// The passages of a file that an inline comment exempts from every rule.

const IN_MARKDOWN = /(?<!`)(?:<!--|\{\/\*) ?onstyle-(ignore|off|on)\b/;
const IN_CODE = /(?<=^|[\s{])(?:\/\/|\/?\*\*?|#|--|<!--|""") ?onstyle-(ignore|off|on)\b/;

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
    const mark = mayMark ? (isMarkdown(readAs) ? IN_MARKDOWN : IN_CODE).exec(line) : null;
    const word = mark?.[1];
    if (word === "off" || word === "on") isOff = word === "off";
    if (word === "ignore" && !line.slice(0, mark?.index).trim()) passage = "awaited";
    else if (line.trim()) passage &&= "open";
    else if (passage === "open") passage = undefined;
    if (word || isOff || passage) added.delete(at);
  }
  return { ...change, added };
}
