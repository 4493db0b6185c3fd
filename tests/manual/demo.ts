import { cpSync, readdirSync, symlinkSync } from "node:fs";
import { rulesNoteOf } from "../../src/core/session/rules-note.ts";
import { seededRandom } from "../../src/core/stats/random.ts";
import { Box, DIST, styleFile } from "../support/box.ts";
import { hostBox } from "../support/host.ts";
import { filesOf, Transcript } from "../support/transcript.ts";

// A made-up home for the manual and the snapshots. Its replies and counts come from a seed, not from a model.

const SUBJECTS = ["the retry loop", "the cart total", "the paging query", "the invoice export", "the stock check"];
const FINDINGS = [
  "reads its limit before the settings have loaded",
  "rounds each line where it should round the sum",
  "starts counting at one instead of zero",
  "keeps a connection open after an error",
  "compares a number with a string",
  "skips the last item of a full page",
  "logs the failure and then carries on",
];
const SESSIONS = 24;
const RULES =
  "styles:\n  Concise:\n    rules:\n      - reply:\n          max-lines: 10\n          avoid: [Great question]\n";
const RULES_NOTE = rulesNoteOf([{ number: 1, maxLines: 10, avoid: ["Great question"] }]).text;

function writer(random) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const sometimes = (share, text) => (random() < share ? [text] : []);
  const fact = () => `Line ${Math.ceil(random() * 900)} of ${pick(SUBJECTS)} ${pick(FINDINGS)}.`;
  const facts = (most) => Array.from({ length: 1 + Math.floor(random() * most) }, fact);
  return {
    prompt: () => `Find out why ${pick(SUBJECTS)} fails, and fix it.`,
    default: () =>
      [
        ...sometimes(0.45, "Great question!"),
        ...sometimes(0.6, "## What I found"),
        facts(3).join(" "),
        facts(7)
          .map((text, index) => `- ${index === 0 ? `**${text}**` : text}`)
          .join("\n"),
        ...sometimes(0.3, "All tests pass ✅"),
        ...sometimes(0.55, "Let me know if you need anything else."),
      ].join("\n\n"),
    Concise: () =>
      [...sometimes(0.08, "Great question!"), facts(2).join(" "), ...sometimes(0.25, `- ${fact()}\n- ${fact()}`)].join(
        "\n\n",
      ),
  };
}

/** The rules of Concise come half-way through the week. */
const noteFromHalfWay = (style, index) => (style === "Concise" && index >= SESSIONS / 2 ? RULES_NOTE : undefined);

/** A week of sessions. `noteFor` gives what a session was told of the rules at its start. */
function history(home, { seed = 11, monday = 5, noteFor = noteFromHalfWay, onlyStyle } = {}) {
  const random = seededRandom(seed);
  const write = writer(random);
  const hex = (length) => Array.from({ length }, () => Math.floor(random() * 16).toString(16)).join("");
  const newId = () => [8, 4, 4, 4, 12].map(hex).join("-");
  return Array.from({ length: SESSIONS }, (_, index) => {
    const style = onlyStyle ?? (index % 2 ? "Concise" : "default");
    const project = `${home}/${index % 6 < 2 ? "billing" : "shop"}`;
    const clock = Date.UTC(2026, 9, monday + Math.floor(index / 4), 9 + 2 * (index % 4));
    const transcript = Object.assign(new Transcript(newId(), project), { newId, clock });
    const note = noteFor(style, index);
    if (note) {
      const attachment = { type: "hook_additional_context", content: [note], hookEvent: "SessionStart" };
      transcript.leaf = "start";
      transcript.raw({ parentUuid: null, attachment, type: "attachment", uuid: transcript.leaf });
    }
    let outputTokens = 0;
    for (let turn = 0, turns = 4 + Math.floor(random() * 8); turn < turns; turn++) {
      transcript.clock += 90_000;
      transcript.prompt(write.prompt());
      // The style's text changes half-way, as an edit or an update would change it.
      const prompt = index < SESSIONS / 2 ? "first text" : "second text";
      if (turn === 0 && style !== "default")
        transcript.attach({ type: "output_style_instructions", style: { name: style, prompt } });
      const text = style === "default" ? write.default() : write.Concise();
      const tokens = Math.round(text.length / 4 + 500 * Math.exp(2 * (random() - 0.5)));
      transcript.reply(tokens, { text });
      outputTokens += tokens;
    }
    const totalCostUSD = outputTokens * 0.00006;
    return transcript.raw({ type: "cost-state", totalCostUSD, modelUsage: { opus: { outputTokens } } });
  });
}

