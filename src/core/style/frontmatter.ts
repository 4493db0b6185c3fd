import matter from "gray-matter";
import jsYaml from "js-yaml";
import { messageOf } from "../text/failure.ts";
import { isRecord, type JsonRecord } from "../text/json.ts";
import type { Damage } from "./style.ts";
import { checkSize } from "./yaml-size.ts";

interface Frontmatter {
  data: JsonRecord;
  /** The rest of the file, as written. */
  content: string;
  /** How Claude Code misreads the header, if it does. */
  damage?: Damage;
  /** It has CRLF and a value that needs quotes. Older hosts lose such a header. */
  fragile?: boolean;
}

type Header = Omit<Frontmatter, "content">;

function parse(header: string): JsonRecord {
  // Claude Code reads YAML 1.2: no dates, and a repeated key keeps its last value.
  const data = jsYaml.safeLoad(header, { schema: jsYaml.CORE_SCHEMA, json: true }) ?? {};
  checkSize(data);
  if (!isRecord(data)) throw new Error("it is not a list of `key: value` lines");
  return data;
}

const indentWithSpaces = (header: string): string => header.replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length));

/** Like Claude Code, quotes the plain top-level values that YAML would take for syntax. */
function quoteValues(header: string): string {
  return header.replace(/^([A-Za-z_-]+):[ \t]+(.+)$/gm, (line, key: string, value: string) => {
    const keep = /^(".*"|'.*')$/.test(value) || !/[[\]{}*&#!|>%@`]|: /.test(value) || isFlowList(value);
    return keep ? line : `${key}: ${JSON.stringify(value)}`;
  });
}

function isFlowList(value: string): boolean {
  try {
    return /^\[.*\]$/.test(value) && Array.isArray(parse(`list: ${value}`).list);
  } catch {
    return false;
  }
}

/** gray-matter's YAML engine. It is given the header with what is left of the opening line. */
function headerIn(written: string): Header {
  const text = indentWithSpaces(written.replace(/^[^\n]*/, "").replace(/\r(\n|$)/g, "$1"));
  try {
    return { data: parse(text) };
  } catch (error) {
    try {
      if (error instanceof RangeError) throw error;
      return { data: parse(quoteValues(text)), fragile: written.includes("\r") };
    } catch {
      const reason = messageOf(error).split("\n")[0]?.replace(/:$/, "");
      const detail = text.includes(":\u00a0") ? "a non-breaking space follows a colon" : reason;
      return { data: {}, damage: { kind: "broken", detail } };
    }
  }
}

export function refuseScript(): never {
  throw new Error("a header is never run as code");
}

/** Only a bare --- opens a header. gray-matter would take `---js` for one too, and run it. */
const OPENING = /^\ufeff?---[^\S\n]*\n/;
const NEARLY_A_HEADER = /^\s*(-{3}|[\u2013\u2014])[^\n]*\n\s*\S+:|\n---\s*\n(name|description):/;

/** A file as Claude Code splits and reads it. */
export function readFrontmatter(text: string): Frontmatter {
  if (!OPENING.test(text)) {
    const misplaced: Damage = { kind: "misplaced", followsBlankLines: OPENING.test(text.trimStart()) };
    return { data: {}, content: text, damage: NEARLY_A_HEADER.test(text.slice(0, 500)) ? misplaced : undefined };
  }
  const end = text.indexOf("---", 4);
  if (end < 0) return { data: {}, content: text, damage: { kind: "unclosed" } };
  // Claude Code ends the header at the next ---, even inside a line.
  const lineStart = text.slice(text.lastIndexOf("\n", end) + 1, end);
  const closed = lineStart ? `${text.slice(0, end)}\n${text.slice(end)}` : text;
  const { data, content } = matter(closed, { engines: { yaml: headerIn, javascript: refuseScript } });
  const header: Header = { data: {}, ...data };
  return { ...header, content, damage: lineStart.trim() ? { kind: "cut" } : header.damage };
}
