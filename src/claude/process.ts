import { readFileSync } from "node:fs";

function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

function ps(pid: number, field: string): string {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const options = { encoding: "utf8", timeout: 1000 } as const;
  return spawnSync("/bin/ps", ["-ww", "-o", `${field}=`, "-p", String(pid)], options).stdout?.trim() ?? "";
}

/** Differs between two processes that had the same id; undefined once the process has ended. */
export function startOf(pid: number): string | undefined {
  if (process.platform !== "linux") return ps(pid, "lstart") || undefined;
  const stat = procFile(pid, "stat");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields[0] === "Z" ? undefined : fields[19];
}

export function argumentsOf(pid: number): string[] {
  if (process.platform === "linux") return procFile(pid, "cmdline").split("\0").slice(1, -1);
  // ps joins arguments with spaces, so a value is taken to run up to the next option.
  return ps(pid, "args")
    .split(/ (?=--?[a-z])/)
    .slice(1)
    .flatMap((option) => /^(\S+) (\{.*\}|.*)/s.exec(option)?.slice(1) ?? [option]);
}

/** The Claude Code that started this hook or statusline. */
export function hostPid(): number | undefined {
  const pid = Number(process.env.CLAUDE_PID);
  return Number.isInteger(pid) && pid > 0 ? pid : undefined;
}
