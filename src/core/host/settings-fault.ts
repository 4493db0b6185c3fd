import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { Failure } from "../text/failure.ts";
import { asRecord, isRecord, parseJson, withoutBom } from "../text/json.ts";
import { printable } from "../text/printable.ts";
import { type BadValue, badValueIn } from "./settings-schema.ts";

interface SettingsFault {
  line: number;
  column: number;
  cause: string;
}

function syntaxCause(text: string, error: ParseError): string {
  if (text.includes("\0")) return "the file is UTF-16, not UTF-8";
  const code = printParseErrorCode(error.error);
  if (code === "InvalidCommentToken") return "JSON allows no comments";
  if (/^[\]}]/.test(text.slice(error.offset)) && text.slice(0, error.offset).trimEnd().endsWith(",")) {
    return "JSON allows no comma before a closing bracket";
  }
  if (/^[\u201c\u201d\u2018\u2019']/.test(text.slice(error.offset))) return 'JSON needs straight double quotes (")';
  if (/^\s/.test(text.slice(error.offset))) return "a non-breaking or other special space is not JSON";
  return `not valid JSON (${code.replace(/\B[A-Z]/g, " $&").toLowerCase()})`;
}

/** Where and why Claude Code gives up on a settings file. */
export function faultIn(fileText: string, known?: BadValue): SettingsFault | undefined {
  const text = withoutBom(fileText);
  if (!text.trim()) return undefined;
  const at = (offset: number, cause: string): SettingsFault => {
    const lines = text.slice(0, offset).split("\n");
    return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1, cause };
  };
  const values = parseJson(text);
  const bad = known ?? badValueIn(asRecord(values));
  if (isRecord(values) && !bad) return undefined;

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: true });
  if (!bad || !tree)
    return errors[0] ? at(errors[0].offset, syntaxCause(text, errors[0])) : at(0, "it must contain one JSON object");
  const path = bad.path.map((key) => (/^\d+$/.test(String(key)) ? Number(key) : key));
  const node = findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1));
  return at(node?.offset ?? 0, printable(`${path.join(".")} ${bad.complaint}`));
}

export const describeFault = (file: string, { line, column, cause }: SettingsFault): string =>
  `${file} (line ${line}, column ${column}): ${cause}`;

export function refuseFaulty(file: string, text: string, known?: BadValue): void {
  const fault = faultIn(text, known);
  const advice = "Claude Code ignores this file. It was left untouched; correct it and try again.";
  if (fault) throw new Failure(`${describeFault(file, fault)}. ${advice}`);
}
