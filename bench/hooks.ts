import { hostBox } from "../tests/support/host.ts";
import { Transcript } from "../tests/support/transcript.ts";
import { emptyNode, type Row, race } from "./measure.ts";
import { forget, installedBox, settingsOf, styleFiles } from "./setup.ts";

const RULES =
  'rules:\n  - create: "projects/**"\n    require: { read: guide.md }\n  - create: "**"\n    require: approval\n  - reply: { max-lines: 20, avoid: ["Great question", "/delv(e|ing)/"], no: [emoji] }';

const LANGUAGE = "rules:\n  - reply: { language: prompt }";
const REPLY = `## Result\n\n${"- The **server** now reads its port from `config.json`, and the tests pass again.\n".repeat(15)}`;
const BASH_CALLS = 40;

/** A whole session, so the hooks at its start and end count too. */
async function bashCalls(mod: boolean): Promise<Row[]> {
  const fallback = { text: "ALL_DONE", calls: Array(BASH_CALLS).fill({ name: "Bash", input: { command: "true" } }) };
  const { box } = await hostBox(styleFiles(3), { fallback, mod });
  box.write({ "bare/.claude.json": box.read("home/.claude.json") });
  const session = { command: "claude -p --allowedTools Bash", input: "go", expect: "ALL_DONE" };
  const bare = { ...session, env: { HOME: box.path("bare") } };
  // What Claude Code spends on starting any hook at all.
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: ":" }] }] };
  box.write({ "hooked/.claude.json": box.read("home/.claude.json"), "hooked/.claude/settings.json": { hooks } });
  const others = { "no onstyle": bare, "an empty hook": { ...session, env: { HOME: box.path("hooked") } } };
  return race(box, `${BASH_CALLS} Bash calls in the real claude${mod ? "" : ", no mod"}`, session, others, 15);
}

export async function* hookCases(): AsyncGenerator<Row> {
  for (const mod of [true, false]) yield* await bashCalls(mod);
  for (const header of ["", RULES, LANGUAGE]) {
    const box = await installedBox({ ...styleFiles(3, header), "proj/guide.md": "Steps" });
    // The hooks read the end of a transcript, so a longer one costs the same.
    const transcript = new Transcript("s", box.proj).turns("Style 0", ...Array(1000).fill(100));
    transcript.prompt().attach({ type: "output_style", style: "Style 0" }).reply(100);
    const prompt_id = JSON.parse(transcript.lines.findLast((line) => line.includes("promptId")) ?? "").promptId;
    const transcript_path = box.write({ "s.jsonl": transcript.text }).path("s.jsonl");
    box.env.CLAUDE_CODE_SESSION_ID = "s";
    const suffix = header && (header === RULES ? ", with rules" : ", with a language rule");
    const hook = (event: string, label: string, payload: object, expect = "", prepare?: () => void): Promise<Row[]> => {
      const input = JSON.stringify({ session_id: "s", cwd: box.proj, prompt_id, transcript_path, ...payload });
      return race(
        box,
        event + label + suffix,
        { command: settingsOf(box).hooks[event][0].hooks[0].command, input, expect, prepare },
        emptyNode(box),
      );
    };
    const file_path = box.path("proj/projects/a.txt");
    yield* await hook("SessionStart", "", { source: "startup" }, "Style 0");
    if (!header)
      yield* await hook("SessionStart", ", parsing afresh", { source: "startup" }, "Style 0", () =>
        forget(box, "state/cache"),
      );
    yield* await hook("Stop", "", { last_assistant_message: REPLY });
    if (header === LANGUAGE) {
      yield* await hook("UserPromptSubmit", "", { prompt: REPLY });
      continue;
    }
    yield* await hook("UserPromptSubmit", "", { prompt: "Now the tests" });
    yield* await hook(
      "PreToolUse",
      ", Write",
      { tool_name: "Write", tool_input: { file_path, content: "x".repeat(5000) } },
      header && "deny",
    );
    if (header)
      yield* await hook(
        "PreToolUse",
        ", Bash",
        { tool_name: "Bash", tool_input: { command: "cd src && mkdir -p ../projects/a | tee log" } },
        "deny",
      );
    if (suffix) continue;
    yield* await hook("PostToolUse", "", { tool_name: "Read", tool_input: { file_path } });
    yield* await hook("SubagentStart", "", { agent_id: "a" });
    yield* await hook("InstructionsLoaded", "", { file_path });
    yield* await hook("SessionEnd", "", {});
  }
}
