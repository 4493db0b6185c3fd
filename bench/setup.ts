import { appendFileSync, rmSync } from "node:fs";
import { Box, type Files, styleFile } from "../tests/support/box.ts";
import type { Corpus } from "../tests/support/corpus.ts";

/** A repository with onstyle installed, and the variables that Claude Code gives its children. */
export async function installedBox(files: Files = {}): Promise<Box> {
  const permissions = { allow: Array.from({ length: 40 }, (_, index) => `Bash(tool-${index} *)`) };
  const box = new Box({ "home/.claude/settings.json": { model: "opus", permissions }, ...files });
  await box.git("init -q");
  await box.onstyle(["install", "--link"]);
  Object.assign(box.env, {
    CLAUDE_PID: String(process.pid),
    CLAUDE_PROJECT_DIR: box.proj,
    AI_AGENT: "claude-code_2-1-358_harness",
    NO_COLOR: "1",
  });
  return box;
}

export function styleFiles(count: number, header = ""): Files {
  const styles = Array.from({ length: count }, (_, index) => [
    `proj/.claude/output-styles/s${index}.md`,
    styleFile(
      `name: Style ${index}\ndescription: The style numbered ${index}\nkeep-coding-instructions: true\n${index === 0 ? header : ""}`,
      "Keep it short. ".repeat(60),
    ),
  ]);
  return { ...Object.fromEntries(styles), "proj/.claude/settings.json": { outputStyle: "Style 0" } };
}

export const settingsOf = (box: Box) => JSON.parse(box.read("home/.claude/settings.json"));

export const forget = (box: Box, folder: string): void =>
  rmSync(box.path(`home/.claude/onstyle/${folder}`), { recursive: true, force: true });

/** Appends one more turn to the corpus's last session. */
export function grow(corpus: Corpus): void {
  const { path, transcript } = corpus.last;
  transcript.lines = [];
  appendFileSync(path, transcript.turns(undefined, 100).text);
  corpus.total += 100;
}
