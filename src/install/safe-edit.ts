import { isUtf8 } from "node:buffer";
import {
  accessSync,
  constants,
  fchmodSync,
  fchownSync,
  fsyncSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname } from "node:path";
import { describeFault, faultIn } from "../claude/settings-fault.ts";
import { ownDir } from "../disk/paths.ts";
import { physicalPath } from "../disk/physical.ts";
import { listFolder, statOf } from "../disk/read.ts";
import { replaceFile, writePrivate } from "../disk/write.ts";
import { Failure } from "../text/failure.ts";
import { shortHash } from "../text/hash.ts";

const MAX_BYTES = 16 * 2 ** 20;
const KEPT_BACKUPS = 20;

/** A change to one of the user's files. Null is a file that does not exist. */
export interface Edit {
  file: string;
  before: string | null;
  after: string | null;
}

export const isChange = ({ before, after }: Edit): boolean => before !== after;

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
  const fault = faultIn(text ?? "");
  if (fault)
    throw new Failure(
      `${describeFault(file, fault)}. Claude Code ignores this file. It was left untouched; correct it and try again.`,
    );
  return text;
}

/** An absent or empty settings file, as an object to add to. */
export const orEmptyObject = (text: string | null): string => (text?.trim() ? text : "{}\n");

function backUp(file: string, text: string): string {
  const folder = `${ownDir()}/backups/${shortHash(file)}`;
  const backup = `${folder}/${new Date().toISOString().replaceAll(":", "-")}-${basename(file)}`;
  writePrivate(backup, text);
  const names = listFolder(folder).map(({ name }) => name);
  for (const name of names.sort().slice(0, -KEPT_BACKUPS)) rmSync(`${folder}/${name}`);
  return backup;
}

/** Backs the file up and replaces it in one step, through symlinks, with its mode and owner kept. Gives the backup's path. */
export function applyEdit(edit: Edit): string | undefined {
  if (!isChange(edit)) return undefined;
  const { file, before, after } = edit;
  const target = physicalPath(file);
  const stats = statOf(target);
  if (stats) accessSync(target, constants.W_OK);
  const backup = before === null ? undefined : backUp(file, before);
  if (after === null) {
    rmSync(target);
    return backup;
  }
  mkdirSync(dirname(target), { recursive: true });
  replaceFile(target, after, stats ? 0o600 : 0o666, (fd) => {
    if (stats && process.getuid?.() === 0) fchownSync(fd, stats.uid, stats.gid);
    if (stats) fchmodSync(fd, stats.mode & 0o7777);
    fsyncSync(fd);
    if (readForEdit(file) !== before)
      throw new Failure(`${file} changed while it was being edited. Nothing was written; try again.`);
  });
  return backup;
}
