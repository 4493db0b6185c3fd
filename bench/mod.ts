import { hostBox, VERSION } from "../tests/support/host.ts";
import { emptyNode, type Row, race } from "./measure.ts";
import { styleFiles } from "./setup.ts";

const BASH_CALLS = 200;

/** The settings' hooks are left out, so the difference over the calls is the mod's alone. */
export async function* modCases(): AsyncGenerator<Row> {
  const fallback = { text: "ALL_DONE", calls: Array(BASH_CALLS).fill({ name: "Bash", input: { command: "true" } }) };
  const { box, api } = await hostBox(styleFiles(3), { fallback });
  const styled = (outputStyle: string): string =>
    `claude -p --allowedTools Bash --settings '${JSON.stringify({ outputStyle })}'`;
  box.write({
    "home/.claude/settings.json": {},
    "home/.claude/output-styles/lined.md": "---\nreminder: Command first.\n---\nBe brief.",
  });
  const session = { input: "go", expect: "ALL_DONE", prepare: () => api.exchanges.splice(0) };
  const ours = { ...session, command: styled("lined") };
  const bare = { ...session, command: styled("lined").replace("{", '{"enabledPlugins":{"onstyle@skills-dir":false},') };
  yield* await race(box, `${BASH_CALLS} Bash calls, each with our line`, ours, { "no mod": bare }, 7);

  const place = { session: "s", transcript: box.path("s.jsonl"), dir: box.proj, cwd: box.proj };
  const question = (about: object): string =>
    JSON.stringify({ ...place, hearsHooks: true, version: VERSION, reported: "default", ...about });
  const command = 'exec sh "$HOME/.claude/onstyle/current/run" mod';
  await box.run(["sh", "-c", command], { input: question({ event: "style", detail: "lined" }) });
  const answer = { command, input: question({ event: "prompt" }), expect: "Command first." };
  yield* await race(box, "The mod's question at a pinned prompt", answer, emptyNode(box));
}
