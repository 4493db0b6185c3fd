import { statOf } from "../disk/read.ts";
import { readState, statePath, writeState } from "../disk/state.ts";
import { Failure } from "../text/failure.ts";

const findClaude = (): string | undefined =>
  (process.env.PATH ?? "")
    .split(":")
    .filter((dir) => dir.startsWith("/"))
    .map((dir) => `${dir}/claude`)
    .find((path) => statOf(path)?.isFile() && (statOf(path)?.mode ?? 0) & 0o111);

export function requireClaude(): string {
  const claude = findClaude();
  if (!claude) throw new Failure("`claude` is not on PATH. Install Claude Code, or add its folder to PATH.");
  return claude;
}

/** The version of the `claude` on PATH. It is asked again only when that file changes, or with `fresh`. */
export async function installedVersion({ fresh = false } = {}): Promise<string | undefined> {
  const claude = findClaude();
  if (!claude) return undefined;
  const stats = statOf(claude);
  const signature = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
  const path = statePath("versions", claude);
  const known = readState<{ signature: string; version?: string }>(path);
  if (!fresh && known?.signature === signature) return known.version;
  const { stdout } = await (await import("./run.ts")).runProgram([claude, "--version"], { timeoutMs: 10_000 });
  const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  writeState(path, { signature, version });
  return version;
}
