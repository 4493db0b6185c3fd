import { createReadStream } from "node:fs";
import type { Style } from "../../core/style/style.ts";
import { codeOf, Failure } from "../../core/text/failure.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Sample } from "../../core/written/sample.ts";
import type { Context } from "../context.ts";
import { statOf } from "../disk/read.ts";
import { fileMeant, findStyle } from "../styles/find.ts";

const MAX_BYTES = 16 * 2 ** 20;

/** The text of a file or a pipe, or of stdin for `-`. */
export async function readInput(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BYTES) break;
    }
  } catch (error) {
    throw new Failure(`${quoted(path)} cannot be read (${codeOf(error)}). Check the path.`);
  }
  if (size > MAX_BYTES) throw new Failure(`${quoted(path)} is over 16 MiB. Give one text at a time.`);
  const bytes = Buffer.concat(chunks);
  if (bytes.includes(0)) throw new Failure(`${quoted(path)} is not UTF-8 text. Save it as UTF-8.`);
  return bytes.toString();
}

/** A mistyped path must not pass as a text that breaks no rule. */
const LOOKS_LIKE_FILE = /^(-|\S*\/\S+|\S+\.\w+)$/;

const isFile = (word: string): boolean => LOOKS_LIKE_FILE.test(word) || Boolean(statOf(word)?.isFile());

export async function samplesOfFiles(paths: string[]): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (const path of paths) samples.push({ text: await readInput(path), file: path === "-" ? undefined : path });
  return samples;
}

/** The words are one text, with `between` between them, unless each of them names a file. */
export async function samplesIn(words: string[], between: string): Promise<Sample[]> {
  const namesFiles = words.every((word) => isFile(word) || (words.length > 1 && statOf(word)));
  return namesFiles ? samplesOfFiles(words) : [{ text: words.join(between) }];
}

/** The style whose rules are to be tried, which need not be installed: a file or a starter will do. */
export async function styleOrFile(context: Context, styles: Style[], word: string): Promise<Style | undefined> {
  const file = fileMeant(context, styles, word);
  return file ? (await import("../styles/first-read.ts")).readStyleFile(file).style : findStyle(context, styles, word);
}
