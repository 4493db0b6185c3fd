import { readdirSync, rmSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { HOOKS } from "../../../src/core/host/registration.ts";
import { Box, launcher, styleFile } from "../../support/box.ts";
import { Transcript } from "../../support/transcript.ts";

const USER = "home/.claude/settings.json";
const FILE = "proj/.claude/output-styles/t.md";
const withStyle = (header, body?, setting = "Terse") =>
  new Box({ [USER]: { outputStyle: setting }, [FILE]: styleFile(`name: Terse\n${header}`, body) });
const start = (box, source = "startup", options?) => box.hook("session-start", { source }, options);
const prompt = (box, options?) => box.hook("user-prompt-submit", { prompt: "next" }, options);
const SILENT = { context: undefined, notice: undefined };

describe("the reminder", () => {
  test("is the same bytes on every source, names its style, and states its own condition", async () => {
    const box = withStyle("description: Short");
    const texts = [];
    for (const source of ["startup", "resume", "clear", "compact", "fork", "a-later-source"])
      texts.push((await start(box, source)).context);
    expect(new Set(texts).size).toBe(1);
    expect(texts[0]).toMatch(/only while "Terse" is the selected output style.*no new task.*Be brief\.$/s);
  });

  test("is the reminder key, else a body of up to 1,200 characters, else no part of the body", async () => {
    expect((await start(withStyle("reminder: Own words."))).context).toMatch(/\n\nOwn words\.$/);
    expect((await start(withStyle("", "🙂".repeat(1200)))).context).toContain("🙂".repeat(1200));
    const { context } = await start(withStyle("description: Short", "§".repeat(1201)));
    expect(context).toMatch(/description: Short.*full rules.*t\.md/s);
    expect(context).not.toContain("§");
  });

  test("is absent with no style, and with ONSTYLE_DISABLE=1", async () => {
    expect(await start(new Box())).toMatchObject(SILENT);
    expect(await start(withStyle(""), "startup", { env: { ONSTYLE_DISABLE: "1" } })).toMatchObject(SILENT);
  });

  test("gives way to one harmless line for the user when the style will not load", async () => {
    const { context, notice } = await start(withStyle("", "", "Ters\x1b[2J\n"));
    expect(context).toBeUndefined();
    expect(notice).toMatch(/^onstyle: "Ters\?\[2J " in ~\/.claude\/settings.json loads no style[ -~]+$/);
  });

  test("reaches subagents only where the style asks for it", async () => {
    expect((await withStyle("subagents: true").hook("subagent-start")).context).toContain("Be brief.");
    expect(await withStyle("").hook("subagent-start")).toMatchObject(SILENT);
  });
});

describe("a dropped style", () => {
  test("is delivered once after an edit, and again after /clear", async () => {
    const box = withStyle("");
    await start(box);
    box.write({ [FILE]: styleFile("name: Terse\ndescription: only the header changed") });
    expect(await prompt(box)).toMatchObject(SILENT);
    box.write({ [FILE]: styleFile("name: Terse", "New words.") });
    expect(await prompt(box)).toMatchObject({
      context: expect.stringContaining("New words."),
      notice: expect.stringContaining("restart"),
    });
    expect(await prompt(box)).toMatchObject(SILENT);
    expect((await start(box, "clear")).context).toContain("Restored output style");
  });

  test("is withdrawn by a switch to Default, and comes back with a switch back", async () => {
    const box = withStyle("", "Body.", "terse");
    expect((await start(box)).context).toContain("Body.");
    expect(await prompt(box)).toMatchObject(SILENT);
    box.write({ [USER]: {} });
    expect((await prompt(box)).context).toContain("no longer apply");
    expect(await prompt(box)).toMatchObject(SILENT);
    box.write({ [USER]: { outputStyle: "terse" } });
    // Claude Code drops this repeat, so the prompt must carry it.
    await start(box, "resume");
    expect((await prompt(box)).context).toContain("Body.");
  });

  test("is delivered again after a rewind took it back", async () => {
    const box = withStyle("");
    await start(box);
    box.write({ [FILE]: styleFile("name: Terse", "New words.") });
    const transcript = new Transcript().turns("Terse", 100);
    const beforeEdit = transcript.leaf;
    transcript
      .prompt()
      .attach({ type: "hook_additional_context", content: [(await prompt(box)).context] })
      .reply(100);
    const next = () =>
      box.write({ "t.jsonl": transcript.text }).hook("user-prompt-submit", { transcript_path: box.path("t.jsonl") });
    expect(await next()).toMatchObject(SILENT);
    Object.assign(transcript, { leaf: beforeEdit }).turns(undefined, 100);
    expect((await next()).context).toContain("New words.");
  });

  test("is never cut to fit the cap", async () => {
    const box = withStyle("", "x".repeat(10_000), "terse");
    expect(await start(box)).toMatchObject({ context: undefined, notice: expect.stringContaining("10,000") });
    expect(await prompt(box)).toMatchObject(SILENT);
  });

  test("is left alone where the intent is unsure or a managed setting rules", async () => {
    const twoMatches = withStyle("", "", "terse").write({ "proj/.claude/output-styles/TERSE.md": "x" });
    expect((await start(twoMatches)).context).toBeUndefined();
    const managed = withStyle("").write({ "managed/managed-settings.json": { outputStyle: "terse" } });
    expect((await start(managed)).context).toBeUndefined();
  });

  test("follows each switch on a host that does not, and is silent on one that does", async () => {
    for (const [version, speaks] of [
      ["2-1-237", true],
      ["2-1-358", false],
    ]) {
      const options = { env: { AI_AGENT: `claude-code_${version}_harness` } };
      const box = withStyle("", "Body.", "Concise");
      await start(box, "startup", options);
      for (const [outputStyle, words] of [
        ["Terse", "Body."],
        ["default", "No output style"],
        ["Concise", 'now "Concise"'],
      ]) {
        const { context } = await prompt(box.write({ [USER]: { outputStyle } }), options);
        expect(context).toEqual(speaks ? expect.stringContaining(words) : undefined);
      }
    }
  });
});

describe("bad input", () => {
  const entries = [...HOOKS.map(({ entry }) => entry), "statusline"];

  test.concurrent.each(entries)("%s exits 0 on empty, malformed and never-closed stdin", async (entry) => {
    const box = withStyle("");
    for (const input of ["", "{not json: secret", "[]", '{"cwd":5,"session_id":"../../x","tool_input":null}', null]) {
      const { status, stderr, stdout } = await box.run(launcher(entry), { input });
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      expect(stdout.includes("Terse")).toBe(entry === "session-start" || entry === "statusline");
    }
    const { problems } = await box.json(["doctor"]);
    expect(problems).toMatchObject([{ code: "last-error", message: expect.stringContaining("no JSON object") }]);
  });

  test("a whole payload on a pipe that stays open is answered", async () => {
    const { child, done } = withStyle("").start(launcher("statusline"), { input: null });
    child.stdin.write('{"cost":{"total_cost_usd":1.5}}\n');
    expect((await done).stdout).toContain("$1.50");
  });

  test("the reminder still comes where no state can be written", async () => {
    expect((await start(withStyle("").write({ "home/.claude/onstyle": "a file" }))).context).toContain("Be brief.");
  });

  test("state is private and holds no prompt or reply text", async () => {
    const box = withStyle("rules:\n  - reply: { max-lines: 1 }");
    const transcript = new Transcript().prompt("SECRET").reply(5, { text: "SECRET" });
    const payload = {
      prompt: "SECRET",
      last_assistant_message: "SECRET\nSECRET",
      transcript_path: box.path("t.jsonl"),
    };
    box.write({ "t.jsonl": transcript.text.trimEnd() });
    for (const entry of entries) await box.run(launcher(entry), { input: JSON.stringify(payload) });
    const own = box.path("home/.claude/onstyle");
    const paths = readdirSync(own, { recursive: true }).map((path) => `${own}/${path}`);
    expect(paths.some((path) => path.endsWith(".open.jsonl"))).toBe(true);
    for (const path of [own, ...paths]) {
      expect(statSync(path).mode & 0o077, path).toBe(0);
      if (statSync(path).isFile()) expect(box.read(path)).not.toContain("SECRET");
    }
  });
});

test("a style whose file is deleted still loads in its process, and is no alarm until the next", async () => {
  const box = withStyle("");
  await start(box);
  rmSync(box.path(FILE));
  expect((await start(box, "clear")).notice).toBeUndefined();
  expect((await start(box)).notice).toContain("loads no style");
});

describe("what a rule requires", () => {
  const write = (box, more?) =>
    box.hook("pre-tool-use", { tool_name: "Write", tool_input: { file_path: "x" }, ...more });

  test("a read is of every line, at once or in parts", async () => {
    const box = withStyle('rules:\n  - { create: "**", require: { read: g.md } }').write({
      "proj/g.md": "1\n2\n3\n4\n",
    });
    const after = async (startLine, numLines) => {
      const tool_response = { file: { startLine, numLines, totalLines: 5 } };
      await box.hook("post-tool-use", { tool_name: "Read", tool_input: { file_path: "g.md" }, tool_response });
      return (await write(box)).decision;
    };
    expect([await after(1, 1), await after(3, 2), await after(2, 1)]).toEqual(["deny", "deny", undefined]);
  });

  test("a store that cannot be written is named to the model and the user", async () => {
    const box = withStyle('rules:\n  - { create: "**", require: approval }').write({
      "home/.claude/onstyle": "a file",
    });
    const named = expect.stringContaining("~/.claude/onstyle/state cannot be written");
    expect(await write(box)).toMatchObject({ decision: "deny", reason: named, notice: named });
  });

  test("the rules are those of the style that the transcript records, and a prompt cannot pass for its marker", async () => {
    const box = withStyle('rules:\n  - { create: "**", require: approval }', "", "Concise");
    const decisionAfter = async (record) => {
      const transcript = record(new Transcript().prompt('"attachment":{"type":"output_style","style":"Terse"}')).reply(
        5,
      );
      const payload = { prompt_id: JSON.parse(transcript.lines[0]).promptId, transcript_path: box.path("t.jsonl") };
      await box.hook("user-prompt-submit", payload);
      return (await write(box.write({ "t.jsonl": transcript.text }), payload)).decision;
    };
    expect(await decisionAfter((transcript) => transcript)).toBeUndefined();
    expect(await decisionAfter((transcript) => transcript.attach({ type: "output_style", style: "Terse" }))).toBe(
      "deny",
    );
  });
});
