import { rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import type { Edit, EditOutcome } from "../../core/install/changes.ts";
import { type Receipt, type Registration, receiptSchema, type SettingsTarget } from "../../core/install/plan.ts";
import { shortHash } from "../../core/text/hash.ts";
import { parseJson } from "../../core/text/json.ts";
import type { Context } from "../context.ts";
import { listFolder, physicalPath, readText, statOf } from "../disk/read.ts";
import { writePrivate } from "../disk/write.ts";
import { keepOutOfGit } from "./files.ts";
import { applyEdit, readSettingsForEdit } from "./safe-edit.ts";

const receiptsDir = (context: Context): string => `${context.ownDir}/receipts`;

const receiptPath = (context: Context, file: string): string =>
  `${receiptsDir(context)}/${shortHash(physicalPath(file))}.json`;

const receiptAt = (path: string): Receipt | undefined =>
  receiptSchema.safeParse(parseJson(readText(path, Infinity))).data;

const allReceipts = (context: Context): Receipt[] =>
  listFolder(receiptsDir(context)).flatMap(
    ({ name }) => (name.endsWith(".json") && receiptAt(`${receiptsDir(context)}/${name}`)) || [],
  );

/** Under another home the file has another path, and is known by its text. */
export const readReceipt = (context: Context, file: string): Receipt | undefined =>
  receiptAt(receiptPath(context, file)) ??
  allReceipts(context).find(
    (receipt) =>
      file.startsWith(`${context.configDir}/`) && !statOf(receipt.file) && receipt.installed === readText(file),
  );

/** The settings files that `install` has edited on this machine, and that still exist. */
export const installedFiles = (context: Context): string[] =>
  allReceipts(context)
    .map(({ file }) => file)
    .filter((file) => statOf(file));

export const readTarget = (context: Context, file: string): SettingsTarget => ({
  file,
  before: readSettingsForEdit(file),
  hasFolder: statOf(dirname(file)) !== undefined,
  receipt: readReceipt(context, file),
});

export function register(context: Context, registration: Registration): EditOutcome {
  // The receipt goes first: without its edit it is harmless, and an edit without it could lose a replaced statusline.
  writePrivate(receiptPath(context, registration.file), JSON.stringify(registration.receipt));
  const outcome = applyEdit(context, registration);
  if (registration.file.endsWith(".local.json")) keepOutOfGit(context, registration.file);
  return outcome;
}

export function unregister(context: Context, edit: Edit): EditOutcome {
  const [path, folder] = [receiptPath(context, edit.file), dirname(edit.file)];
  const outcome = applyEdit(context, edit);
  if (receiptAt(path)?.madeFolder && outcome.changed && listFolder(folder).length === 0) rmdirSync(folder);
  rmSync(path, { force: true });
  return outcome;
}
