import { createStyle, type NewStyle } from "../manage/create.ts";
import { resolveHere } from "../manage/find.ts";
import { paragraph } from "../render/document.ts";
import { placeOf } from "../styles/problem.ts";
import { shellWord } from "../text/printable.ts";
import { show } from "./output.ts";

export async function newStyle(typed: string, options: NewStyle): Promise<void> {
  const { name, file } = createStyle(await resolveHere(), typed, options);
  const [twin] = (await resolveHere()).styles.filter((style) => style.name === name && style.file !== file).slice(-1);
  const overlap = twin ? ` ${placeOf(twin.file)} has the same name; \`onstyle list\` shows which one wins.` : "";
  show([paragraph(`Wrote ${placeOf(file)}.${overlap} Edit it, then run: onstyle use ${shellWord(name)}`)]);
}
