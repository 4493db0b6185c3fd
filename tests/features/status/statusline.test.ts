import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { widthOf } from "../../../src/core/text/width.ts";
import { Box, FIXTURES, launcher, styleFile } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const payloadOf = (box, transcript, name = "default", more = {}) =>
  JSON.stringify({
    transcript_path: box.path(transcript.path),
    cwd: box.proj,
    output_style: { name },
    cost: { total_cost_usd: 0.42 },
    ...more,
  });

async function line(box, transcript, name?, { env = {}, args = [], more = {} } = {}) {
  const { stdout } = await box.run(launcher("statusline", ...args), {
    input: payloadOf(box, transcript, name, more),
    env: { NO_COLOR: "1", ...env },
  });
  return stdout.trimEnd();
}
const boxOf = (...transcripts) => new Box(filesOf(...transcripts));

test.concurrent.each(readdirSync(`${FIXTURES}/recordings`))("the recording %s", async (name) => {
  const read = (file) => JSON.parse(readFileSync(`${FIXTURES}/recordings/${name}/${file}`, "utf8"));
  const box = new Box();
  cpSync(`${FIXTURES}/recordings/${name}/projects`, box.path("home/.claude/projects"), { recursive: true });
  const payload = read("statusline.json");
  const input = JSON.stringify({ ...payload, transcript_path: payload.transcript_path.replace("/home/dev", box.home) });
  const status = await box.json(["statusline"], { input });
  const truth = read("truth.json");
  expect(status.outputTokens + status.subagentOutputTokens).toBe(
    truth.transcript.bySessionFileWithCopiedHistory[payload.session_id],
  );
  expect(status.subagentOutputTokens).toBe(truth.transcript.byKind.subagent ?? 0);
  if (name !== "v237-style-switch")
    expect(status.style).toBe(truth.requests.findLast(({ kind }) => kind === "main").style);
});

