import type { FileScope } from "../claude/settings.ts";
import { ownDir } from "../disk/paths.ts";
import { purge } from "../install/app.ts";
import { applyUninstall, planUninstall } from "../install/register.ts";
import { applyEdit, isChange } from "../install/safe-edit.ts";
import { paragraph } from "../render/document.ts";
import { placeOf } from "../styles/problem.ts";
import { Failure } from "../text/failure.ts";
import { withoutBlock } from "../tmux/config.ts";
import { removeFromServer } from "../tmux/server.ts";
import { backupNote, printDiff } from "./edits.ts";
import { show } from "./output.ts";

export async function uninstall(options: { scope: FileScope; purge?: boolean; dryRun?: boolean }): Promise<void> {
  const say = (text: string): void => show([paragraph(text)]);
  const settings = planUninstall(options.scope, process.cwd());
  // Purging deletes the record of a replaced statusline, so the user's own settings must be put back first.
  if (options.purge && options.scope !== "user" && isChange(planUninstall("user", process.cwd()))) {
    throw new Failure(
      "onstyle is still in your user settings. Uninstall this scope without --purge, then run: onstyle uninstall --purge",
    );
  }
  const tmux = options.scope === "user" || options.purge ? withoutBlock() : undefined;
  if (options.dryRun) {
    for (const edit of tmux ? [settings, tmux] : [settings]) printDiff(edit);
    if (options.purge) say(`${placeOf(ownDir())} would be deleted.`);
    return;
  }

  const backup = applyUninstall(settings);
  const place = placeOf(settings.file);
  say(
    isChange(settings)
      ? `Removed onstyle from ${place}.${backupNote(options.purge ? undefined : backup)}`
      : `onstyle is not in ${place}.`,
  );
  if (tmux) {
    applyEdit(tmux);
    await removeFromServer();
    say(`Removed the onstyle block from ${placeOf(tmux.file)}.`);
  }
  if (options.purge) purge();
  say(
    options.purge
      ? `Deleted ${placeOf(ownDir())}.`
      : `The command and your history stay in ${placeOf(ownDir())}; --purge deletes them.`,
  );
}