/** A saved comparison of the bundled tasks. */
function comparison() {
  const random = seededRandom(5);
  const write = writer(random);
  const points = ["Names the cause.", "Names the file.", "Gives the fix.", "Says how it was checked."];
  const names = readdirSync(`${DIST}/suite/tasks`).map((file) => file.replace(".md", ""));
  const tasks = names.map((name) => {
    // As in the bundled suite, advice has no check.
    const check = name.startsWith("advise") ? undefined : "true";
    return { name, prompts: [write.prompt()], check, expect: [], points };
  });
  const runs = names.flatMap((task) => {
    const size = 900 * Math.exp(2 * (random() - 0.5));
    return ["default", "Concise"].map((style) => {
      const outputTokens = Math.round(size * (style === "Concise" ? 0.72 : 1) * Math.exp(random() - 0.5));
      const reply = write[style]();
      return {
        ...{
          task,
          style,
          repeat: 1,
          outcome: task.startsWith("advise") ? "done" : "passed",
          model: "mock",
          deniedTools: [],
          replies: [reply],
        },
        outputTokens,
        costUsd: 0.03 + outputTokens * 0.00005,
        replyLines: reply.split("\n").length,
        seconds: 4 + outputTokens / 60,
        firstInputTokens: style === "Concise" ? 18_400 : 18_000,
        marks: points.map((_, index) => ({
          point: index + 1,
          mark: "present",
          quote: "",
        })),
      };
    });
  });
  return {
    ...{ format: 2, id: "20261012-090000-000", dir: null, repeats: 1, seed: 1, allow: [], errors: [], tasks, runs },
    ...{ judgeModel: "mock", judgeUsd: 0.1, budgetUsd: 10, timeoutSeconds: 600, claudeVersion: "2.1.358" },
    arms: ["default", "Concise"].map((name) => ({ label: name, name, reminder: false })),
    spentUsd: runs.reduce((sum, { costUsd }) => sum + costUsd, 0.1),
  };
}

/** The export of a teammate who has a copy of ~/shop's settings, and has worked there for a week. */
async function teammatesExport(lead, week) {
  const box = new Box({ "home/shop/README.md": "" });
  cpSync(lead.path("home/shop/.claude"), box.path("home/shop/.claude"), { recursive: true });
  box.write(filesOf(...history(box.home, { ...week, seed: 12 })));
  return (await box.onstyle(["export", "--name", "desktop", "--project", "shop"])).stdout;
}

/** Gives a function that runs a command line in ~/shop, and answers with all that it prints. */
export async function demo({ install = true, pane = false, rules = true } = {}) {
  const { box } = await hostBox({}, { install: false });
  const cwd = "home/shop";
  const sessions = history(box.home, rules ? {} : { noteFor: () => undefined });
  const last = sessions.at(-1);
  box.write({
    ...filesOf(...sessions),
    "home/.claude/settings.json": { outputStyle: "Concise" },
    ...(rules && { "home/.claude/onstyle.yaml": RULES }),
    "home/.claude/output-styles/ops.md": styleFile(
      "name: Terse ops\ndescription: Command first, for SSH\nkeep-coding-instructions: true",
      "Put the command first, in a code block. Then say what it does in two lines at most.",
    ),
    "home/.claude/onstyle/comparisons/20261012-090000-000.json": comparison(),
    "home/.claude/CLAUDE.md": "# How I work\n\n- Never use emoji.\n",
    "home/shop/AGENTS.md": "# Shop\n\n## Replies\n\n- No headings or bold text.\n- Keep sentences under 25 words.\n",
    // Every host is this machine.
    "bin/ssh": "#!/bin/sh\nexec /bin/sh -s",
    "home/shop/reply.md": "Great question! 🎉 Run this:\n\n```sh\ndf -h\n```\n",
    "home/shop/payload.json": {
      transcript_path: box.path(last.path),
      cwd: box.path(cwd),
      output_style: { name: "Concise" },
      cost: { total_cost_usd: JSON.parse(last.lines.at(-1)).totalCostUSD },
    },
  });
  await box.git("init -q", cwd);
  symlinkSync(`${DIST}/onstyle.cjs`, box.path("bin/onstyle"));
  Object.assign(box.env, { COLUMNS: "100", NO_COLOR: "1", PATH: `${box.env.PATH}:${box.home}/.local/bin` });
  if (install) await box.onstyle(["install", "--link"]);

  async function run(line, env = {}) {
    const { stdout } = await box.sh(`exec 2>&1; ${line}`, { cwd, env });
    return stdout
      .replaceAll(box.home, "/home/dev")
      .replaceAll(box.env.ONSTYLE_MANAGED_DIR, "/etc/claude-code")
      .replace(/backups\/\w+\/[\dT.-]+Z/g, "backups/…/TIME")
      .trimEnd();
  }
  const TMUX = `${box.root}/tmux-${process.getuid()}/default,1,0`;
  if (pane) await run("onstyle statusline < payload.json", { TMUX, TMUX_PANE: "%3", CLAUDE_PID: String(process.pid) });
  let week = 0;
  /** Adds sessions that were told today's rules. The same made-up writer writes them, and it obeys no rule. */
  async function workForAWeek({ withTeammate = false } = {}) {
    const note = await run("onstyle show | tail -1");
    week++;
    const plan = {
      seed: 12 + week,
      monday: 5 + 7 * week,
      noteFor: () => note,
      onlyStyle: withTeammate ? "Team" : undefined,
    };
    box.write(filesOf(...history(box.home, plan)));
    if (withTeammate) box.write({ "home/shop/desktop.json": await teammatesExport(box, plan) });
  }
  return { box, run, workForAWeek };
}
