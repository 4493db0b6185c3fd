import { Failure } from "../../core/text/failure.ts";
import type { Context } from "../context.ts";
import { realPath, signatureOf, statOf } from "../disk/read.ts";
import { cachePath, readState, writeState } from "../disk/state.ts";
import { programFolders, shellFor } from "./run.ts";

const findClaude = (context: Context): string | undefined =>
  programFolders(context)
    .map((dir) => `${dir}/claude`)
    .find((path) => statOf(path)?.isFile() && (statOf(path)?.mode ?? 0) & 0o111);

export function requireClaude(context: Context): string {
  const claude = findClaude(context);
  if (!claude) throw new Failure("`claude` is not on PATH. Install Claude Code, or add its folder to PATH.");
  return claude;
}

/** Where Claude Code's installers put it. Anything else may be a shim, which stays the same through an upgrade. */
const OWN_BINARY = /\/(claude-code[^/]*|claude\/versions)\//;

/** The version of the `claude` on PATH. Its own binary is asked again only when it changes, or with `fresh`. */
export async function installedVersion(context: Context, { fresh = false } = {}): Promise<string | undefined> {
  const claude = findClaude(context);
  if (!claude) return undefined;
  const path = cachePath(context, "version", `${claude} ${signatureOf(statOf(claude))}`);
  const known = !fresh && OWN_BINARY.test(realPath(claude)) && readState<string>(path);
  if (known) return known;
  const $ = await shellFor(context, { timeoutMs: 10_000 });
  const { stdout } = await $`${claude} --version`;
  const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  if (version) writeState(context, path, version);
  return version;
}
