import type { Launch } from "../../core/host/flags.ts";
import type { Layer } from "../../core/host/layers.ts";
import { probeFor, type SettingsVerdict, verdictIn } from "../../core/host/layers.ts";
import { refuseFaulty } from "../../core/host/settings-fault.ts";
import { fileName } from "../../core/text/path.ts";
import type { Context } from "../context.ts";
import { cachePath, readState, writeState } from "../disk/state.ts";
import { inScratchFolder } from "../disk/write.ts";
import { requireClaude, runBriefly } from "../programs/run.ts";
import { scratchEnvironment } from "./scratch-claude.ts";
import { readLayer, readLayers } from "./settings.ts";

/** `claude doctor` reads the folder that it starts in without asking, so it gets a copy in an empty one, and no login. */
const ask = (context: Context, probe: string): Promise<SettingsVerdict> =>
  inScratchFolder(context, { ".claude/settings.json": probe }, async (cwd) => {
    const options = { cwd, env: scratchEnvironment(context, cwd), timeoutMs: 10_000 };
    const { stdout } = await runBriefly(context, [requireClaude(context), "doctor"], options);
    return verdictIn(stdout, fileName(cwd));
  });

/** Each version is asked once about each text. */
async function checked(context: Context, layer: Layer, version: string | undefined): Promise<Layer> {
  const probe = probeFor(layer.values);
  if (!version || !probe || layer.scope === "managed") return layer;
  const path = cachePath(context, "verdict", `${version} ${probe}`);
  const known = readState<SettingsVerdict>(path);
  const verdict = known ?? (await ask(context, probe));
  if (!known && verdict !== "unknown") writeState(context, path, verdict);
  return typeof verdict === "string" ? { ...layer, verdict } : { ...layer, verdict, values: {}, void: true };
}

/** The layers as the installed Claude Code itself judges them. That can take half a second, so no hook asks. */
export const checkedLayers = (context: Context, launch: Launch): Promise<Layer[]> =>
  Promise.all(readLayers(context, launch).map((layer) => checked(context, layer, launch.version)));

/** An edit to a file that Claude Code ignores would look done, and do nothing. */
export async function refuseIfVoid(context: Context, file: string, version: string | undefined): Promise<void> {
  const { text = "", verdict } = await checked(context, readLayer("user", file), version);
  if (typeof verdict === "object") refuseFaulty(file, text, verdict);
}
