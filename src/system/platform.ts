import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import * as nodePath from "node:path";
import { argumentsInLine } from "../core/host/flags.ts";
import { RUNNING } from "../core/session/memory.ts";
import { codeOf, Failure } from "../core/text/failure.ts";
import { shortHash } from "../core/text/hash.ts";
import { isWindowsPath, speltForWindows } from "../core/text/path.ts";

// What differs between Linux, macOS and Windows. The tests take the macOS side by changing `process.platform`.

const hasProc = (): boolean => process.platform === "linux";
const isMac = (): boolean => process.platform === "darwin";
export const isWindows = (): boolean => process.platform === "win32";

/** For what needs sh, tmux or a way to end all of a program's children. */
export function refuseOnWindows(what: string): void {
  if (isWindows()) throw new Failure(`${what} does not work on native Windows. Use it in WSL.`, 1, "windows");
}

/** A path from outside in our one spelling, which has forward slashes and a capital for the drive. */
export const spelt = (path: string): string => (isWindows() ? speltForWindows(path) : path);

// Node's own, which answer with backslashes on Windows.
export const resolve = (...parts: string[]): string => spelt(nodePath.resolve(...parts.map(spelt)));
export const relative = (from: string, to: string): string => spelt(nodePath.relative(from, to));

/** False for a relative path, and for one in a transcript from another kind of system. */
export const isPathHere = (path: string): boolean => (isWindows() ? isWindowsPath(path) : path.startsWith("/"));

export const homeIn = (env: Record<string, string | undefined>): string =>
  spelt((!isWindows() && env.HOME) || process.getBuiltinModule("node:os").homedir());

export const temporaryFolderIn = (env: Record<string, string | undefined>): string =>
  isWindows() ? spelt(process.getBuiltinModule("node:os").tmpdir()) : env.TMPDIR || "/tmp";

export const pathDelimiter = nodePath.delimiter;

/** The files that a program may be in a folder of PATH. For a package, npm puts only a .cmd there, which cannot be started. */
export const programFiles = (name: string): string[] =>
  isWindows()
    ? [`${name}.exe`, ...(name === "claude" ? ["node_modules/@anthropic-ai/claude-code/bin/claude.exe"] : [])]
    : [name];

export const isProgramMode = (mode: number): boolean => isWindows() || (mode & 0o111) !== 0;

export const sleep = (milliseconds: number): unknown =>
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

const RENAME_TRIES = 40;
const RENAME_PAUSE_MS = 25;

/** Windows cannot replace a file while another hook, or a virus scanner, has it open. That is over in a moment. */
export function renameOver(from: string, to: string, tries = isWindows() ? RENAME_TRIES : 1): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (tries === 1 || !["EPERM", "EACCES", "EBUSY"].includes(codeOf(error) ?? "")) throw error;
    sleep(RENAME_PAUSE_MS);
    renameOver(from, to, tries - 1);
  }
}

/** On Windows a program that has just ended may still hold a file, and the executable's own removal passes over hidden folders. */
export function removeTree(path: string): void {
  if (isWindows() && lstatSync(path, { throwIfNoEntry: false })?.isDirectory())
    for (const name of readdirSync(path)) removeTree(`${path}/${name}`);
  rmSync(path, { recursive: true, force: true, maxRetries: isWindows() ? 10 : 0 });
}

/** The place of this system's executable among the bundles. The launcher lists the same names. */
export const executableIn = (bundleDir: string): string => `${bundleDir}/${process.platform}-${process.arch}/onstyle`;

export const managedFolder = (): string =>
  isWindows()
    ? "C:/Program Files/ClaudeCode"
    : isMac()
      ? "/Library/Application Support/ClaudeCode"
      : "/etc/claude-code";

/** Two names that differ in case are one file. On macOS, so are two that differ in how an accent is encoded. */
export const ignoresCase = (): boolean => isMac() || isWindows();

/** Elsewhere Claude Code's sandbox is made of bubblewrap and socat. */
export const hasBuiltInSandbox = isMac;

/** The path with its start spelt as `folder` is, where the file system takes the two for one. */
export function speltLike(folder: string, path: string): string {
  const fold = (text: string): string => text.normalize().toLowerCase();
  const [parts, depth] = [path.split("/"), folder.split("/").length];
  const isSame = ignoresCase() && fold(parts.slice(0, depth).join("/")) === fold(folder);
  return isSame ? [folder, ...parts.slice(depth)].join("/") : path;
}

function procFile(path: string): string {
  try {
    return isWindows() ? "" : readFileSync(`/proc/${path}`, "utf8");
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

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Differs between two processes that had the same id; undefined once the process has ended. */
export function startOf(pid: number): string | undefined {
  if (isWindows()) return isAlive(pid) ? RUNNING : undefined;
  // ps words the time by the zone and language of whoever asks.
  if (!hasProc()) return ps(pid, "lstart", { TZ: "UTC0", LC_ALL: "C" }) || undefined;
  const stat = procFile(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields[0] === "Z" ? undefined : fields[19];
}

/** Undefined on Windows, where only a slow PowerShell could tell them. */
export function argumentsOf(pid: number, dir: string): string[] | undefined {
  if (isWindows()) return undefined;
  if (hasProc()) return procFile(`${pid}/cmdline`).split("\0").slice(1, -1);
  return argumentsInLine(ps(pid, "args"), (path) => existsSync(resolve(dir, path)));
}

/** The file that a process runs, which is not the shim or link that started it. */
export function programOf(pid: number): string | undefined {
  if (isWindows()) return undefined;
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
