import { existsSync, readFileSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { argumentsInLine } from "../core/host/flags.ts";
import { Failure } from "../core/text/failure.ts";
import { shortHash } from "../core/text/hash.ts";

// What differs between Linux, macOS and Windows. The tests take the macOS side by changing `process.platform`.

const hasProc = (): boolean => process.platform === "linux";
const isMac = (): boolean => process.platform === "darwin";

/** There our paths would lead to the wrong files, and write rules would let calls through. */
export function refuseOnWindows(): void {
  if (process.platform === "win32")
    throw new Failure(
      "onstyle does not run on native Windows, and wrote nothing. Use it and Claude Code in WSL.",
      1,
      "windows",
    );
}

/** The place of this system's executable among the bundles. The launcher lists the same names. */
export const executableIn = (bundleDir: string): string => `${bundleDir}/${process.platform}-${process.arch}/onstyle`;

export const managedFolder = (): string => (isMac() ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code");

/** On macOS, two names that differ in case, or in how an accent is encoded, are one file. */
export const ignoresCase = isMac;

/** Elsewhere Claude Code's sandbox is made of bubblewrap and socat. */
export const hasBuiltInSandbox = isMac;

/** The path with its start spelt as `folder` is, where the file system takes the two for one. */
export function speltLike(folder: string, path: string): string {
  const fold = (text: string): string => text.normalize().toLowerCase();
  const [parts, depth] = [path.split("/"), folder.split("/").length];
  const isSame = isMac() && fold(parts.slice(0, depth).join("/")) === fold(folder);
  return isSame ? [folder, ...parts.slice(depth)].join("/") : path;
}

function procFile(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

function outputOf(program: string, args: string[], env?: Record<string, string>): string {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return spawnSync(program, args, { encoding: "utf8", timeout: 1000, env }).stdout?.trim() ?? "";
}

const ps = (pid: number, field: string, env?: Record<string, string>): string =>
  outputOf("/bin/ps", ["-ww", "-o", `${field}=`, "-p", String(pid)], env);

/** Tells apart the machines that share a home. A Mac's name changes with its network, so it cannot serve. */
export const machineKey = (): string => shortHash(procFile("sys/kernel/hostname"));

/** Differs between two processes that had the same id; undefined once the process has ended. */
export function startOf(pid: number): string | undefined {
  // ps words the time by the zone and language of whoever asks.
  if (!hasProc()) return ps(pid, "lstart", { TZ: "UTC0", LC_ALL: "C" }) || undefined;
  const stat = procFile(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields[0] === "Z" ? undefined : fields[19];
}

export function argumentsOf(pid: number, dir: string): string[] {
  if (hasProc()) return procFile(`${pid}/cmdline`).split("\0").slice(1, -1);
  return argumentsInLine(ps(pid, "args"), (path) => existsSync(resolve(dir, path)));
}

/** The file that a process runs, which is not the shim or link that started it. */
export function programOf(pid: number): string | undefined {
  const named = hasProc()
    ? [`/proc/${pid}/exe`]
    : [
        /^n(.*)/m.exec(outputOf("/usr/sbin/lsof", ["-a", "-p", String(pid), "-d", "txt", "-Fn"]))?.[1],
        ps(pid, "comm"),
        ps(pid, "args").split(" ")[0],
      ];
  const path = named.find((path) => path?.startsWith("/") && existsSync(path));
  return path && realpathSync(path);
}

/** Under `ulimit -v`, a new thread's engine may find no room to reserve, and that ends the whole process. */
export const hasAddressSpaceLimit = (): boolean => /^Max address space +\d/m.test(procFile("self/limits"));

/** As in the executable. Its engine is not Node's. */
export const isOnBun = (): boolean => process.versions.bun !== undefined;
