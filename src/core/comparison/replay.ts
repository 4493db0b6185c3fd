import { asRecord, asString, parseJson } from "../text/json.ts";
import { literally } from "../text/letters.ts";
import { isInside } from "../text/path.ts";
import type { Turn } from "../usage/turns.ts";
import type { Task } from "./experiment.ts";

/** A session whose opening prompt is not replayed. */
export interface PassedOver {
  session: string;
  reason: string;
}

const SLASH_COMMAND = /^\s*(<command-(name|message)>|\/[\w:-]+(\s|$))/;
const FILLER = "please|now|ok|okay|yes|yeah|no|sure|hi|hello|hey|thanks|thank you";
const CARRY_ON =
  "continue|resume|proceed|retry|next|again|go|go on|go ahead|keep going|carry on|try again|do it|fix it|(from )?where (you|we) left off";
const BARE = new RegExp(`^((${FILLER}|${CARRY_ON})( |$))*$`);

const openingWords = (text: string, word: RegExp): string[] => text.slice(0, 200).toLowerCase().match(word) ?? [];

/** Why a prompt cannot be put to a new session as it is. */
export function whyNotAlone({ prompt, promptHasImage, copied, afterCompaction }: Turn): string | undefined {
  if (copied) return "it is a fork of another session";
  if (promptHasImage) return "it contains an image";
  if (SLASH_COMMAND.test(prompt)) return "it is a slash command";
  if (/^\s*<(bash-|task-notification|local-command)/.test(prompt)) return "it opens with a shell command or a notice";
  const words = openingWords(prompt, /[\p{L}\p{N}]+/gu).join(" ");
  if (!words && afterCompaction) return "it goes on from an earlier session";
  return BARE.test(words) ? `it opens with "${words}", which is not a task` : undefined;
}

/** Who opened a session, from the start of its transcript. `claude -p` may be the user's own command, or a script's. */
export function openerOf(head: string): "user" | "print" | "program" {
  const lines = head.split("\n").filter((line) => line.includes('"entrypoint":'));
  const { entrypoint, origin } = asRecord(
    lines.map(parseJson).find((line) => asRecord(line).type === "user") ?? parseJson(lines[0]),
  );
  if (asRecord(origin).kind === "human") return "user";
  if (entrypoint === "sdk-cli") return "print";
  return /^(sdk-|mcp$)|github-action/.test(asString(entrypoint) ?? "") ? "program" : "user";
}

/** The user's tree, as a prompt may name it. */
export interface Tree {
  home: string;
  /** Each folder's path, with the way to it from where a session starts. */
  folders: [path: string, relative: string][];
  /** Whether a spelling in another case or Unicode form names a second folder, as it can on Linux. */
  isAnother(spelling: string, path: string): boolean;
}

/** Accents composed or not, and spaces as a shell or an address writes them. */
const spellingsOf = (path: string): string =>
  [...path.normalize("NFC")]
    .map((char) => (char === " " ? "(?:\\\\? |%20)" : `(?:${literally(char)}|${literally(char.normalize("NFD"))})`))
    .join("");

const NAME = "[\\p{L}\\p{N}\\p{M}_~@+-]";

/** A run works in a copy, where a path into the user's own tree would be refused. */
function inCopy(text: string, { home, folders, isAnother }: Tree): string {
  const longestFirst = folders.toSorted(([a], [b]) => b.length - a.length);
  const patterns = longestFirst.map(([path]) =>
    home !== "/" && isInside(home, path)
      ? `((?:${spellingsOf(home)}|~|\\$HOME)${spellingsOf(path.slice(home.length))})`
      : `(${spellingsOf(path)})`,
  );
  // Neither the end of a longer path, nor the start of a longer name. Chinese and Japanese set no space around a path.
  const edge = `(?![\\p{sc=Han}\\p{sc=Hira}\\p{sc=Kana}])${NAME}`;
  const before = `(?<![./]|\\w:|(?!@)${edge})`;
  const whole = new RegExp(`${before}(?:file://)?(?:${patterns.join("|")})(?!\\.?${edge})`, "giu");
  return text.replace(whole, (match, ...groups: (string | undefined)[]) => {
    const index = groups.findIndex(Boolean);
    const [path, relative] = longestFirst[index] as [string, string];
    return isAnother(groups[index] as string, path) ? match : relative;
  });
}

const TELLS_OF_SECRET = /pass|pwd|secret|token|key|credential|bearer|auth|log ?in|\bpin\b|contrase|senha|wachtwoord/i;
const PLAIN_WORD = /^[A-Za-z][a-z]{0,11}(?=[,.:;?!]?$)/;

/** A name is shown in pages and logs, and becomes a file's. So it takes only plain words, and none near a secret. */
function nameOf(prompt: string, session: string): string {
  const opening = prompt.slice(0, 300).normalize("NFD").replace(/\p{M}/gu, "");
  const words = TELLS_OF_SECRET.test(opening) ? [] : opening.trim().split(/\s+/).slice(0, 4);
  const plain = words.flatMap((word) => PLAIN_WORD.exec(word) ?? []);
  return [...(plain.length > 0 ? plain : ["prompt"]), session.slice(0, 8)].join("-").toLowerCase();
}

/** The answer that the user got is the task's reference, from which its key points are drawn. */
export const taskOf = ({ session, prompt, reply, finished }: Turn, tree: Tree, commit: string): Task => ({
  name: nameOf(prompt, session),
  prompts: [inCopy(prompt, tree)],
  expect: [],
  points: [],
  reference: finished && reply.trim() ? inCopy(reply, tree) : undefined,
  commit,
});
