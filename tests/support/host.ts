import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { type Behaviour, has } from "../../src/core/host/versions.ts";
import { Box, type Files, type Ran, ROOT, type RunOptions } from "./box.ts";
import { type Script, startMockApi } from "./mock-api.ts";

const KEY = "not-a-real-key-00000000000000000000";

/** The pinned Claude Code, or the one that TEST_CLAUDE names. */
export const CLAUDE =
  process.env.TEST_CLAUDE ||
  `${ROOT}/tests/host/node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`;

export const VERSION = execFileSync(CLAUDE, ["--version"], { env: new Box().env, encoding: "utf8" }).split(" ")[0];

export const hostHas = (behaviour: Behaviour): boolean => has(VERSION, behaviour);

export const occurrences = (text: string, part: string): number => text.split(part).length - 1;

/** A box with the real `claude` on its PATH, which talks to a mock API of its own. */
export async function hostBox(files: Files = {}, { install = true, mod = true, fallback = {} as Script } = {}) {
  const box = new Box(files);
  const api = await startMockApi(fallback);
  symlinkSync(CLAUDE, `${box.root}/bin/claude`);
  Object.assign(box.env, {
    ANTHROPIC_BASE_URL: api.url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    SHELL: "/bin/bash",
  });
  const projects = { [box.root]: { hasTrustDialogAccepted: true }, [box.proj]: { hasTrustDialogAccepted: true } };
  box.write({
    "home/.claude.json": {
      hasCompletedOnboarding: true,
      theme: "dark",
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects,
    },
  });
  if (install) await box.onstyle(["install", "--link", ...(mod ? [] : ["--no-mod"])]);

  const claude = (args: string[], options?: RunOptions): Promise<Ran> => box.run(["claude", ...args], options);

  /** One prompt under `-p`. Gives the text of its last request. */
  async function ask(prompt: string, args: string[] = [], options?: RunOptions): Promise<string> {
    const { status, stdout, stderr } = await claude(["-p", ...args], { ...options, input: prompt });
    if (status !== 0) throw new Error(stdout + stderr);
    return api.last();
  }

  /** One process that takes prompt after prompt. */
  function converse(args: string[] = [], options?: RunOptions) {
    const { child, done } = box.start(
      ["claude", "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose", ...args],
      { ...options, input: null },
    );
    let output = "";
    child.stdout?.on("data", (text) => {
      output += text;
    });
    const results = (): number => occurrences(output, '"type":"result"');
    return {
      async say(content: string): Promise<string> {
        const before = results();
        child.stdin?.write(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
        await until(
          () => results() > before,
          () => output.slice(-2000),
        );
        return api.last();
      },
      sessionId: (): string => [...output.matchAll(/"session_id":"([\w-]+)"/g)].at(-1)?.[1] ?? "",
      /** As an app that drives Claude Code would. */
      control(request: object): void {
        child.stdin?.write(`${JSON.stringify({ type: "control_request", request_id: "1", request })}\n`);
      },
      end(): Promise<Ran> {
        child.stdin?.end();
        return done;
      },
    };
  }
  return { box, api, claude, ask, converse };
}

export async function until(isDone: () => unknown, describe: () => string = () => ""): Promise<void> {
  const deadline = Date.now() + 45_000;
  while (!(await isDone())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting.\n${describe()}`);
    await new Promise((wake) => setTimeout(wake, 40));
  }
}
