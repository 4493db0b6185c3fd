import { parseDocument } from "yaml";
import * as z from "zod/mini";
import { messageOf } from "../text/failure.ts";
import { isRecord, type JsonRecord, withoutBom } from "../text/json.ts";
import { printable, quoted } from "../text/printable.ts";
import { lineOf, showing } from "./corrections.ts";
import { EVERY_STYLE, type Overlay, type OwnKeys } from "./overlay.ts";
import { correctedRules, parseRules } from "./rules-schema.ts";
import { checkSize } from "./yaml-size.ts";

/** What is left of a hook's 10,000 characters beside our own words. */
const reminderSchema = z.string().check(z.trim(), z.minLength(1), z.maxLength(9000));

/** A key that holds rules, or is one, as the `rules` key that was meant. */
function asRules(key: string, value: unknown): JsonRecord[] {
  const rules = correctedRules(/^rules?$/i.test(key) ? value : { [key]: value });
  return rules.length > 0 ? [{ rules }] : [];
}

/** A key at the top of the file, in its place under `styles`. */
function underStyles(key: string, value: unknown): string[] {
  const [keys] = key === "reminder" ? [{ reminder: value }] : asRules(key, value);
  if (keys) return [lineOf({ styles: { [EVERY_STYLE]: keys } })];
  return isRecord(value) ? [lineOf({ styles: /^styles?$/i.test(key) ? value : { [key]: value } })] : [];
}

const voicesSchema = z.record(z.string(), z.string().check(z.trim(), z.minLength(1), z.maxLength(1000)));

/** A key that is mistyped is left out, and the others hold. */
function keysOf(written: unknown, refuse: (error: string) => void): OwnKeys {
  const keys: OwnKeys = {};
  if (!isRecord(written)) {
    if (written !== null) refuse("there must be the keys rules, reminder or subagents");
    return keys;
  }
  for (const [key, value] of Object.entries(written)) {
    if (key === "rules") {
      const rules = parseRules(value ?? []);
      rules.errors.forEach(refuse);
      keys.rules = { ...rules, errors: [] };
    } else if (key === "reminder") {
      const { data } = z.safeParse(reminderSchema, value);
      if (data) keys.reminder = data;
      else refuse("reminder takes text of up to 9,000 characters");
    } else if (key === "subagents") {
      const { data } = z.safeParse(z.union([z.boolean(), z.stringbool()]), value);
      if (data === undefined) refuse("subagents takes true or false");
      else keys.subagents = data;
    } else
      refuse(
        `the key ${quoted(key)} is none of rules, reminder and subagents${showing(asRules(key, value).map(lineOf))}`,
      );
  }
  return keys;
}

/** YAML's core schema has no tag that runs or reads anything. */
function dataIn(text: string): unknown {
  if (/[\0\ufffd]/.test(text)) throw new Error("it is not saved as UTF-8");
  const document = parseDocument(withoutBom(text), { logLevel: "error" });
  // An unknown tag is only a warning to the library, but `!word` without quotes would then be lost.
  const [mistake] = [...document.errors, ...document.warnings];
  if (mistake) throw mistake;
  const data = document.toJS({ maxAliasCount: 10_000 });
  checkSize(data);
  return data ?? {};
}

export function parseOverlay(file: string, text: string): Overlay {
  const errors: string[] = [];
  try {
    const data = dataIn(text);
    const styles = isRecord(data) && (data.styles ?? {});
    if (!isRecord(data) || !isRecord(styles))
      throw new Error("it must contain `styles:`, and under that `NAME:` lines");
    for (const [key, value] of Object.entries(data))
      if (key !== "styles" && key !== "voices")
        errors.push(
          `the key ${quoted(key)} is unknown; a style's name goes under \`styles:\`${showing(underStyles(key, value))}`,
        );
    const { data: voices } = z.safeParse(voicesSchema, data.voices ?? {});
    if (!voices) errors.push("voices takes `NAME: TEXT` lines, each with a piece of what that voice's hook prints");
    const entries = Object.entries(styles).map(([name, written]): [string, OwnKeys] => [
      name,
      keysOf(written, (error) => errors.push(`under ${quoted(name)}, ${error}`)),
    ]);
    return { file, entries, voices: voices ?? {}, errors };
  } catch (error) {
    const cause = printable(messageOf(error).split("\n")[0] ?? "").replace(/:$/, "");
    // To YAML, a bare * opens an alias.
    const fix = /^\s*\*\s*:/m.test(text) ? showing(['"*":']) : "";
    return { file, entries: [], voices: {}, errors: [`nothing can be used: ${cause}${fix}`] };
  }
}
