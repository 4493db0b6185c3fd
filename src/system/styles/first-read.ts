import { readFileSync } from "node:fs";
import { unzipSync } from "fflate/browser";
import { factsOf } from "../../core/style/facts.ts";
import { damageProblem } from "../../core/style/file-problems.ts";
import { styleKeeping } from "../../core/style/last-good.ts";
import { oneLine } from "../../core/style/problem.ts";
import { MAX_STYLE_BYTES, type Style, type StyleFacts } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { quoted } from "../../core/text/printable.ts";
import { readText, realPath } from "../disk/read.ts";
import { writePrivate } from "../disk/write.ts";

// The libraries here are slow to load, so hooks come here only for a file that is new or has changed.

export function factsAt(file: string, before?: StyleFacts): (StyleFacts & { file: string }) | undefined {
  const text = readText(file);
  return text === undefined ? undefined : styleKeeping({ ...factsOf(file, text), file }, before);
}

export interface StyleFile {
  style: Style;
  text: string;
}

/** Refuses a file that Claude Code would misread. */
export function readStyleFile(path: string): StyleFile {
  const text = readText(path, MAX_STYLE_BYTES);
  if (text === undefined) throw new Failure(`${quoted(path)} is not a readable file of up to 1 MiB. Check the path.`);
  const style: Style = { ...factsOf(path, text), origin: "plugin", file: realPath(path) };
  const damage = style.damage && damageProblem(path, style.damage);
  if (damage) throw new Failure(`${path} ${oneLine(damage)}`);
  return { style, text };
}

const MAX_UNPACKED_BYTES = 64 * 2 ** 20;

function styleFilesIn(zip: string): [path: string, bytes: Uint8Array][] {
  let room = MAX_UNPACKED_BYTES;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    if (!/(\.md|plugin\.json)$/i.test(name) || /^__MACOSX\/|(^|\/)\.\.\//.test(name)) return false;
    if (originalSize > MAX_STYLE_BYTES) return false;
    room -= originalSize;
    return room > 0;
  };
  try {
    return Object.entries(unzipSync(readFileSync(zip), { filter }));
  } catch {
    // Claude Code starts without a plugin that it cannot unpack.
    return [];
  }
}

/** Writes a zipped plugin's manifest and Markdown files under `folder`, and gives the plugin's root. */
export function unpackPlugin(zip: string, folder: string): string {
  const files = styleFilesIn(zip);
  for (const [path, bytes] of files) writePrivate(`${folder}/${path}`, bytes);
  const wrapper = files.map(([path]) => /^([^/]+\/)?\.claude-plugin\/plugin\.json$/.exec(path)).find(Boolean)?.[1];
  return `${folder}/${wrapper ?? ""}`;
}
