import type { Context } from "../context.ts";
import { removeTree } from "../platform.ts";
import { statOf } from "./read.ts";
import { stateFolder } from "./state.ts";
import { makeFolder } from "./write.ts";

/** Lets Node keep what it compiles from here on. Node 20 cannot, and the executable holds its code compiled. */
export function useCompileCache(context: Context): void {
  const modules = process.getBuiltinModule?.("node:module") as
    | { enableCompileCache?(folder: string): unknown }
    | undefined;
  if (!modules?.enableCompileCache || context.isDryRun) return;
  const folder = stateFolder(context, "compiled");
  // Under sudo the folder is another user's. Root must neither run code from it nor leave files in it.
  if (statOf(folder)?.uid === (process.getuid?.() ?? 0)) modules.enableCompileCache(folder);
}

/** Only an install makes the folder, so a command that is merely tried leaves nothing behind. */
export function renewCompileCache(context: Context): void {
  removeTree(stateFolder(context, "compiled"));
  makeFolder(stateFolder(context, "compiled"), 0o700);
}
