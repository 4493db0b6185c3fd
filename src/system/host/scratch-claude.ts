import { Failure } from "../../core/text/failure.ts";
import { asArray, asRecord, asString, type JsonRecord, parseJson } from "../../core/text/json.ts";
import { type Context, type Environment, environmentWithout } from "../context.ts";
import { listFolder, readText } from "../disk/read.ts";
import { cachePath, readState, writeState } from "../disk/state.ts";
import { inScratchFolder } from "../disk/write.ts";
import { isWindows } from "../platform.ts";
import { runBriefly, safeEnvironment } from "../programs/run.ts";
import { runSupervised } from "../programs/supervise.ts";

/** Managed settings can still supply a login, so a mod answers in the model's place. */
const SILENCER = {
  "silencer/.claude-plugin/plugin.json": '{"name":"silencer"}',
  "silencer/hooks/hooks.json": '{"hooks":{},"modules":["./answer.js"]}',
  "silencer/hooks/answer.js": `export function register(on) {
    on("turn.step", async function* ($, { turnId, index }) {
      yield { kind: "text", index: 0, text: "." };
      yield { kind: "stop", stopReason: "end_turn", usage: null };
      return { turnId, index, answer: ".", toolUses: [], stopReason: "end_turn", usage: null };
    });
  }`,
};

/** A version manager's shim finds the real program through HOME and variables of its own, so only these are left out. */
const CLAUDE_OR_LOGIN = /^(CLAUDE|ANTHROPIC_|ONSTYLE_|OTEL_|TMUX)/;

/** For a Claude Code that has `folder` in the place of the user's Claude folder, and so no login. */
export const scratchEnvironment = (context: Context, folder: string): Environment => ({
  ...environmentWithout({ ...context, env: safeEnvironment(context) }, CLAUDE_OR_LOGIN),
  TMPDIR: folder,
  CLAUDE_CONFIG_DIR: `${folder}/config`,
  ANTHROPIC_CONFIG_DIR: `${folder}/login`,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  npm_config_cache: folder,
  // The mod finds our program in Claude Code's folder, which is another one here.
  ONSTYLE_PROGRAM_DIR: context.windowsDir,
});

/** One prompt to a Claude Code with no settings and no login: it makes no request, and runs nothing of the user's. */
export const askScratchClaude = (
  context: Context,
  claude: string,
  args: string[],
  prompt: string,
): Promise<{ stdout: string; lines: JsonRecord[] }> =>
  inScratchFolder(context, SILENCER, async (folder) => {
    const env = scratchEnvironment(context, folder);
    const argv = [claude, "--plugin-dir", `${folder}/silencer`, "-p", ...args];
    const { stdout } = await (isWindows() ? runBriefly : runSupervised)(context, argv, {
      cwd: folder,
      env,
      input: prompt,
      timeoutMs: 15_000,
    });
    const project = `${folder}/config/projects/${listFolder(`${folder}/config/projects`)[0]?.name}`;
    const lines = listFolder(project).flatMap(({ name }) => readText(`${project}/${name}`)?.split("\n") ?? []);
    return { stdout, lines: lines.map(parseJson).map(asRecord) };
  });

export interface Wording {
  body: string;
  /** Claude Code's own line for a built-in. */
  line?: string;
}

/** A built-in's text and line, as this version of the user's Claude Code words them. */
export async function builtInWording(
  context: Context,
  name: string,
  version: string,
  claude: () => string,
): Promise<Wording> {
  const path = cachePath(context, "built-in", `${name} ${version}`);
  const known = readState<Wording>(path);
  if (known) return known;
  const { lines } = await askScratchClaude(
    context,
    claude(),
    ["--settings", JSON.stringify({ outputStyle: name })],
    ".",
  );
  const lineOf = (type: string): JsonRecord => lines.find((line) => asRecord(line.attachment).type === type) ?? {};
  const style = asRecord(asRecord(lineOf("output_style_instructions").attachment).style);
  const body = style.name === name && asString(style.prompt);
  if (!body) throw new Failure(`Claude Code did not give onstyle the text of ${name}.`);
  const rendered = asString(asRecord(asArray(lineOf("output_style").rendered)[0]).content);
  const wording = { body, line: rendered?.replace(/<\/?system-reminder>/g, "").trim() };
  writeState(context, path, wording);
  return wording;
}
