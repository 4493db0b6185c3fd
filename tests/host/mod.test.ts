import { createServer } from "node:http";
import { text as bodyOf } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { cli, EXECUTABLE, lacks, styleFile } from "../support/box.ts";
import { hostBox, hostHas, occurrences } from "../support/host.ts";
import { scripted } from "../support/mock-api.ts";
import { tmuxServer, tmuxTest } from "../support/tmux.ts";

const USER = "home/.claude/settings.json";
const files = (outputStyle = "Concise", more = {}) => ({
  [USER]: { outputStyle },
  "home/.claude/output-styles/t.md": styleFile("name: Terse\nreminder: TERSE_LINE", "TERSE_BODY"),
  "home/.claude/output-styles/p.md": styleFile("name: Plain", "PLAIN_BODY"),
  ...more,
});
const HOST_LINE = "Concise output style is active";
const bash = (command = "true") => scripted({ calls: [{ name: "Bash", input: { command } }] });
const counts = (request, ...parts) => parts.map((part) => occurrences(request, part));
const BASH = ["--allowedTools", "Bash"];

/** With `style`, which types the command into the latest session, or with no arguments into a new one. */
async function modBox(...given) {
  const host = await hostBox(...given);
  const style = (word, args = []) => host.claude(["-p", ...args], { input: `/style ${word}` });
  return { ...host, style };
}

