import { appendFileSync, chmodSync, cpSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { basename } from "node:path";
import { Transcript } from "../tests/support/transcript.ts";
import { CCUSAGE, emptyNode, ONSTYLE, type Row, race } from "./measure.ts";
import { forget, installedBox, settingsOf } from "./setup.ts";

const STATUSLINE_BYTES = 1e7;

function transcriptNearest(bytes: number, folder: string): string {
  const distance = (path: string): number => Math.abs(statSync(path).size - bytes);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".jsonl"));
  return paths.map((path) => `${folder}/${path}`).reduce((a, b) => (distance(b) < distance(a) ? b : a));
}

/** `folder` is laid out as Claude Code's `projects` is. It is only read. */
export async function* realCases(folder: string): AsyncGenerator<Row> {
  chmodSync(CCUSAGE, 0o755);
  const box = await installedBox();
  const projects = box.path("home/.claude/projects");
  symlinkSync(folder, projects);
  const { total } = await box.json(["report"]);
  const ours = { command: `${ONSTYLE} report --json`, expect: `"outputTokens": ${total.outputTokens}` };
  const peer = { ccusage: { command: `${CCUSAGE} claude daily --offline --json`, expect: "outputTokens" } };
  const name = `${total.sessions} sessions`;
  yield* await race(box, `first report, ${name}`, { ...ours, prepare: () => forget(box, "history") }, peer, 7);
  yield* await race(box, `again, ${name}`, ours, peer, 7);
  yield* await race(box, `audit, ${name}`, { command: `${ONSTYLE} audit --json`, expect: '"narrationShare"' }, peer, 3);
  const suggest = { command: `${ONSTYLE} rules suggest --json`, expect: '"broken"' };
  yield* await race(box, `rules suggest, ${name}`, suggest, peer, 3);

  rmSync(projects);
  const original = transcriptNearest(STATUSLINE_BYTES, folder);
  const path = `${projects}/-copy/${basename(original)}`;
  cpSync(original, path);
  const payload = {
    session_id: basename(path, ".jsonl"),
    transcript_path: path,
    cwd: box.proj,
    model: { id: "claude-opus-4-5-20251101", display_name: "Opus 4.5" },
    workspace: { current_dir: box.proj, project_dir: box.proj },
  };
  const next = Object.assign(new Transcript(), { clock: Date.now() });
  const prepare = (): void => appendFileSync(path, next.turns(undefined, 100).lines.splice(0).join("\n").concat("\n"));
  const turn = { input: JSON.stringify(payload), prepare };
  const line = { ...turn, command: settingsOf(box).statusLine.command, expect: "out" };
  const others = { ...emptyNode(box), ccusage: { ...turn, command: `${CCUSAGE} statusline --offline` } };
  yield* await race(box, `statusline, ${(statSync(path).size / 1e6).toFixed(1)} MB`, line, others, 31);
}
