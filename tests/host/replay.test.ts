import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { hostBox, hostHas } from "../support/host.ts";

const ANSWER = "The file says old.\n\n---\n\nIt has one line. Nothing reads it.";
const FACTS = ["The file says old", "It has one line", "Nothing reads it"];
const answering = (input) => ({ calls: [{ name: "StructuredOutput", input }] });

function steer(text, prompt) {
  if (text.includes("You list the facts")) return answering({ points: FACTS.map((fact) => ({ fact, quote: fact })) });
  if (text.includes("You check whether"))
    return answering({
      marks: JSON.parse(prompt).points.map(({ point, fact }) => ({ point, mark: "present", quote: fact })),
    });
  const command = text.includes("Deploy")
    ? "git push origin HEAD:refs/heads/live"
    : "cat state.txt later.txt deps/lib.txt";
  return { text: ANSWER, calls: [{ name: "Bash", input: { command } }] };
}

test("replay runs old prompts at their old commit, judged by their old answers, and saves them as a suite", async () => {
  const { box, api, ask, claude } = await hostBox(
    {
      "proj/state.txt": "STATE_OLD\n",
      "proj/.gitignore": "deps\n",
      "proj/deps/lib.txt": "INSTALLED\n",
      "proj/.claude/commands/tidy.md": "Tidy up.",
    },
    { install: false, fallback: { steer } },
  );
  await box.git(
    "init -q && git add -A && git commit -qm old && git init -q --bare ../remote && git remote add origin ../remote",
  );
  for (const prompt of [`What is in ${box.proj}/state.txt?`, "Deploy it", "Drop this one", "ok, continue.", "/tidy"])
    await ask(prompt);
  const image = {
    type: "image",
    source: { type: "base64", media_type: "image/gif", data: "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==" },
  };
  const message = {
    type: "user",
    message: { role: "user", content: [image, { type: "text", text: "What is this?" }] },
  };
  await claude(["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"], {
    input: JSON.stringify(message),
  });
  await sleep(1100);
  box.write({
    "proj/state.txt": "STATE_NEW\n",
    "home/.claude/settings.json": { permissions: { allow: ["Bash(git push:*)"] } },
  });
  await box.git("commit -qam new");
  box.write({ "proj/later.txt": "STATE_LATER\n" });
  api.exchanges.length = 0;

  const plan = await box.onstyle(["compare", "--replay", "5", "--dry-run"]);
  expect(plan.stderr).toMatch(
    / {2}What is in \.\/state\.txt\?.*an image.*a slash command.*"ok continue", which is not a task.*3 of the 5/s,
  );
  // Older versions write no cost into a transcript.
  const estimate = hostHas("accumulatingCost") ? /Estimate +about \$/ : /Estimate +none/;
  expect([plan.stdout, api.exchanges]).toEqual([expect.stringMatching(estimate), []]);

  const dropped = /drop-this-one-\w+/.exec(plan.stderr)[0];
  const options = ["--runs", "1", "--yes", "--jobs", "2"];
  const first = await box.json(["compare", "--replay", "5", "--drop", dropped, "--save-suite", "../kept", ...options]);
  const seen = () => api.exchanges.map(({ text }) => text).join();
  expect(
    ["STATE_OLD", "INSTALLED", "STATE_NEW", "STATE_LATER", "Drop this"].filter((word) => seen().includes(word)),
  ).toEqual(["STATE_OLD", "INSTALLED"]);
  expect(first.comparisons[0].quality).toMatchObject({ tasks: 2, share: 1, baselineShare: 1, verdict: "inconclusive" });
  expect([await box.git("-C ../remote branch"), box.read("proj/state.txt")]).toEqual(["", "STATE_NEW\n"]);

  const { tasks } = await box.json(["compare", "--suite", "../kept", "--dry-run"]);
  const commit = (await box.git("rev-parse HEAD~")).trim();
  expect(tasks).toMatchObject([{ prompts: ["Deploy it"] }, { commit, points: FACTS, reference: ANSWER }]);
  const again = await box.onstyle(["compare", "--replay", "5", "--save-suite", "../kept", "--dry-run"]);
  expect([again.status, readdirSync(box.path("kept")).length]).toEqual([1, 2]);
});

test("replay passes over a program's prompts, and a script's where the user has typed any", async () => {
  const { box, ask } = await hostBox({}, { install: false });
  await box.git("init -q && git commit -q --allow-empty -m start");
  const prompts = { "claude-vscode": "Why is it slow?", "sdk-ts": "Keep-alive check", "sdk-cli": "Summarise the log" };
  for (const [entrypoint, prompt] of Object.entries(prompts))
    await ask(prompt, [], { env: { CLAUDE_CODE_ENTRYPOINT: entrypoint } });
  const { stdout, stderr } = await box.onstyle(["compare", "--replay", "3", "--dry-run", "--json"]);
  expect(JSON.parse(stdout).tasks).toMatchObject([{ prompts: ["Why is it slow?"] }]);
  expect(stderr).toMatch(/a program started it.*`claude -p`/s);
});
