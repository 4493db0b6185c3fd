import type { Edit } from "../../core/install/changes.ts";
import { hasBlock, hereDocumentEnd, REMOVAL, withBlock, withoutBlock } from "../../core/install/tmux-block.ts";
import { Failure } from "../../core/text/failure.ts";
import type { Context } from "../context.ts";
import { linkTarget, physicalPath, readText, statOf } from "../disk/read.ts";
import { type Ran, shellFor } from "../programs/run.ts";
import { readForEdit } from "./safe-edit.ts";

/** Those that exist, in the order in which tmux loads them. */
function configFiles(context: Context): string[] {
  const folders = [context.env.XDG_CONFIG_HOME, `${context.home}/.config`].filter(Boolean);
  const files = new Set([`${context.home}/.tmux.conf`, ...folders.map((folder) => `${folder}/tmux/tmux.conf`)]);
  return [...files].filter((file) => statOf(file));
}

const filesWithBlock = (context: Context): string[] =>
  configFiles(context)
    .flatMap((file) => [file, `${file}.local`])
    .filter((file) => hasBlock(readText(file) ?? ""));

/** The file that has our block, else the last one that tmux loads. oh-my-tmux wants changes in the `.local` beside its own. */
export function configFile(context: Context): string {
  const file = filesWithBlock(context)[0] ?? configFiles(context).at(-1) ?? `${context.home}/.tmux.conf`;
  const text = readText(file) ?? "";
  return hereDocumentEnd(text) >= 0 && text.includes(".local") && !file.endsWith(".local") ? `${file}.local` : file;
}

function removal(file: string): Edit {
  const before = readForEdit(file);
  const after = withoutBlock(file, before ?? "");
  return { file, before, after: after === "" && !linkTarget(file) && !file.endsWith(".local") ? null : after };
}

export const blockRemovals = (context: Context): Edit[] => filesWithBlock(context).map(removal);

export function blockEdits(context: Context, file: string, block: string): Edit[] {
  const before = readForEdit(file);
  const elsewhere = blockRemovals(context).filter((edit) => physicalPath(edit.file) !== physicalPath(file));
  return [{ file, before, after: withBlock(file, before ?? "", block) }, ...elsewhere];
}

async function tmux(context: Context, args: string[], input?: string): Promise<Ran> {
  const $ = await shellFor(context, { input, timeoutMs: 5000 });
  return $`tmux ${args}`;
}

/** Undefined where no server runs. */
export async function serverOption(context: Context, name: string): Promise<string | undefined> {
  const { exitCode, stdout } = await tmux(context, ["show-options", "-gv", name]);
  return exitCode === 0 ? stdout.replace(/\n$/, "") : undefined;
}

export async function checkTmuxVersion(context: Context): Promise<void> {
  const [version, major, minor] = /(\d+)\.(\d+)/.exec((await tmux(context, ["-V"])).stdout) ?? [];
  if (Number(major) * 100 + Number(minor) < 302)
    throw new Failure(
      `tmux is ${version}, and the set-up needs 3.2. Update it, or add the segment by hand as docs/tmux-and-ssh.md shows.`,
    );
}

export async function applyToServer(context: Context, block: string): Promise<void> {
  const { exitCode, stderr } = await tmux(context, ["source-file", "-"], `${block}\n`);
  if (exitCode !== 0) throw new Failure(`The config was written, but the running tmux refused it: ${stderr.trim()}`);
}

export async function removeFromServer(context: Context): Promise<void> {
  if (await serverOption(context, "@onstyle")) await applyToServer(context, REMOVAL);
}
