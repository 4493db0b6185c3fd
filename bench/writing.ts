import { appendFileSync } from "node:fs";
import { VERSION } from "../tests/support/host.ts";
import { Transcript } from "../tests/support/transcript.ts";
import { type Contender, emptyNode, ONSTYLE, type Row, race } from "./measure.ts";
import { forget, installedBox, settingsOf } from "./setup.ts";

const KINDS = ["reply", "narration", "comment", "markdown", "commit", "pull-request"];
const RULES_FILE = "home/.claude/onstyle.yaml";

const times = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

/** The hooks and commands that deal with rules on writing. At a scale of 1 there are 18 rules, 100 lines and 20 messages. */
async function contendersAt(scale: number): Promise<Record<string, Contender>> {
  const rules = times(18 * scale, (index) => `      - ${KINDS[index % 6]}: { avoid: [word ${index}], max-words: 40 }`);
  const yaml = `styles:\n  "*":\n    rules:\n${rules}\n`;
  const code = times(
    50 * scale,
    (index) => `// Step ${index} keeps word 2 in mind.\nconst step${index} = run(${index});`,
  );
  const prose = times(
    50 * scale,
    (index) => `Part ${index} says **why** the \`worker\` waits, in word 3 and word 4.\n`,
  );
  const box = await installedBox({ [RULES_FILE]: yaml, "proj/app.ts": code, "proj/notes.md": prose });
  const turn = new Transcript("s", box.proj).prompt();
  for (let index = 0; index < 20 * scale; index++)
    turn.reply(50, { text: `Now I read part ${index}.`, stop: "tool_use" }).toolResult("a line\n".repeat(500));
  const transcript = box.write({ "s.jsonl": turn.text }).path("s.jsonl");
  const oneMoreStep = (): string =>
    `${turn.reply(50, { text: "Now I read on.", stop: "tool_use" }).toolResult("a line\n".repeat(500)).lines.slice(-2).join("\n")}\n`;
  const env = { ...box.env, CLAUDE_CODE_SESSION_ID: "s" };
  const here = (command: string, expect: string, more: Partial<Contender> = {}): Contender => ({
    command: `cd ${box.proj}; ${command}`,
    env,
    expect,
    ...more,
  });

  const hook = (event: string, payload: object, expect = ""): Contender =>
    here(settingsOf(box).hooks[event][0].hooks[0].command, expect, {
      input: JSON.stringify({ session_id: "s", cwd: box.proj, transcript_path: transcript, ...payload }),
      // What a hook has objected to once, it lets pass.
      prepare: () => forget(box, "state/reads"),
    });
  const written = (file: string, content: string): Contender => {
    const tool_input = { file_path: box.path(`proj/${file}`), content };
    return hook("PostToolUse", { tool_name: "Write", tool_input, tool_response: { type: "create" } }, file);
  };
  const bash = (command: string, expect = ""): Contender =>
    hook("PreToolUse", { tool_name: "Bash", tool_input: { command } }, expect);

  for (let index = 0; index < 20 * scale; index++)
    await box.hook("session-start", { session_id: index > 0 ? `s${index}` : "s", source: "startup" });
  const afresh = { prepare: () => box.write({ [RULES_FILE]: yaml }) };
  const session = { session: "s", transcript, dir: box.proj, cwd: box.proj, version: VERSION, reported: "default" };
  const input = JSON.stringify({ ...session, event: "style", detail: "avoid Let me", hearsHooks: true });
  return {
    "SessionStart, telling the rules": hook("SessionStart", { source: "startup" }, "Rules on writing"),
    "Stop, with narration": hook("Stop", { last_assistant_message: "Done." }),
    "PostToolBatch, the latest narration": {
      ...hook("PostToolBatch", {}),
      prepare: () => appendFileSync(transcript, oneMoreStep()),
    },
    "PostToolUse, comments": written("app.ts", code),
    "PostToolUse, Markdown": written("notes.md", prose),
    "PreToolUse, a commit": bash(`git commit -F - <<'END'\n${prose}\nEND`, "deny"),
    "PreToolUse, no prose": bash(times(10 * scale, (index) => `ls part${index}`)),
    "PostToolUse, a Read": hook("PostToolUse", { tool_name: "Read", tool_response: { file: { content: code } } }),
    "onstyle alone": here(ONSTYLE, "Rules"),
    "rules list": here(`${ONSTYLE} rules list`, "word 1"),
    "rules test --in comment": here(`${ONSTYLE} rules test --in comment app.ts || true`, "word 2"),
    "rules add": here(`${ONSTYLE} rules add avoid "Let me"`, "Saved", afresh),
    "rules remove": here(`${ONSTYLE} rules remove 1`, "word 0", afresh),
    "/style avoid": here('exec sh "$HOME/.claude/onstyle/current/run" mod', "Saved", { input, ...afresh }),
  };
}

export async function* writingCases(): AsyncGenerator<Row> {
  const [small, large, box] = [await contendersAt(1), await contendersAt(10), await installedBox()];
  for (const [label, contender] of Object.entries(small)) {
    yield* await race(box, label, contender, emptyNode(box), 15);
    yield* await race(box, `${label}, ten times`, large[label] as Contender, { "a tenth of the input": contender }, 15);
  }
}