describe("the line", () => {
  const switched = new Transcript().turns(undefined, 700, 680).turns("Concise", 400, 420);

  test("sets tokens a turn beside the previous style's", async () => {
    expect(await line(boxOf(switched), switched, "Concise")).toBe(
      "Concise | out 2.2k | 410/turn (Default 690) | $0.42",
    );
  });

  test("else beside this project's latest session under another style", async () => {
    const [old, latest, same, now] = [
      ["Learning", 900],
      ["Explanatory", 800],
      ["Concise", 5],
      ["Concise", 300],
    ].map(([style, tokens], id) => new Transcript(`s${id}`).turns(style, tokens));
    const elsewhere = new Transcript("other", "/home/dev-proj").turns("Proactive", 1);
    const box = boxOf(old, latest, same, now, elsewhere);
    for (const [age, { path }] of [old, latest, same, elsewhere].entries())
      utimesSync(box.path(path), 1000 + age, 1000 + age);
    await expect.poll(() => line(box, now, "Concise"), { timeout: 10_000 }).toContain("300/turn (Explanatory 800)");
  });

  test("looks at a session for that only once, whichever session asks", async () => {
    const [old, first, later, second] = [
      ["Concise", 1],
      ["Concise", 2],
      ["Learning", 900],
      ["Concise", 3],
    ].map(([style, tokens], id) => new Transcript(`s${id}`).turns(style, tokens));
    const box = boxOf(old, first);
    const store = box.path("home/.claude/onstyle/history/-home-dev-proj");
    for (const _ of ["a search that runs out of time", "goes on"]) await line(box, first, "Concise");
    rmSync(store, { recursive: true });
    box.write(filesOf(second));
    for (const _ of ["a search that runs out of time", "goes on"]) await line(box, second, "Concise");
    expect(readdirSync(store)).not.toContain("s0.ledger");
    box.write(filesOf(later));
    await expect.poll(() => line(box, second, "Concise"), { timeout: 10_000 }).toContain("3/turn (Learning 900)");
  });

  test("tells a waiting switch from a name that loads nothing, and from a name in another case", async () => {
    const box = boxOf(switched);
    expect(await line(box, switched, "Learning")).toMatch(/^Concise -> Learning \(next prompt\) \|/);
    expect(await line(box, switched, "Nope")).toMatch(/^Concise ! "Nope" not found \|/);
    expect(await line(box, switched, "concise")).toMatch(/^Concise \|/);
  });

  test("does not believe an old host's marker for a style that does not exist", async () => {
    const old = Object.assign(new Transcript(), { version: "2.1.237" })
      .prompt()
      .attach({ type: "output_style", style: "Nope" })
      .reply(5);
    expect(await line(boxOf(old), old, "Nope", { more: { version: "2.1.237" } })).toMatch(
      /^Default ! "Nope" not found/,
    );
  });

  test("shows 0 before the first reply, and ? for a transcript that should be there", async () => {
    const context = (total_output_tokens) => ({ more: { context_window: { total_output_tokens } } });
    expect(await line(new Box(), new Transcript(), "Concise", context(0))).toBe("Concise | out 0 | $0.42");
    expect(await line(new Box(), new Transcript(), "Concise", context(200))).toBe("Concise | out ? | $0.42");
  });

  test("marks a restored style, and counts its tokens under it", async () => {
    const box = new Box({
      "home/.claude/settings.json": { outputStyle: "terse" },
      "proj/.claude/output-styles/t.md": styleFile("name: Terse"),
    });
    const { context } = await box.hook("session-start", { source: "startup" });
    const transcript = new Transcript()
      .attach({ type: "hook_additional_context", content: [context] })
      .turns(undefined, 100);
    expect(await line(box.write(filesOf(transcript)), transcript, "terse")).toBe(
      "Terse (restored) | out 100 | 100/turn | $0.42",
    );
    expect((await box.json(["report"])).styles).toMatchObject([{ name: "Terse", outputTokens: 100 }]);
  });

  test("shows a style that was edited during the session as no fault", async () => {
    const file = "proj/.claude/output-styles/t.md";
    const box = new Box({ "home/.claude/settings.json": { outputStyle: "Terse" }, [file]: styleFile("name: Terse") });
    await box.hook("session-start", { source: "startup" });
    const { context } = await box.write({ [file]: styleFile("name: Terse", "Be briefer.") }).hook("user-prompt-submit");
    const transcript = new Transcript().prompt().style("Terse");
    transcript.attach({ type: "hook_additional_context", content: [context] }).reply(5);
    expect(await line(box.write(filesOf(transcript)), transcript, "Terse", { env: { NO_COLOR: "" } })).toContain(
      "\x1b[36mTerse (edited)\x1b[0m",
    );
  });

  test.concurrent.each([
    [{ five_hour: { used_percentage: 41.6 }, seven_day: { used_percentage: 7 } }, "99", "limit 5h 42% 7d 7%"],
    [{ five_hour: { used_percentage: 3 }, seven_day: { used_percentage: 90 } }, "14", "7d 90%"],
    [{ seven_day: { used_percentage: 0 } }, "99", "limit 7d 0%"],
    [{ five_hour: { used_percentage: "x" } }, "99", ""],
    [{ five_hour: { used_percentage: 1_800_000_000 }, seven_day: { used_percentage: 102 } }, "99", "limit 7d 102%"],
  ])("shows a subscriber's limits %j in %s columns", async (rate_limits, COLUMNS, shown) => {
    const options = { args: ["--segments", "limit"], env: { COLUMNS }, more: { rate_limits } };
    expect(await line(boxOf(switched), switched, "Concise", options)).toBe(shown);
  });

  test("shows how many turns kept the style's reply rules", async () => {
    const transcript = new Transcript().turns("Terse", 100);
    const box = boxOf(transcript).write({
      "home/.claude/settings.json": { outputStyle: "Terse" },
      "proj/.claude/output-styles/t.md": styleFile("name: Terse\nrules:\n  - reply: { max-lines: 1 }"),
    });
    for (const last_assistant_message of ["one", "one\ntwo", "one"]) {
      await box.hook("user-prompt-submit", { prompt: "go" });
      await box.hook("stop", { last_assistant_message });
    }
    expect(await line(box, transcript, "Terse")).toBe("Terse | out 100 | 100/turn | followed 2/3 | $0.42");
  });

  test("names no style whose text another mod rewrote", async () => {
    const attachment = { type: "output_style_instructions", style: { name: "Concise" } };
    const transcript = new Transcript()
      .prompt()
      .add({ attachment, type: "attachment" }, { textRewritten: {} })
      .reply(5);
    expect(await line(boxOf(transcript), transcript, "Concise")).toBe("? | out 5 | $0.42");
  });

  test("has optional segments, and colour unless NO_COLOR is set", async () => {
    const more = { model: { display_name: "Opus" }, context_window: { used_percentage: 12 } };
    expect(await line(boxOf(switched), switched, "Concise", { args: ["--segments", "model,context,last"], more })).toBe(
      "Opus | ctx 12% | last 420",
    );
    expect(await line(boxOf(switched), switched, "Concise", { env: { NO_COLOR: "" } })).toContain(
      "\x1b[36mConcise\x1b[0m",
    );
  });

  test.concurrent.each([30, 40, 60, 80])(
    "fits %i columns with wide and hostile names, and keeps the style and the tokens",
    async (columns) => {
      const transcript = new Transcript()
        .turns(undefined, 5000)
        .turns("简洁\x1b]0;x\x07\x9b风格 with a very long name", 7300);
      const text = await line(boxOf(transcript), transcript, "Nope\r\n", { env: { COLUMNS: String(columns) } });
      expect(widthOf(text)).toBeLessThanOrEqual(columns - 4);
      expect(text).toMatch(/^简.* ! .*Nop.*out 12\.3k/);
      expect(text).not.toMatch(/\p{Cc}/u);
    },
  );
});