describe.runIf(hostHas("anyCase"))("with mods", () => {
  test("a pin replaces the style from the next prompt, with no request and no settings, and off ends it", async () => {
    const { box, api, converse } = await modBox(files());
    const settings = box.read(USER);
    const session = converse(BASH);
    const before = await session.say("one");
    const hostText = /# Output Style: Concise\n(.*)/.exec(before)[1];
    const requests = api.received();
    await session.say("/style terse");
    expect(api.received()).toBe(requests);
    await session.say(bash());
    expect(counts(await session.say("three"), "TERSE_BODY", "TERSE_LINE", HOST_LINE)).toEqual([1, 3, 1]);

    await session.say("/style off");
    const after = (await session.say("four")).split("TERSE_LINE").at(-1);
    expect(counts(after, hostText, HOST_LINE)).toEqual([1, 1]);
    await session.end();
    expect([box.read(USER), box.has("proj/.claude")]).toEqual([settings, false]);
    const { styles: rows } = await box.json(["report"]);
    expect(Object.fromEntries(rows.map(({ name, turns }) => [name, turns]))).toEqual({ Concise: 2, Terse: 2 });
  });

  test.each([
    ["default", "Learning", ["Learn by Doing", "Learning output style is active"]],
    ["default", "./my draft.md", ["DRAFT_BODY", 'output style "draft:my draft".']],
    ["Concise", "default", ["has selected no output style"]],
    ["Terse", "Terse", ["TERSE_BODY", "TERSE_LINE"]],
  ])("from %s, /style %s sends only the new style", async (start, word, sent) => {
    const { style, ask, api } = await modBox(files(start, { "proj/my draft.md": "DRAFT_BODY" }));
    expect(await style(word)).toMatchObject({ status: 0, stdout: expect.stringContaining("is pinned") });
    expect(api.received()).toBe(0);
    const request = await ask("one", ["--continue"]);
    for (const part of sent) expect(request).toContain(part);
    expect(counts(request, "Concise", "Reminder for the output style")).toEqual([0, 0]);
  });

  test("a pin holds through compaction, resume, fork and /clear", async () => {
    const { converse, ask, box, api } = await modBox(files());
    const once = (request) => expect(counts(request, "PLAIN_BODY", "Concise")).toEqual([1, 0]);
    const first = converse();
    for (const words of ["/style plain", "one", "two", "/compact"]) await first.say(words);
    once(await first.say("three"));
    await first.end();
    once(await ask("four", ["--continue"]));
    once(await ask("five", ["--continue", "--fork-session"]));
    await box.onstyle(["run", "--", "-pc", "six"]);
    once(api.last());
    const second = converse(["--continue"]);
    await second.say("/clear");
    once(await second.say("seven"));
    await second.end();
    expect(await ask("elsewhere")).toContain(HOST_LINE);
  });

  test("when a pinned style is deleted, the model and the statusline go back to the settings' style", async () => {
    const { converse, box } = await modBox(files("Terse"));
    const session = converse();
    for (const words of ["/style plain", "one"]) await session.say(words);
    await box.sh("rm ~/.claude/output-styles/p.md");
    expect((await session.say("two")).split("PLAIN_BODY").at(-1)).toContain("TERSE_BODY");
    const [transcript_path] = (await box.sh("ls ~/.claude/projects/*/*.jsonl")).stdout.split("\n");
    const env = { CLAUDE_PID: (await box.sh("basename ~/.claude/sessions/*.json .json")).stdout.trim() };
    const status = await box.json(["statusline"], { env, input: JSON.stringify({ transcript_path }) });
    expect(status).toMatchObject({ style: "Terse", pinned: false });
    await session.end();
  });

  test("a starter is pinned without a copy, in a session and by run", async () => {
    const { converse, box, api } = await modBox({});
    const session = converse();
    await session.say("/style terse-ssh");
    expect(await session.say("one")).toContain("at most 15 lines");
    await session.end();
    await box.onstyle(["run", "plain", "--", "-p", "two"]);
    expect(counts(api.last(), "Write for a busy colleague", "30 words in a sentence")).not.toContain(0);
    expect(box.has("home/.claude/output-styles")).toBe(false);
  });

  test("the pin of run goes with its own claude, and not to one that this starts in another style", async () => {
    const { box, api } = await modBox(files());
    const inner = `claude -p --settings '{"outputStyle":"Plain"}' INNER_PROMPT </dev/null`;
    await box.onstyle(["run", "Terse", "--", "-p", ...BASH], { input: bash(inner) });
    const requests = api.exchanges.map(({ text }) => text);
    const bodies = (request) => counts(request, "TERSE_BODY", "PLAIN_BODY").map(Boolean);
    expect(
      bodies(requests.find((request) => !request.includes("--settings") && request.includes("INNER_PROMPT"))),
    ).toEqual([false, true]);
  });

  test("a single prompt with nothing for the mod to do starts no Node for it", async () => {
    const { box, ask } = await modBox({ [USER]: { outputStyle: "Concise" } });
    const run = "home/.claude/onstyle/current/run";
    box.write({ [run]: box.read(run).replace("\n", '\n[ "$1" != mod ] || echo >>"$HOME/asked"\n') });
    // A start that makes folders, or follows a change closely, takes the long way.
    const isAsked = async () => {
      box.write({ "home/asked": "" });
      expect(await ask("one")).toContain(HOST_LINE);
      return box.read("home/asked") !== "";
    };
    await expect.poll(isAsked, { timeout: 20_000 }).toBe(false);
    box.write({ "home/.claude/onstyle.yaml": "styles: { Concise: { reminder: OWN_LINE } }" });
    for (const prompt of ["two", "three"]) expect(counts(await ask(prompt), "OWN_LINE", HOST_LINE)).toEqual([1, 1]);
  });

  test("a pin delivers a style that the settings name, and that neither Claude Code nor a hook can", async () => {
    const { box, converse } = await modBox(files("Late"));
    const session = converse();
    await session.say("one");
    box.write({ "home/.claude/output-styles/Late.md": `LATE_BODY ${"x".repeat(10_000)}` });
    await session.say("/style late");
    expect(occurrences(await session.say("two"), "LATE_BODY")).toBe(1);
    await session.end();
  });

  test("a pin silences the restoring of the settings' style, also on a resume and in a fork", async () => {
    const { style, ask } = await modBox(files("t"));
    await style("plain");
    for (const args of [["--continue"], ["--continue", "--fork-session"]]) {
      const sincePin = (await ask("one", args)).split("[onstyle] Pinned")[1];
      expect(counts(sincePin, "PLAIN_BODY", "TERSE", "[onstyle]")).toEqual([1, 0, 0]);
    }
  });

  test("the rules are those of the pinned style", async () => {
    const guard = styleFile('rules:\n  - create: "**"\n    require: approval');
    const { converse, box } = await modBox(files("Concise", { "home/.claude/output-styles/Guard.md": guard }));
    const session = converse(BASH);
    for (const words of [bash("touch a"), "/style guard", bash("touch b"), "/style off", bash("touch c")])
      await session.say(words);
    await session.end();
    expect(["a", "b", "c"].filter((name) => box.has(`proj/${name}`))).toEqual(["a", "c"]);
  });

  test("a style's reminder takes the place of Claude Code's line, and a tool call starts no process", async () => {
    const { box, ask } = await modBox(files("Terse"));
    const run = "home/.claude/onstyle/current/run";
    box.write({ [run]: box.read(run).replace("\n", '\n[ "$1" != mod ] || echo >>"$HOME/asked"\n') });
    const request = await ask(scripted({ calls: Array(5).fill({ name: "Bash", input: { command: "true" } }) }), BASH);
    expect(counts(request, "TERSE_BODY", "TERSE_LINE", "output style is active")).toEqual([1, 6, 0]);
    expect(box.read("home/asked").length).toBe(2);
  });

  test.each([
    ["is missing", "exit 0"],
    ["fails", "echo '{'; exit 1"],
    ["hangs", "exec sleep 60"],
  ])("where our program %s, Claude Code's own text goes through", async (_, script) => {
    const { box, ask, style } = await modBox(files());
    await style("terse");
    box.write({ "home/.claude/onstyle/current/run": `[ "$1" = mod ] || exit 0\n${script}` });
    expect(counts(await ask("one", ["--continue"]), "# Output Style: Concise", HOST_LINE, "TERSE")).toEqual([1, 1, 0]);
  });

  test.each([
    [
      "a forced style",
      "a plugin forces",
      "terse",
      {
        "home/.claude/skills/a/.claude-plugin/plugin.json": { name: "acme" },
        "home/.claude/skills/a/output-styles/s.md": styleFile("force-for-plugin: true"),
      },
    ],
    [
      "a managed style",
      "managed settings choose",
      "terse",
      { "managed/managed-settings.json": { outputStyle: "Concise" } },
    ],
    ["a file that is not there", "not a readable file", "./gone.md", {}],
    ["a slip", 'Did you mean "Terse"', "terze", {}],
    ["a store that cannot be written", "cannot be written", "terse", { "home/.claude/onstyle/state/pins": "" }],
  ])("/style reports no switch for %s", async (_, cause, word, more) => {
    const { style, ask } = await modBox(files("Concise", more));
    expect(await style(word)).toMatchObject({ status: 1, stdout: expect.stringContaining(cause) });
    expect(await ask("one", ["--continue"])).not.toContain("TERSE");
  });

  test("under managed settings /style refuses, until an administrator names the plugin", async ({ skip }) => {
    const { box, api } = await modBox(files());
    box.unpackPackage();
    await box.sh("mkdir ../etc");
    // Claude Code reads only /etc/claude-code, so each command gets a view of /etc that has ours in it.
    const managed = (command, input = "") => {
      const script = `mount -t overlay overlay -o lowerdir=${box.path("etc")}:/etc /etc && exec ${command}`;
      const env = { ONSTYLE_MANAGED_DIR: "" };
      return box.run(["unshare", "-m", "--propagation", "private", "sh", "-c", script], { input, env });
    };
    if (lacks("unshare") || (await managed("true")).status !== 0) skip("no mount namespace is permitted here");
    const typed = ["one", "/style terse", "two"].map((content) =>
      JSON.stringify({ type: "user", message: { role: "user", content } }),
    );
    const outcome = async (settings) => {
      box.write({ "etc/claude-code/managed-settings.json": settings });
      const { stdout } = await managed(
        "claude -p --input-format stream-json --output-format stream-json --verbose",
        typed.join("\n"),
      );
      const { mod } = JSON.parse((await managed(cli("doctor", "--json").join(" "))).stdout);
      return [/is pinned|onstyle run terse/.exec(stdout)?.[0], api.last().includes("TERSE_BODY"), mod];
    };
    expect(await outcome({ cleanupPeriodDays: 30 })).toEqual(["onstyle run terse", false, "managed"]);
    const source = { source: "directory", path: box.path("package") };
    const named = { extraKnownMarketplaces: { onstyle: { source } }, enabledPlugins: { "onstyle@onstyle": true } };
    expect(await outcome(named)).toEqual(["is pinned", true, "live"]);
  });

  test("each api_request event that the user exports carries the style", async () => {
    const styles = [];
    const collector = createServer(async (request, response) => {
      const { resourceLogs } = JSON.parse(await bodyOf(request));
      for (const { attributes } of resourceLogs.flatMap(({ scopeLogs }) => scopeLogs.flatMap((s) => s.logRecords))) {
        const value = (name) => attributes.find(({ key }) => key === name)?.value.stringValue;
        if (value("event.name") === "api_request") styles.push(value("plugin_attr.style"));
      }
      response.end("{}");
    });
    await new Promise((listening) => collector.listen(0, "127.0.0.1", listening));
    onTestFinished(() => void collector.close());
    const env = {
      CLAUDE_CODE_ENABLE_TELEMETRY: "1",
      OTEL_LOGS_EXPORTER: "otlp",
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
    };
    const { converse } = await modBox(files("", { [USER]: { outputStyle: "concise", env } }));
    const session = converse(BASH);
    for (const words of ["one", "/style terse", bash(), "/style default", "four"]) await session.say(words);
    await session.end();
    expect(styles).toEqual(["Concise", "Terse", "Terse", "default"]);
  });

  tmuxTest("of two panes only the one that asks switches, also where run started it", async () => {
    const { box, api } = await modBox(files());
    const { open, see, type } = tmuxServer(box);
    const [left, right] = [await open("claude"), await open(cli("run", "Plain").join(" "))];
    const say = async (pane, text) => {
      await type(pane, scripted({ text }));
      await see(pane, text);
      return api.last();
    };
    await see(left, "Concise |");
    await see(right, "Plain");
    await type(left, "/style terse");
    await see(left, "Terse (next prompt)");
    expect(counts(await say(left, "FIRST"), "TERSE_BODY", "Concise")).toEqual([1, 0]);
    await see(left, "Terse (pinned)");
    expect(await say(right, "SECOND")).not.toContain("TERSE");
    const bar = async (pane) =>
      (
        await box.onstyle(["tmux", "status", pane], {
          env: { TMUX: `${box.root}/tmux-${process.getuid()}/default,1,0` },
        })
      ).stdout;
    expect([await bar(left), await bar(right)]).toEqual([
      expect.stringContaining("Terse"),
      expect.stringContaining("Plain"),
    ]);

    await type(right, "/style off");
    await see(right, 'follows the settings again: "Concise"');
    expect((await say(right, "THIRD")).split("SECOND").at(-1)).toContain(HOST_LINE);
  });

  tmuxTest("the package as a folder marketplace is a whole install, and says nothing twice beside ours", async () => {
    const { box, claude, api } = await modBox(files(), { install: false });
    box.unpackPackage();
    await claude(["plugin", "marketplace", "add", box.path("package")]);
    await claude(["plugin", "install", "onstyle@onstyle"]);
    const { open, see, type } = tmuxServer(box);
    // The plugin alone needs Node.
    for (const isInstalled of EXECUTABLE ? [true] : [false, true]) {
      if (isInstalled) await box.onstyle(["install"]);
      const pane = await open("claude");
      await see(pane, "Concise | out 0");
      await type(pane, "one");
      await see(pane, "out 10");
      await type(pane, "/style terse");
      await see(pane, "is pinned");
      await type(pane, "two");
      expect(occurrences(await see(pane, "Terse (pinned) | out 20"), "| out")).toBe(1);
      expect(counts(api.last(), "Reminder for the output style", "TERSE_BODY", "TERSE_LINE")).toEqual([1, 1, 1]);
    }
  });
});

test("where the mod does not run, /style offers run and makes no request", async () => {
  const { box, style, api } = await modBox(files());
  const hooks = "home/.claude/onstyle/current/hooks/hooks.json";
  if (hostHas("anyCase")) box.write({ [hooks]: { ...JSON.parse(box.read(hooks)), modules: undefined } });
  const { stdout, stderr } = await style("terse");
  expect([stderr, api.received()]).toEqual(["", 0]);
  const offered = /onstyle (run terse .*)/.exec(stdout)[1];
  expect(await box.onstyle([...offered.split(" "), "-p", "one"])).toMatchObject({ status: 0 });
  expect(api.last()).toContain("TERSE_BODY");
});
