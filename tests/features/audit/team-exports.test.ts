import { expect, test } from "vitest";
import { Box } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

function machine(rules) {
  const box = new Box({ "proj/.claude/onstyle.yaml": `styles: { "*": { rules: [${rules}] } }` });
  return { box, session: new Transcript("00000000-0000-4000-8000-000000000001", box.proj) };
}

const exported = async (box) => (await box.onstyle(["export", "--name", "web"])).stdout;

test("an export names a subject's form, and leaves out its pattern", async () => {
  const { box, session } = machine('commit: { subject: [imperative, "/^SECRET-/"] }');
  session.prompt().call("Bash", { command: 'git commit -m "Add it"' }).reply(1);
  const { scores } = JSON.parse(await exported(box.write(filesOf(session))));
  expect(Object.values(scores.rules)).toEqual([
    { in: "commit", check: "subject", value: "imperative" },
    { in: "commit", check: "subject" },
  ]);
});

test("an export's scores hold no path from a model's, a style's or a session's name", async () => {
  const { box, session } = machine("reply: { no: emoji }");
  session.id = "SECRET";
  session.prompt().style("/SECRET/team.md").reply(1, { model: "/SECRET/local.gguf" });
  const text = await exported(box.write(filesOf(session)));
  expect(JSON.parse(text).scores.turns).toMatchObject([{ model: "local.gguf", style: "team.md" }]);
  expect(text).not.toContain("SECRET");
});

test("a day that two exports hold counts as the fuller one has it, in either order", async () => {
  const { box, session } = machine("reply: { no: emoji }");
  const noon = await exported(box.write(filesOf(session.prompt().reply(1))));
  const later = await exported(box.write(filesOf(session.prompt().reply(1, { text: "🎉" }))));
  const lead = new Box({ "proj/noon.json": noon, "proj/later.json": later });
  const files = ["noon.json", "later.json"];
  for (const given of [files, files.toReversed()])
    expect((await lead.json(["audit", "--with", ...given])).total).toMatchObject({ checked: 2, followed: 1 });
});