describe("a hard transcript", () => {
  const tokens = async (box, transcript) =>
    (await box.json(["statusline"], { input: payloadOf(box, transcript) })).outputTokens;

  test("half written, then finished, then replaced", async () => {
    const transcript = new Transcript().turns(undefined, 100, 200);
    const box = new Box({ [transcript.path]: transcript.text.slice(0, -50) });
    expect(await tokens(box, transcript)).toBe(100);
    appendFileSync(box.path(transcript.path), transcript.text.slice(-50));
    expect(await tokens(box, transcript)).toBe(300);
    expect(await tokens(box.write(filesOf(new Transcript().turns(undefined, 1, 2, 3))), transcript)).toBe(6);
  });

  test("with a 50 MB line", async () => {
    const transcript = new Transcript()
      .turns(undefined, 100)
      .toolResult("x".repeat(25e6))
      .reply(7, { text: "y".repeat(50e6) })
      .reply(1);
    const box = boxOf(transcript);
    await expect.poll(() => tokens(box, transcript), { timeout: 30_000 }).toBe(108);
  });

  test("read by 20 runs at once, half of them told to stop", async () => {
    const transcript = new Transcript().turns("Concise", ...Array(3000).fill(3));
    const box = boxOf(transcript);
    const runs = Array.from({ length: 20 }, () =>
      box.start(launcher("statusline"), { input: payloadOf(box, transcript, "Concise") }),
    );
    for (const [index, { child }] of runs.slice(10).entries()) setTimeout(() => child.kill(), 60 * index);
    const results = await Promise.all(runs.map(({ done }) => done));
    expect(results.slice(0, 10).map(({ status, stdout }) => [status, stdout.includes("Concise")])).toEqual(
      Array(10).fill([0, true]),
    );
    expect(await tokens(box, transcript)).toBe(9000);
    expect(await box.json(["report"])).toMatchObject({ total: { outputTokens: 9000 }, partial: false });
  });

  test("in the old formats: agents beside the main file, and replies inside progress lines", async () => {
    const old = { version: "2.0.50" };
    const agent = Object.assign(new Transcript(), old, { sidechain: true }).reply(30, { id: "both" });
    const embedded = (id, output_tokens) => ({
      type: "progress",
      data: { message: { type: "assistant", message: { id, usage: { output_tokens } } } },
    });
    const main = Object.assign(new Transcript(), old)
      .prompt()
      .add(embedded("both", 1))
      .add(embedded("only-here", 4))
      .reply(100);
    const box = new Box({ ...filesOf(main), [main.path.replace("s1.jsonl", "agent-a.jsonl")]: agent.text });
    expect(await box.json(["statusline"], { input: payloadOf(box, main, "default", old) })).toMatchObject({
      outputTokens: 100,
      subagentOutputTokens: 34,
    });
    expect(await box.json(["report"])).toMatchObject({
      styles: [{ name: "unknown", outputTokens: 100 }],
      subagents: { outputTokens: 34, lowerBound: true },
    });
  });
});
