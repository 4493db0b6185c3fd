import { listingOf } from "../features/manage/explain.ts";
import { listDocument } from "../render/styles.ts";
import type { Context } from "../system/context.ts";
import { resolveHere } from "../system/styles/find.ts";
import { starterNames } from "../system/styles/starters.ts";
import { type Formats, present } from "./output.ts";

export async function list(context: Context, formats: Formats): Promise<void> {
  const resolution = await resolveHere(context);
  const [styles, starters] = [listingOf(resolution), starterNames(context)];
  present(context, formats, { styles, starters }, () => listDocument(resolution, styles, starters));
}
