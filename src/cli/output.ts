import { painter, printable } from "../core/text/printable.ts";
import type { Records } from "../render/csv.ts";
import type { Document } from "../render/document.ts";
import { toMarkdown } from "../render/markdown.ts";
import { toTerminal } from "../render/terminal.ts";
import type { Context } from "../system/context.ts";
import { writeOutput } from "../system/disk/write.ts";
import { resolve } from "../system/platform.ts";

export interface Formats {
  json?: boolean;
  csv?: boolean;
  markdown?: boolean;
  html?: string;
}

export const print = (text: string): void => void process.stdout.write(`${text}\n`);

export const tell = (text: string): void => void process.stderr.write(`${printable(text)}\n`);

/** JSON leaves DEL and the C1 controls bare, and a terminal would obey them. So would GitHub Actions a `##[`. */
export const printJson = (value: unknown): void =>
  print(
    JSON.stringify(value, null, 2).replace(
      /[\x7f-\x9f]|(?<=##)\[/g,
      (char) => `\\u00${char.charCodeAt(0).toString(16)}`,
    ),
  );

/** Output that goes to a pipe is not wrapped, unless COLUMNS asks for it. */
export const columnsOf = (context: Context, stream: NodeJS.WriteStream, inPipe = Infinity): number =>
  Math.max(20, stream.columns || Number(context.env.COLUMNS) || inPipe);

export function show(
  context: Context,
  document: Document,
  stream: NodeJS.WriteStream = process.stdout,
  columns = columnsOf(context, stream),
): void {
  stream.write(
    `${toTerminal(document, columns, painter(stream.isTTY && !context.env.NO_COLOR && context.env.TERM !== "dumb"))}\n`,
  );
}

export function present(context: Context, { json }: Formats, data: unknown, document: () => Document): void {
  if (json) printJson(data);
  else show(context, document());
}

interface Renderings {
  data: unknown;
  document(): Document;
  records(): Records;
  page(): Promise<string>;
}

export async function presentInFormat(
  context: Context,
  formats: Formats,
  { data, document, records, page }: Renderings,
): Promise<void> {
  // The page goes first: if it cannot be written, the failure must be all that a script reads.
  if (formats.html !== undefined) {
    writeOutput(formats.html, await page());
    tell(`Wrote ${resolve(formats.html)}`);
  }
  if (formats.csv) print((await import("../render/csv.ts")).toCsv(records()));
  else if (formats.markdown) print(toMarkdown(document()));
  else present(context, formats, data, document);
}

/** One line on a terminal that each call redraws. `undefined` clears it. */
export function drawProgress(text: string | undefined): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text?.slice(0, (process.stderr.columns || 80) - 1) ?? ""}`);
}

export const canAsk = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** The prompt library picks its symbols by TERM as it loads, and draws in ASCII only for the Linux console. */
export async function loadPrompts(context: Context): Promise<typeof import("./prompts.ts")> {
  const { TERM = "", LC_ALL, LC_CTYPE, LANG } = context.env;
  if (!/utf-?8/i.test(LC_ALL || LC_CTYPE || LANG || "")) context.env.TERM = "linux";
  const prompts = await import("./prompts.ts");
  context.env.TERM = TERM;
  return prompts;
}

export const askToGoOn = async (context: Context, message: string): Promise<boolean> =>
  (await loadPrompts(context)).confirm(message);
