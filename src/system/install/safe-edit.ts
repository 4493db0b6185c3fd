import { isUtf8 } from "node:buffer";
import {
  accessSync,
  constants,
  fchmodSync,
  fchownSync,
  fsyncSync,
  readFileSync,
  rmSync,
  type Stats,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname } from "node:path";
import { refuseFaulty } from "../../core/host/settings-fault.ts";
import { type Edit, type EditOutcome, outcomeOf } from "../../core/install/changes.ts";
import { orEmptyObject } from "../../core/install/json-edit.ts";
import { codeOf, Failure } from "../../core/text/failure.ts";
import { shortHash } from "../../core/text/hash.ts";
import type { Context } from "../context.ts";
import { listFolder, physicalPath, statOf } from "../disk/read.ts";
import { makeFolder, replaceFile, writePrivate } from "../disk/write.ts";

const MAX_BYTES = 16 * 2 ** 20;
const KEPT_BACKUPS = 20;

/** Unlike the hooks' reader, this never takes a file that it cannot read for one that is absent. */
export function readForEdit(file: string): string | null {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return null;
  if (!stats.isFile() || stats.size > MAX_BYTES)
    throw new Failure(`${file} is not a regular file of up to 16 MiB. It was left untouched.`);
  const bytes = readFileSync(file);
  if (!isUtf8(bytes)) throw new Failure(`${file} is not UTF-8. It was left untouched; save it as UTF-8 and try again.`);
  return bytes.toString();
}

export function readSettingsForEdit(file: string): string | null {
  const text = readForEdit(file);
  refuseFaulty(file, text ?? "");
  return text;
}

function backUp(context: Context, file: string, text: string): string {
  const folder = `${context.ownDir}/backups/${shortHash(file)}`;
  const backup = `${folder}/${new Date().toISOString().replaceAll(":", "-")}-${basename(file)}`;
  writePrivate(backup, text);
  const names = listFolder(folder).map(({ name }) => name);
  for (const name of names.sort().slice(0, -KEPT_BACKUPS)) rmSync(`${folder}/${name}`);
  return backup;
}

/** What a rename meets on a file that is mounted alone, is someone else's, or is in a folder that we may not write to. */
const CANNOT_REPLACE = ["EBUSY", "EXDEV", "EPERM", "EACCES", "EROFS", "EINVAL"];

function assertUnchanged({ file, before }: Edit): void {
  if (readForEdit(file) !== before)
    throw new Failure(`${file} changed while it was being edited. Nothing was written; try again.`);
}

function replace(edit: Edit, target: string, text: string, stats: Stats | undefined): void {
  replaceFile(target, text, stats ? 0o600 : 0o666, (fd) => {
    if (stats) fchownSync(fd, stats.uid, stats.gid);
    if (stats) fchmodSync(fd, stats.mode & 0o7777);
    fsyncSync(fd);
    assertUnchanged(edit);
  });
}

/** Never truncates first, so the old text still has its room on a full disk. */
function overwrite(target: string, text: string): void {
  writeFileSync(target, text, { flag: "r+" });
  truncateSync(target, Buffer.byteLength(text));
}

function writeInPlace(edit: Edit, target: string, text: string): void {
  assertUnchanged(edit);
  try {
    overwrite(target, text);
  } catch (error) {
    overwrite(target, edit.before ?? "");
    throw error;
  }
}

/** Backs the file up and replaces it in one step, through symlinks, with its mode, owner and group kept. */
export function applyEdit(context: Context, edit: Edit): EditOutcome {
  const { file, before, after } = edit;
  if (before === after) return outcomeOf(edit);
  const target = physicalPath(file);
  const stats = statOf(target);
  if (stats) accessSync(target, constants.W_OK);
  const backup = before === null ? null : backUp(context, file, before);
  makeFolder(dirname(target));
  if (after === null) {
    assertUnchanged(edit);
    rmSync(target);
  } else if (stats && stats.nlink > 1) writeInPlace(edit, target, after);
  else {
    try {
      replace(edit, target, after, stats);
    } catch (error) {
      if (!stats || !CANNOT_REPLACE.includes(codeOf(error) ?? "")) throw error;
      writeInPlace(edit, target, after);
    }
  }
  return { ...outcomeOf(edit), backup };
}

export function editSettings(context: Context, file: string, change: (text: string) => string): EditOutcome {
  const before = readSettingsForEdit(file);
  const after = change(orEmptyObject(before));
  return applyEdit(context, { file, before, after: after === orEmptyObject(before) ? before : after });
}
