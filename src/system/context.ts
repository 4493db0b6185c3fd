import { fstatSync } from "node:fs";
import { optionsIn } from "../core/host/flags.ts";
import type { Places } from "../core/text/path.ts";
import { homeIn, isWindows, managedFolder, resolve, spelt } from "./platform.ts";

export type Environment = Record<string, string | undefined>;

/** What a run knows of its surroundings. Each entry builds one, and hands it to whatever touches the machine. */
export interface Context extends Places {
  env: Environment;
  /** The words after the program's name. */
  args: string[];
  /** Claude Code's folder for this user. */
  configDir: string;
  managedDir: string;
  /** Everything that onstyle stores lives here. */
  ownDir: string;
  /** Where this code was started from. It also holds the launcher, the starters and the suite. */
  bundleDir: string;
  /** Nothing may be written, not even to a cache. */
  isDryRun: boolean;
}

export function contextOf(env: Environment, cwd: string, bundleDir: string, args: string[] = []): Context {
  const home = homeIn(env);
  const configDir = resolve(cwd, env.CLAUDE_CONFIG_DIR || `${home}/.claude`);
  const managedDir = spelt(env.ONSTYLE_MANAGED_DIR || managedFolder());
  const isDryRun = optionsIn(args).includes("--dry-run");
  const ownDir = `${configDir}/onstyle`;
  const windowsDir = isWindows() ? `${ownDir}/current` : undefined;
  return { env, args, cwd, home, configDir, managedDir, ownDir, windowsDir, bundleDir, isDryRun };
}

export const environmentWithout = (context: Context, names: RegExp): Environment =>
  Object.fromEntries(Object.entries(context.env).filter(([name]) => !names.test(name)));

/** A hook may start in a folder that a tool call has just deleted. */
function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    return process.env.PWD ?? "/";
  }
}

/** A bundle is CommonJS. Under tsx there are no bundles, and the starters and the suite are still in assets/. */
export const runsFromSource = (): boolean => typeof __dirname === "undefined";

export function processContext(): Context {
  const bundleDir = runsFromSource() ? resolve(import.meta.dirname, "../../assets") : __dirname;
  return contextOf(process.env, spelt(workingFolder()), spelt(bundleDir), process.argv.slice(2));
}

/** False on a terminal, where a read would wait for typing. */
export const hasPipedInput = (): boolean => !fstatSync(0).isCharacterDevice();

/** The version of a Node that cannot run us. 21 and 22.2 are newer than the floor, and lack this function. */
export const tooOldNode = (): string | undefined =>
  typeof process.getBuiltinModule === "function" ? undefined : process.versions.node;

/** The launcher blanks these for our own runtime. The programs that we start need them back. */
export function restoreEnvironment(context: Context): void {
  for (const name of ["NODE_EXTRA_CA_CERTS", "NODE_OPTIONS", "BUN_OPTIONS"]) {
    const saved = context.env[`ONSTYLE_SAVED_${name}`];
    if (saved) context.env[name] = saved;
    delete context.env[`ONSTYLE_SAVED_${name}`];
  }
}
