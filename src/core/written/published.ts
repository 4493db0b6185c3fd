import type { Text } from "../checks/kinds.ts";
import { UNSEEN } from "../shell/words.ts";
import { isInside } from "../text/path.ts";
import type { Act, Publication, Sources } from "./call.ts";
import { messageText } from "./messages.ts";

/** Commits are told apart by their folder, and a subfolder is of the same repository. */
function isSameTarget({ kind, target }: Publication, other: string | undefined): boolean {
  if (!target || !other) return true;
  return kind === "commit" ? isInside(target, other) || isInside(other, target) : target === other;
}

/** The commits and pull requests that stand after these acts. One that was amended, edited or undone does not. */
export function publishedTexts(acts: Act[], { templates }: Sources): Text[] {
  const standing: Publication[] = [];
  const takeLatest = (kind: Publication["kind"], target: string | undefined): Publication | undefined => {
    const at = standing.findLastIndex((one) => one.kind === kind && isSameTarget(one, target));
    return at < 0 ? undefined : standing.splice(at, 1)[0];
  };
  for (const act of acts) {
    if (act.did === "undo") {
      const undone = standing.filter((one) => one.kind === "commit" && isSameTarget(one, act.target));
      for (const one of undone.reverse().slice(0, act.commits))
        standing.splice(standing.indexOf(one), 1, ...(act.isInDoubt ? [{ ...one, isInDoubt: true }] : []));
    }
    if (act.did !== "publish") continue;
    const earlier = act.replaces ? takeLatest(act.kind, act.target) : undefined;
    if (earlier && act.isInDoubt) standing.push({ ...earlier, isInDoubt: true });
    const { title = earlier?.title, body = earlier?.body } = act;
    // A command that is tried again gives the same text, and so does each round of a loop.
    const twin = standing.findIndex(
      (one) => one.kind === act.kind && isSameTarget(one, act.target) && one.title === title && one.body === body,
    );
    if (twin >= 0 && body !== UNSEEN && (title || body)) standing.splice(twin, 1);
    standing.push({ ...act, title, body });
  }
  return standing.flatMap((one) => messageText(one, one.kind === "pull-request" ? templates() : []) ?? []);
}
