import type { Problem } from "../core/style/problem.ts";
import { loadsNothing, type Resolution } from "../core/style/resolve.ts";
import { DEFAULT, displayName } from "../core/style/style.ts";
import { plural } from "../core/text/numbers.ts";
import { type Places, placeOf } from "../core/text/path.ts";
import { quoted, shellWord } from "../core/text/printable.ts";
import type { Created } from "../features/manage/create.ts";
import type { Explanation, Listed, ShownStyle } from "../features/manage/describe.ts";
import type { Choice } from "../features/manage/use.ts";
import { type Cell, type Document, fields, heading, paragraph, problemBlock, table, verbatim } from "./document.ts";

const WITHOUT_VALUE = { absent: "(no file)", void: "(file ignored)", read: "(not set)", unread: "(not read)" };

const SOURCES: Partial<Record<Explanation["source"], string>> = {
  pin: "pinned to this session, over the settings below",
  transcript: "as this session's transcript shows",
};

export function whyDocument({ places }: Resolution, why: Explanation, problems: Problem[]): Document {
  const place = (file: string | null): string => placeOf(places, file);
  const remarks = [why.forced ? "forced by a plugin" : why.origin, SOURCES[why.source]].filter(Boolean);
  const origin = remarks.length > 0 ? ` (${remarks.join(", ")})` : "";
  const facts: [Cell, string][] = [["Loads", displayName(why.style) + origin]];
  if (why.file) facts.push(["File", place(why.file)]);
  for (const { origin, file } of why.shadows)
    facts.push(["Shadows", file ? `${place(file)} (${origin})` : "the built-in"]);
  for (const { file, keys } of why.overlays) facts.push(["Adds", `${keys.join(", ")}, from ${place(file)}`]);
  if (why.restorable) facts.push(["Restores", `${why.restorable}, where onstyle's hooks are installed`]);
  const rows = why.layers.map(({ scope, file, state, value, wins }): Cell[] => [
    { text: `${wins ? "*" : " "} ${scope}`, tone: wins ? "cyan" : undefined },
    value === null
      ? { text: WITHOUT_VALUE[state], tone: state === "void" ? "red" : "dim" }
      : quoted(value) + (state === "unread" ? " (not read)" : ""),
    place(file),
  ]);
  const files = { title: "File (lowest priority first, * wins)", flexible: true, keepEnd: true };
  return [fields(facts), table([{ title: "  Layer" }, { title: "outputStyle" }, files], rows), problemBlock(problems)];
}

export function listDocument(resolution: Resolution, styles: Listed[], starters: string[]): Document {
  const rows = styles.map(({ name, description, origin, active, shadowed }): Cell[] => [
    { text: `${active ? "*" : " "} ${displayName(name)}`, tone: active ? "cyan" : shadowed ? "dim" : undefined },
    shadowed ? `${origin}, shadowed` : origin,
    description,
  ]);
  return [
    table([{ title: "  Style" }, { title: "Origin" }, { title: "Description", flexible: true }], rows),
    loadsNothing(resolution) &&
      paragraph(`The setting ${quoted(resolution.configured)} loads nothing. \`onstyle why\` has the fix.`, "red"),
    paragraph(`Starters to show, use or copy: ${starters.join(", ")}`, "dim"),
  ];
}

const sizeOf = (text: string | null): string => plural([...(text ?? "")].length, "character");

const section = (title: string, text: string | null): Document => (text ? [heading(title), verbatim(text)] : []);

export function showDocument(places: Places, shown: ShownStyle, personalOverlay: string): Document {
  const { name, origin, file, overlays, rulesNote, turnLine } = shown;
  const reminder = [shown.reminder, rulesNote].filter(Boolean).join("\n\n") || null;
  const isInsideHost = !file && name !== DEFAULT;
  const rows: ([Cell, string] | false)[] = [
    ["Name", displayName(name) + (shown.active ? " (active)" : "")],
    ["Description", shown.description],
    ["Origin", origin + (isInsideHost ? "; its text is inside Claude Code" : "")],
    file !== null && ["File", placeOf(places, file)],
    file !== null && ["Size", `${plural(shown.bytes ?? 0, "byte")}; the body has ${sizeOf(shown.body)}`],
    file !== null && ["Keeps coding", shown.keepCodingInstructions ? "yes" : "no"],
    shown.reminder !== null && ["Subagents", shown.subagents ? "get the reminder" : "get no style"],
    reminder !== null && ["Added input", `${sizeOf(reminder)} at each start`],
    turnLine !== null && [
      "",
      `or, with the mod, ${rulesNote ? `${sizeOf(rulesNote)} at each start and ` : ""}${sizeOf(turnLine)} with each request, ${file ? "in place of" : "after"} Claude Code's own line`,
    ],
    ...overlays.map(({ file, keys }): [Cell, string] => ["Adds", `${keys.join(", ")}, from ${placeOf(places, file)}`]),
    ...shown.rules.map((rule, index): [Cell, string] => [index === 0 ? "Rules" : "", rule]),
  ];
  const needsOverlay = ["built-in", "plugin", "managed"].includes(origin) && overlays.length === 0;
  return [
    fields(rows.filter((row) => row !== false)),
    ...section("Body", shown.body),
    ...section("Reminder", reminder),
    ...section("Line for each turn", turnLine),
    needsOverlay &&
      paragraph(`To give it rules or a reminder of your own, name it in ${placeOf(places, personalOverlay)}.`, "dim"),
    problemBlock(shown.problems),
  ];
}

export function createdDocument(places: Places, { name, file, twin, hint, problems }: Created): Document {
  const overlap = twin ? ` ${placeOf(places, twin)} has the same name; \`onstyle list\` shows which one wins.` : "";
  return [
    paragraph(`Wrote ${placeOf(places, file)}.${overlap} Edit it, then run: onstyle use ${shellWord(name)}`),
    hint !== null && paragraph(hint),
    problemBlock(problems),
  ];
}

export function choiceDocument(places: Places, choice: Choice): Document {
  const { style, scope, origin, loads, obstacle, hides, copiedTo, live } = choice;
  const place = placeOf(places, choice.file);
  if (style === null) return [paragraph(`${place} sets no style now, and ${quoted(displayName(loads))} loads here.`)];
  const when = live ? "at its next prompt" : "after /clear, or at its next prompt with onstyle installed";
  const sentences = [
    copiedTo && `Copied the file to ${placeOf(places, copiedTo)}.`,
    `Set the style to ${quoted(displayName(style))} in ${place}.`,
    scope === "user" && origin === "project" && "Its file is in this project, so other projects will load no style.",
    scope === "project" && origin === "user" && "Its file is your own, so teammates will load no style.",
    hides && `This overrides the team's ${quoted(hides)}. To go back to that, run \`onstyle use --unset\`.`,
    obstacle ? `It does not apply here: ${obstacle}.` : !copiedTo && `A running session switches ${when}.`,
  ];
  return [paragraph(sentences.filter(Boolean).join(" "), obstacle ? "yellow" : undefined)];
}
