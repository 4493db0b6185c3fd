import { isSwitchedOn } from "../host/flags.ts";
import { shortHash } from "../text/hash.ts";
import { isRecord } from "../text/json.ts";
import { readFrontmatter } from "./frontmatter.ts";
import { lookAlikeKeys } from "./look-alike.ts";
import { parseRules } from "./rules-schema.ts";
import { asBody, baseName, type StyleFacts } from "./style.ts";

const KEYS = ["name", "description", "keep-coding-instructions", "force-for-plugin", "reminder", "subagents", "rules"];

const isOn = (value: unknown): true | undefined => isSwitchedOn(textOf(value)) || undefined;

/** As Claude Code turns a value into text, without calling a `toString` key that the file may have set. */
const textOf = (value: unknown): string =>
  Array.isArray(value) ? value.map(textOf).join() : isRecord(value) ? "[object Object]" : String(value ?? "");

function encodingFault(text: string): string | undefined {
  if (text.slice(0, 4).includes("\0")) return "it is saved as UTF-16";
  if (text.includes("\ufffd")) return "it contains bytes that are not UTF-8";
  return text.includes("\r") && !text.includes("\n") ? "its lines end in a bare CR" : undefined;
}

export function factsOf(file: string, text: string): StyleFacts {
  const { data, content, damage, fragile } = readFrontmatter(text);
  const detail = encodingFault(text);
  const lookAlikes = lookAlikeKeys(data, KEYS);
  return {
    name: textOf(data.name) || baseName(file),
    description: textOf(data.description).trim(),
    hash: shortHash(asBody(content)),
    bodyLength: asBody(content).length,
    bodyAt: text.length - content.length,
    keepsCodingInstructions: isOn(data["keep-coding-instructions"]),
    forced: isOn(data["force-for-plugin"]),
    subagents: isOn(data.subagents),
    reminder: typeof data.reminder === "string" ? data.reminder.trim() || undefined : undefined,
    rules: data.rules === undefined || data.rules === null ? undefined : parseRules(data.rules),
    fragile: text.startsWith("\ufeff") || fragile || undefined,
    damage: detail ? { kind: "encoding", detail } : damage,
    lookAlikes: lookAlikes.length > 0 ? lookAlikes : undefined,
  };
}
