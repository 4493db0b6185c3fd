import { type ChildProcess, spawn } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, resolve } from "node:path";
import { files as packed } from "../../package.json";
import { executableIn } from "../../src/system/platform.ts";

export const ROOT = resolve(import.meta.dirname, "../..");
export const DIST = `${ROOT}/dist`;
export const FIXTURES = `${ROOT}/tests/fixtures`;

/** Set by `npm test -- --executable`. */
export const EXECUTABLE = process.env.TEST_EXECUTABLE || undefined;

/** A test's own helpers may use Node. To the launcher and the suite's checks it is as if PATH had none. */
const HIDDEN_NODE = `#!/bin/sh
case $* in *getBuiltinModule* | */hook.cjs* | */mod.cjs* | */statusline.cjs* | */check.mjs*) PATH=\${PATH#*:} && exec node "$@" ;; esac
exec '${process.execPath}' "$@"
`;

/** TEST_SCALE multiplies the rounds of every random test, and TEST_SEED picks other ones. */
export const rounds = (count: number): number => count * Number(process.env.TEST_SCALE || 1);
export const SEED = Number(process.env.TEST_SEED || 1);

export interface Ran {
  stdout: string;
  stderr: string;
  status: number | null;
}

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Null leaves stdin open and silent. */
  input?: string | Buffer | null;
}

export type Files = Record<string, string | Buffer | object>;

export const styleFile = (header: string, body = "Be brief."): string => `---\n${header}\n---\n${body}\n`;

/** A throwaway machine: `home/` is HOME, `proj/` the project, `managed/` the managed folder, `bin/` first on PATH. */
export class Box {
  readonly root = realpathSync(mkdtempSync(`${tmpdir()}/box-`));
  readonly home: string;
  readonly proj = `${this.root}/proj`;
  readonly env: NodeJS.ProcessEnv;

  constructor(files: Files = {}, homeName = "home") {
    this.home = `${this.root}/${homeName}`;
    for (const dir of [this.home, this.proj, `${this.root}/bin`, `${this.root}/tmp`]) mkdirSync(dir);
    // Only these programs are on PATH, so that no `claude` of the machine's own can be found.
    if (EXECUTABLE) this.write({ "bin/node": HIDDEN_NODE });
    else symlinkSync(process.execPath, `${this.root}/bin/node`);
    this.env = {
      HOME: this.home,
      PATH: `${this.root}/bin:${systemPrograms()}`,
      TMPDIR: `${this.root}/tmp`,
      TMUX_TMPDIR: this.root,
      ONSTYLE_MANAGED_DIR: `${this.root}/managed`,
      TZ: "UTC",
    };
    this.write(files);
  }

  path(path: string): string {
    return resolve(
      this.root,
      path.replace(/^home(?=\/|$)/, () => this.home),
    );
  }

  write(files: Files): this {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(path)), { recursive: true });
      const isRaw = typeof content === "string" || Buffer.isBuffer(content);
      writeFileSync(this.path(path), isRaw ? content : JSON.stringify(content, null, 2), {
        mode: String(content).startsWith("#!") ? 0o755 : 0o644,
      });
    }
    return this;
  }

  read(path: string): string {
    return readFileSync(this.path(path), "utf8");
  }

  has(path: string): boolean {
    return existsSync(this.path(path));
  }

  start(
    [program = "", ...args]: string[],
    { cwd = "proj", env, input = "" }: RunOptions = {},
  ): { child: ChildProcess; done: Promise<Ran> } {
    mkdirSync(this.path(cwd), { recursive: true });
    const child = spawn(program, args, { cwd: this.path(cwd), env: { ...this.env, ...env } });
    child.stdin.on("error", () => undefined);
    if (input !== null) child.stdin.end(input);
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    return {
      child,
      done: new Promise((finish, fail) =>
        child.on("error", fail).on("close", (status) => finish({ ...output, status })),
      ),
    };
  }

  run(argv: string[], options?: RunOptions): Promise<Ran> {
    return this.start(argv, options).done;
  }

  sh(script: string, options?: RunOptions): Promise<Ran> {
    return this.run(["/bin/sh", "-c", script], options);
  }

  async git(script: string, cwd = "proj"): Promise<string> {
    const identity = {
      GIT_AUTHOR_NAME: "test",
      GIT_AUTHOR_EMAIL: "test@example.com",
      GIT_COMMITTER_NAME: "test",
      GIT_COMMITTER_EMAIL: "test@example.com",
    };
    const { stdout, stderr, status } = await this.sh(`git ${script}`, { cwd, env: identity });
    if (status !== 0) throw new Error(stderr);
    return stdout;
  }

  async onstyle(args: string[], options?: RunOptions): Promise<Ran> {
    const ran = await this.run(cli(...args), options);
    // A copy in every box would fill the disk.
    const copy = executableIn(`${this.home}/.claude/onstyle/current`);
    if (EXECUTABLE && args[0] === "install" && existsSync(copy)) await this.run(["ln", "-sf", EXECUTABLE, copy]);
    return ran;
  }

  /** Puts what the tarball holds in `package/`. */
  unpackPackage(): void {
    for (const path of packed) cpSync(`${ROOT}/${path}`, this.path(`package/${path}`), { recursive: true });
  }

  async json(args: string[], options?: RunOptions) {
    const { stdout, stderr } = await this.onstyle([...args, "--json"], options);
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  /** Runs a hook through the launcher, and gives what the model and the user would get. */
  async hook(entry: string, payload: object = {}, options: RunOptions = {}) {
    const cwd = this.path(options.cwd ?? "proj");
    const input = JSON.stringify({ session_id: "s1", cwd, ...payload });
    const { stdout, stderr, status } = await this.run(launcher(entry), {
      input,
      ...options,
      env: { CLAUDE_PROJECT_DIR: cwd, ...options.env },
    });
    if (status !== 0 || stderr) throw new Error(`${entry} exited ${status}: ${stderr}`);
    const { hookSpecificOutput: output = {}, systemMessage } = JSON.parse(stdout || "{}");
    return {
      context: output.additionalContext,
      notice: systemMessage,
      decision: output.permissionDecision,
      reason: output.permissionDecisionReason,
    };
  }
}

export const cli = (...args: string[]): string[] =>
  EXECUTABLE ? [EXECUTABLE, ...args] : [process.execPath, `${DIST}/onstyle.cjs`, ...args];

export const launcher = (...args: string[]): string[] => ["/bin/sh", `${DIST}/run`, ...args];

let programsDir: string | undefined;

/** The machine's programs, less claude, onstyle and node. */
function systemPrograms(): string {
  if (programsDir) return programsDir;
  programsDir = mkdtempSync(`${tmpdir()}/programs-`);
  const linked = new Set(["claude", "onstyle", "node"]);
  for (const dir of [dirname(process.execPath), "/usr/bin", "/bin", "/usr/sbin", "/opt/homebrew/bin"].filter(
    existsSync,
  )) {
    for (const name of readdirSync(dir).filter((program) => !linked.has(program))) {
      symlinkSync(`${dir}/${name}`, `${programsDir}/${name}`);
      linked.add(name);
    }
  }
  return programsDir;
}

/** CI installs every program, so there a missing one fails its tests; elsewhere it skips them. */
export const lacks = (program: string): boolean => !process.env.CI && !existsSync(`${systemPrograms()}/${program}`);
