import { realPath } from "../disk/read.ts";
import { argumentsOf, hostPid } from "./process.ts";
import { hostVersion } from "./versions.ts";

/** The options of `claude` that bear on which style it loads. */
export interface Flags {
  settings?: string;
  settingSources?: string[];
  pluginDirs: string[];
  resume?: string;
  bare: boolean;
  safeMode: boolean;
}

/** How and where a Claude Code was, or would be, started. */
export interface Launch {
  /** Settings come from the launch folder. */
  dir: string;
  /** Style files come from the working folder, which follows `cd`. */
  cwd: string;
  flags: Flags;
  version?: string;
}

/** Claude Code's own options end at `--`. */
export const optionsIn = (args: string[]): string[] => (args.includes("--") ? args.slice(0, args.indexOf("--")) : args);

export function valuesOf(args: string[], ...names: string[]): string[] {
  return optionsIn(args).flatMap((arg, index) => {
    if (names.includes(arg)) return args.slice(index + 1, index + 2);
    return names.some((name) => arg.startsWith(`${name}=`)) ? [arg.slice(arg.indexOf("=") + 1)] : [];
  });
}

export function parseFlags(args: string[]): Flags {
  const isSet = (option: string, variable: string): boolean =>
    optionsIn(args).includes(option) || ["1", "true"].includes(process.env[variable] ?? "");
  return {
    settings: valuesOf(args, "--settings").at(-1),
    settingSources: valuesOf(args, "--setting-sources")
      .at(-1)
      ?.split(",")
      .map((source) => source.trim()),
    pluginDirs: valuesOf(args, "--plugin-dir"),
    resume: valuesOf(args, "--resume", "-r").find((value) => !value.startsWith("-")),
    bare: isSet("--bare", "CLAUDE_CODE_SIMPLE"),
    safeMode: isSet("--safe-mode", "CLAUDE_CODE_SAFE_MODE"),
  };
}

export function launchIn(folder: string, args: string[] = [], version?: string): Launch {
  const dir = realPath(folder);
  return { dir, cwd: dir, flags: parseFlags(args), version };
}

/** The launch of a running Claude Code, by default the one that started this process. */
export function runningLaunch(seen: { dir?: string; cwd?: string; pid?: number; version?: string }): Launch {
  const pid = seen.pid ?? hostPid();
  const dir = seen.dir || process.env.CLAUDE_PROJECT_DIR || seen.cwd || process.cwd();
  const launch = launchIn(dir, pid ? argumentsOf(pid) : [], seen.version ?? hostVersion());
  return seen.cwd && seen.cwd !== dir ? { ...launch, cwd: realPath(seen.cwd) } : launch;
}

export const readsSource = ({ flags }: Launch, source: "user" | "project" | "local"): boolean =>
  flags.settingSources?.includes(source) ?? true;
