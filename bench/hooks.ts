import { emptyNode, type Row, race } from "./measure.ts";
import { forget, installedBox, settingsOf, styleFiles } from "./setup.ts";

const RULES =
  'rules:\n  - create: "projects/**"\n    require: { read: guide.md }\n  - create: "**"\n    require: approval\n  - reply: { max-lines: 20 }';

/** No hook reads a transcript in these cases, so its size plays no part. */
export async function* hookCases(): AsyncGenerator<Row> {
  for (const [count, header] of [
    [3, ""],
    [3, RULES],
    [500, ""],
  ] as const) {
    const box = await installedBox({ ...styleFiles(count, header), "proj/guide.md": "Steps" });
    const suffix = header ? ", with rules" : count > 3 ? `, ${count} styles` : "";
    const hook = (event: string, label: string, payload: object, expect = "", prepare?: () => void): Promise<Row[]> => {
      const input = JSON.stringify({ session_id: "s", cwd: box.proj, ...payload });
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
        forget(box, "state/styles"),
      );
    yield* await hook("Stop", "", { last_assistant_message: "Done." });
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
  }
}
