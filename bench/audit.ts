import { rmSync } from "node:fs";
import { styleFile } from "../tests/support/box.ts";
import { writeCorpus } from "../tests/support/corpus.ts";
import { emptyNode, ONSTYLE, type Row, race } from "./measure.ts";
import { forget, installedBox, settingsOf, styleFiles } from "./setup.ts";

const CORPORA = [
  ["100 MB", 1e8, 60],
  ["1 GB", 1e9, 600],
  ["3,000 small sessions", 1.5e8, 3000],
] as const;

const SHAPE = "max-words: 20, no: [emoji, bold], avoid: [Great question, '/\\bdelv(e|ing)\\b/']";
const KEPT = "rules:\n  - reply: { max-lines: 30, no: [emoji], avoid: [Great question] }";
const RULES = {
  "reply rules": `rules:\n  - reply: { ${SHAPE} }`,
  "a language rule": `rules:\n  - reply: { ${SHAPE}, language: fr }`,
};

const REPLY = `## Cause\n\n${"The **worker** reads `config.json` before the file is written, so the first job fails.\n\n- Wait for it.\n\n".repeat(10)}\`\`\`sh\nnpm test\n\`\`\``;

export async function* auditCases(seed: number): AsyncGenerator<Row> {
  for (const [name, header] of Object.entries({ "rules plainly kept": KEPT, ...RULES })) {
    const box = await installedBox(styleFiles(3, header));
    const input = JSON.stringify({ session_id: "s", cwd: box.proj, last_assistant_message: REPLY });
    const prepare = (): void => forget(box, "state/sessions");
    yield* await race(
      box,
      `Stop, ${name}`,
      { command: settingsOf(box).hooks.Stop[0].hooks[0].command, input, prepare },
      emptyNode(box),
    );
  }
  for (const [size, bytes, sessions] of CORPORA) {
    const box = await installedBox();
    writeCorpus(box.path("home/.claude"), bytes, sessions, seed);
    const report = { "first report": { command: `${ONSTYLE} report --json`, prepare: () => forget(box, "history") } };
    yield* await race(
      box,
      `audit, ${size}`,
      { command: `${ONSTYLE} audit --json`, expect: '"narrationShare"' },
      report,
      5,
    );
    for (const [name, header] of Object.entries(RULES)) {
      box.write({ "proj/draft.md": styleFile(header) });
      const audit = { command: `${ONSTYLE} audit --json --rules draft.md`, expect: '"max-words"' };
      yield* await race(box, `audit with ${name}, ${size}`, audit, report, 5);
    }
    rmSync(box.root, { recursive: true });
  }
}
