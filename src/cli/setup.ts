import { displayName } from "../core/style/style.ts";
import { Failure } from "../core/text/failure.ts";
import { quoted, shellWord } from "../core/text/printable.ts";
import { type InstallOptions, install, type UninstallOptions, uninstall } from "../features/install/install.ts";
import { createStyle, type NewStyle } from "../features/manage/create.ts";
import { pinLaunch } from "../features/manage/pin.ts";
import { problemLists } from "../render/document.ts";
import { installDocument, uninstallDocument } from "../render/install.ts";
import { createdDocument } from "../render/styles.ts";
import type { Context } from "../system/context.ts";
import { requireClaude } from "../system/programs/run.ts";
import { runInForeground } from "../system/programs/supervise.ts";
import { type Formats, present, tell } from "./output.ts";

export async function installCommand(context: Context, options: InstallOptions & Formats): Promise<void> {
  const result = await install(context, options);
  present(context, options, result, () => installDocument(context, result));
}

export async function uninstallCommand(context: Context, options: UninstallOptions & Formats): Promise<void> {
  const result = await uninstall(context, options);
  present(context, options, result, () => uninstallDocument(context, result));
}

export async function newStyle(context: Context, name: string, options: NewStyle & Formats): Promise<void> {
  const created = await createStyle(context, name, options);
  present(context, options, { ...created, ...problemLists(created.problems) }, () => createdDocument(context, created));
}

export async function run(context: Context, words: string[], options: { outputStyle?: string }): Promise<void> {
  const args = context.args.includes("--") ? context.args.slice(context.args.indexOf("--") + 1) : [];
  // A word before `--` would otherwise reach the model as a prompt.
  const [wanted, ...extra] = [options.outputStyle ?? [], words.slice(0, words.length - args.length)].flat();
  if (extra.length > 0)
    throw new Failure(
      `Put claude's arguments after --, as in: onstyle run --output-style Concise -- ${shellWord(extra[0] ?? "")}`,
      2,
    );
  const pinned = await pinLaunch(context, wanted, args);
  const claude = requireClaude(context);
  if (wanted === undefined) tell(`onstyle: pinned ${quoted(displayName(pinned.name))}`);
  process.exitCode = await runInForeground(claude, pinned.args, context.env);
}
