import { realpathSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { executableIn, isWindows, spelt } from "../../src/system/platform.ts";

// The executable's entry. It holds the same bundles as the Node package, compiled, and starts them as Node would.

const BUNDLES: Record<string, () => Promise<unknown>> = {
  "hook.cjs": () => import("../../dist/hook.cjs"),
  "mod.cjs": () => import("../../dist/mod.cjs"),
  "statusline.cjs": () => import("../../dist/statusline.cjs"),
  "tmux-status.cjs": () => import("../../dist/tmux-status.cjs"),
  "onstyle.cjs": () => import("../../dist/onstyle.cjs"),
};

async function start(bundle: string, args: string[]): Promise<void> {
  // The release puts this in the place of each bundle's __dirname.
  const bundleDir = realpathSync.native(dirname(bundle));
  Object.assign(globalThis, { bundleDir });
  if (!isWindows()) process.execPath = executableIn(bundleDir);
  process.argv = [process.execPath, bundle, ...args];
  await BUNDLES[basename(bundle)]?.();
}

const [first = "", ...rest] = process.argv.slice(2);

if (basename(process.argv0, ".exe") === "node") {
  // A comparison's check, such as the bundled suite's, runs a script where PATH has no Node. So do the hooks on Windows.
  process.argv = [process.execPath, resolve(first), ...rest];
  await import(resolve(first));
} else if (first.endsWith(".cjs") && basename(first) in BUNDLES) {
  await start(first, rest);
} else {
  const { processContext } = await import("../../src/system/context.ts");
  const { unpacked } = await import("../../src/system/install/executable.ts");
  const { explainError } = await import("../../src/cli/errors.ts");
  const context = { ...processContext(), bundleDir: spelt(`${import.meta.dirname}/dist`) };
  try {
    await start(`${unpacked(context)}/onstyle.cjs`, context.args);
  } catch (error) {
    explainError(context, error);
  }
}
