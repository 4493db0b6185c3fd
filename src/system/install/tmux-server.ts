import { REMOVAL } from "../../core/install/tmux-block.ts";
import { Failure } from "../../core/text/failure.ts";
import type { Context } from "../context.ts";
import { type Ran, shellFor } from "../programs/run.ts";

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
