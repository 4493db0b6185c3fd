import { runProgram } from "../programs/run.ts";
import { Failure } from "../text/failure.ts";
import { IN_BAR, ROOM } from "./config.ts";

// -u: without a UTF-8 locale tmux would hand us `_` for each non-ASCII character of the user's bar.
const tmux = (args: string[], input?: string) => runProgram(["tmux", "-u", ...args], { input, timeoutMs: 5000 });

/** Undefined where no server runs. */
export async function serverOption(name: string): Promise<string | undefined> {
  const { exitCode, stdout } = await tmux(["show-options", "-gv", name]);
  return exitCode === 0 ? stdout.replace(/\n$/, "") : undefined;
}

export async function checkTmuxVersion(): Promise<void> {
  const [version, major, minor] = /(\d+)\.(\d+)/.exec((await tmux(["-V"])).stdout) ?? [];
  if (Number(major) * 100 + Number(minor) < 302)
    throw new Failure(
      `tmux is ${version}, and the set-up needs 3.2. Update it, or add the segment by hand as docs/tmux-and-ssh.md shows.`,
    );
}

export async function applyToServer(block: string): Promise<void> {
  const { exitCode, stderr } = await tmux(["source-file", "-"], `${block}\n`);
  if (exitCode !== 0) throw new Failure(`The config was written, but the running tmux refused it: ${stderr.trim()}`);
}

export async function removeFromServer(): Promise<void> {
  const bar = await serverOption("status-right");
  if (bar === undefined) return;
  if (bar.includes(IN_BAR)) {
    // tmux reads a word that ends in `;` as the end of a command.
    await tmux(["set-option", "-g", "--", "status-right", bar.replace(IN_BAR, "").replace(/;$/, "\\;")]);
  }
  const length = await serverOption("status-right-length");
  if (length === (await serverOption("@onstyle-length")))
    await tmux(["set-option", "-g", "status-right-length", String(Number(length) - ROOM)]);
  for (const name of ["@onstyle", "@onstyle-config", "@onstyle-length"]) await tmux(["set-option", "-gqu", name]);
}
