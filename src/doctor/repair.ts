import { renameSync, rmSync } from "node:fs";
import { statOf } from "../disk/read.ts";
import { withHooks } from "../install/entries.ts";
import { editJson } from "../install/json-edit.ts";
import { applyEdit, orEmptyObject, readForEdit, readSettingsForEdit } from "../install/safe-edit.ts";
import { placeOf, type Repair } from "../styles/problem.ts";
import { Failure } from "../text/failure.ts";
import { asRecord, parseJson } from "../text/json.ts";
import { quoted } from "../text/printable.ts";

function editSettings(file: string, change: (text: string) => string): void {
  const before = readSettingsForEdit(file);
  applyEdit({ file, before, after: change(orEmptyObject(before)) });
}

/** Makes one repair and says what it did. */
export function applyRepair(repair: Repair): string {
  const { file } = repair;
  switch (repair.kind) {
    case "set-style":
      editSettings(file, (text) => editJson(text, ["outputStyle"], repair.name));
      return `Set outputStyle to ${quoted(repair.name)} in ${placeOf(file)}.`;
    case "rename-key":
      editSettings(file, (text) =>
        editJson(editJson(text, [repair.to], asRecord(parseJson(text))[repair.from]), [repair.from], undefined),
      );
      return `Renamed ${quoted(repair.from)} to "${repair.to}" in ${placeOf(file)}.`;
    case "register-hooks":
      editSettings(file, withHooks);
      return `Registered each hook once in ${placeOf(file)}.`;
    case "rename-file":
      // Where case does not matter to the file system, the new name finds this same file.
      if (statOf(repair.to) && statOf(repair.to)?.ino !== statOf(file)?.ino)
        throw new Failure(`${placeOf(repair.to)} exists, so ${placeOf(file)} keeps its name.`);
      renameSync(file, repair.to);
      return `Renamed ${placeOf(file)} to ${placeOf(repair.to)}.`;
    case "trim-start": {
      const before = readForEdit(file);
      applyEdit({ file, before, after: before?.trimStart() ?? null });
      return `Removed the blank space before the frontmatter of ${placeOf(file)}.`;
    }
    case "clear-error":
      rmSync(file, { force: true });
      return "Cleared the last error.";
  }
}
