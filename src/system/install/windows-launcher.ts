import { readFileSync, writeFileSync } from "node:fs";
import { damageNotice } from "../../core/host/registration.ts";

// What the script `run` is on the other systems. It starts a bundle of the installed version.

/** Claude Code would show any status but 0 as an error, at each prompt. So only a session's start and /style tell of damage. */
function endQuietly(entry: string, status: number): void {
  const text = `onstyle: ${damageNotice(false)}`;
  if (status !== 0 && entry === "session-start") writeFileSync(1, JSON.stringify({ systemMessage: text }));
  if (status !== 0 && entry === "mod")
    writeFileSync(1, JSON.stringify({ text, failed: true, decision: "block", reason: text }));
  process.exitCode = 0;
}

export function launch(): void {
  const [, , entry = "", ...words] = process.argv;
  const isHook = !["statusline", "mod"].includes(entry);
  if (isHook && process.env.ONSTYLE_DISABLE === "1") return;
  process.on("exit", (status) => endQuietly(entry, status));
  // The mod starts us itself, and has no such variable to give.
  if (entry === "mod") process.env.CLAUDE_PID = String(process.ppid);
  try {
    const version = readFileSync(`${__dirname}/version`, "utf8");
    const bundle = `${__dirname}/../app/${version}/${isHook ? "hook" : entry}.cjs`;
    process.argv = [process.execPath, bundle, ...(isHook ? [entry] : []), ...words];
    require(bundle);
  } catch {
    process.exit(1);
  }
}
