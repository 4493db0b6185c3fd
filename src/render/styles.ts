import type { Problem } from "../core/style/problem.ts";
import { loadsNothing, type Resolution } from "../core/style/resolve.ts";
import { displayName } from "../core/style/style.ts";
import { placeOf } from "../core/text/path.ts";
import { quoted } from "../core/text/printable.ts";
import type { Explanation, Listed } from "../features/manage/explain.ts";
import { type Cell, type Document, fields, paragraph, table } from "./document.ts";
import { problemBlock } from "./problems.ts";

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
    paragraph(`Starters for \`onstyle new\`: ${starters.join(", ")}`, "dim"),
  ];
}
