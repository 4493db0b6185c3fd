import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { type Edit, isChange } from "../install/safe-edit.ts";
import { placeOf } from "../styles/problem.ts";
import { printableLines } from "../text/printable.ts";
import { print } from "./output.ts";

export function printDiff(edit: Edit): void {
  const { file, before, after } = edit;
  const nameOf = (text: string | null): string => (text === null ? "/dev/null" : file);
  const patch = createTwoFilesPatch(nameOf(before), nameOf(after), before ?? "", after ?? "", undefined, undefined, {
    context: 2,
    headerOptions: FILE_HEADERS_ONLY,
  });
  print(isChange(edit) ? printableLines(patch).trimEnd() : `${placeOf(file)} would not change.`);
}

export const backupNote = (backup: string | undefined): string => (backup ? ` Backup: ${placeOf(backup)}` : "");
