import type { Machine } from "../../core/doctor/machine.ts";
import { windowsDirFor } from "../../core/host/registration.ts";
import { statuslineSetupIn, valuesIn, withHooks, withStatusline } from "../../core/install/entries.ts";
import { editJson } from "../../core/install/json-edit.ts";
import type { Repair } from "../../core/style/problem.ts";
import { placeOf } from "../../core/text/path.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";
import { installApp } from "../../system/install/app.ts";
import { deleteFile, renameFile } from "../../system/install/files.ts";
import { applyEdit, editSettings, readForEdit } from "../../system/install/safe-edit.ts";
import { clearLeftovers } from "../../system/workspace/saved.ts";
import { examine } from "./examine.ts";

/** Makes one repair and says what it did. */
function applyRepair(context: Context, repair: Repair): string {
  const { file } = repair;
  const place = placeOf(context, file);
  switch (repair.kind) {
    case "set-style":
      editSettings(context, file, (text) => editJson(text, ["outputStyle"], repair.name));
      return `Set outputStyle to ${quoted(repair.name)} in ${place}.`;
    case "rename-key":
      editSettings(context, file, (text) =>
        editJson(editJson(text, [repair.to], valuesIn(text)[repair.from]), [repair.from], undefined),
      );
      return `Renamed ${quoted(repair.from)} to "${repair.to}" in ${place}.`;
    case "register-hooks":
      installApp(context);
      editSettings(context, file, (text) => {
        const setup = statuslineSetupIn(text);
        const windowsDir = windowsDirFor(context, repair.scope);
        return withHooks(setup ? withStatusline(text, setup, windowsDir) : text, windowsDir);
      });
      return `Registered each hook once in ${place}.`;
    case "rename-file":
      renameFile(context, file, repair.to);
      return `Renamed ${place} to ${placeOf(context, repair.to)}.`;
    case "trim-start": {
      const before = readForEdit(file);
      applyEdit(context, { file, before, after: before?.trimStart() ?? null });
      return `Removed the blank space before the frontmatter of ${place}.`;
    }
    case "clear-leftovers":
      return `Deleted ${clearLeftovers(context).join(", ")}.`;
    case "clear-error":
      deleteFile(file);
      return "Cleared the last error.";
  }
}

/** One repair can uncover the next: a renamed key may hold a name in the wrong case. Each is tried once. */
export async function repairAll(
  context: Context,
  dir: string,
  failed: (error: unknown) => void,
): Promise<{ machine: Machine; fixed: string[] }> {
  const tried = new Set<string>();
  const fixed: string[] = [];
  for (;;) {
    const machine = await examine(context, dir);
    const repairs = machine.problems
      .flatMap(({ repair }) => repair ?? [])
      .filter((each) => !tried.has(JSON.stringify(each)));
    if (repairs.length === 0) return { machine, fixed };
    for (const repair of repairs) {
      tried.add(JSON.stringify(repair));
      try {
        fixed.push(applyRepair(context, repair));
      } catch (error) {
        failed(error);
      }
    }
  }
}
