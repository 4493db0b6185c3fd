import type { FileScope } from "../claude/settings.ts";
import { has } from "../claude/versions.ts";
import { findStyle, resolveHere } from "../manage/find.ts";
import { obstacleTo } from "../manage/obstacle.ts";
import { winningScope, writeChoice } from "../manage/use.ts";
import { paragraph } from "../render/document.ts";
import { unshadowed } from "../styles/catalogue.ts";
import { placeOf } from "../styles/problem.ts";
import type { Resolution } from "../styles/resolve.ts";
import { DEFAULT, displayName, type Style } from "../styles/style.ts";
import { Failure } from "../text/failure.ts";
import { printable, quoted } from "../text/printable.ts";
import { truncate } from "../text/width.ts";
import { canAsk, show } from "./output.ts";

async function pickStyle({ styles, style }: Resolution): Promise<string> {
  if (!canAsk()) throw new Failure("Give a style's name: onstyle use NAME. `onstyle list` shows them.", 2);
  const choices = [{ name: DEFAULT, description: "No output style" }, ...unshadowed(styles)].map(
    ({ name, description }) => ({
      value: name,
      label: printable(displayName(name)),
      hint: truncate(printable(description), 50),
    }),
  );
  const picked = await (await import("./prompts.ts")).pick("Output style", choices, style?.name ?? DEFAULT);
  if (picked === undefined) throw new Failure("Cancelled. Nothing was changed.");
  return picked;
}

function reachOf(style: Style | undefined, scope: FileScope): string {
  if (scope === "user" && style?.origin === "project")
    return " Its file is in this project, so other projects will load no style.";
  return scope === "project" && style?.origin === "user"
    ? " Its file is your own, so teammates will load no style."
    : "";
}

export async function use(typed: string | undefined, options: { scope?: FileScope }): Promise<void> {
  const before = await resolveHere();
  const style = findStyle(before.styles, typed ?? (await pickStyle(before)));
  const name = style?.name ?? DEFAULT;
  const scope = options.scope ?? winningScope(before);
  const file = writeChoice(before, name, scope);
  const after = await resolveHere();
  const obstacle =
    !style && after.style?.name === DEFAULT
      ? `${placeOf(after.style.file)} stands in for Default`
      : obstacleTo(name, after);
  const when = has(after.launch.version, "liveSwitch")
    ? "at its next prompt"
    : "after /clear, or at its next prompt with onstyle installed";
  const done = `${style ? `Set the style to ${quoted(name)}` : "Cleared the style"} in ${placeOf(file)}.${reachOf(style, scope)}`;
  show([
    paragraph(
      obstacle ? `${done} It does not apply here: ${obstacle}.` : `${done} A running session takes it ${when}.`,
      obstacle ? "yellow" : undefined,
    ),
  ]);
}
