import { type FileScope, settingsFile } from "../claude/settings.ts";
import { ownDir } from "../disk/paths.ts";
import { purge } from "../install/app.ts";
import { applyUninstall, otherInstalls, planUninstall } from "../install/register.ts";
import { applyEdit, isChange } from "../install/safe-edit.ts";
import { placeOf } from "../styles/problem.ts";
import { withoutBlock } from "../tmux/config.ts";
import { removeFromServer } from "../tmux/server.ts";
import { backupNote, printDiff } from "./edits.ts";
import { say } from "./output.ts";

export async function uninstall(options: { scope: FileScope; purge?: boolean; dryRun?: boolean }): Promise<void> {
  const file = settingsFile(options.scope, process.cwd());
  const others = otherInstalls(file);
  // Purging deletes the receipts, so every file must be given back first.
  const edits = [file, ...(options.purge ? others : [])].map(planUninstall);
  const tmux = options.scope === "user" || options.purge ? withoutBlock() : undefined;
  if (options.dryRun) {
    for (const edit of tmux ? [...edits, tmux] : edits) printDiff(edit);
    if (options.purge) say(`${placeOf(ownDir())} would be deleted.`);
    return;
  }

  for (const edit of edits) {
    const backup = applyUninstall(edit);
    const place = placeOf(edit.file);
    say(
      isChange(edit)
        ? `Removed onstyle from ${place}.${backupNote(options.purge ? undefined : backup)}`
        : `onstyle is not in ${place}.`,
    );
  }
  if (tmux) {
    applyEdit(tmux);
    await removeFromServer();
    say(`Removed the onstyle block from ${placeOf(tmux.file)}.`);
  }
  if (options.purge) {
    purge();
    return say(`Deleted ${placeOf(ownDir())}.`);
  }
  if (others.length > 0) say(`It is still in ${others.map(placeOf).join(" and ")}.`);
  say(`The command and your history stay in ${placeOf(ownDir())}; --purge removes everything.`);
}
