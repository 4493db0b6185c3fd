import { accessSync, constants, statSync } from "node:fs";
import { Failure } from "../../core/text/failure.ts";
import { asRecord, parseJson } from "../../core/text/json.ts";
import { placeOf } from "../../core/text/path.ts";
import type { Context } from "../context.ts";
import { runsFromSource } from "../context.ts";
import { resolve } from "../platform.ts";
import { readText } from "./read.ts";

/** The build lists here the size of each file of code. Those above its own folder are parts of the whole plugin. */
export const SIZES_FILE = "sizes.json";

function isWhole(path: string, size: unknown): boolean {
  try {
    accessSync(path, constants.R_OK);
    return statSync(path).isFile() && statSync(path).size >= Number(size);
  } catch {
    return false;
  }
}

/** One of our own files that is missing, unreadable or cut short. A bundle still runs with CRLF. */
export function damagedFile({ bundleDir }: Context, isPlugin = false): string | undefined {
  if (runsFromSource()) return undefined;
  const sizes = Object.entries(asRecord(parseJson(readText(`${bundleDir}/${SIZES_FILE}`) ?? "")));
  if (sizes.length === 0) return `${bundleDir}/${SIZES_FILE}`;
  const [damaged] =
    sizes.find(([file, size]) => (isPlugin || !file.startsWith("../")) && !isWhole(`${bundleDir}/${file}`, size)) ?? [];
  return damaged && resolve(bundleDir, damaged);
}

export function damageFailure(context: Context): Failure | undefined {
  const file = damagedFile(context);
  const fix = "Install onstyle again from a fresh copy.";
  return file ? new Failure(`${placeOf(context, file)} is damaged. ${fix}`, 1, "files-damaged") : undefined;
}
