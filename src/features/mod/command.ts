import type { ModAnswer, Question } from "../../core/host/mod-protocol.ts";
import { sessionStyle, whyNoPin } from "../../core/session/session-style.ts";
import { unshadowed } from "../../core/style/names.ts";
import { loadsNothing, type Resolution, styleInForce } from "../../core/style/resolve.ts";
import { DEFAULT, displayName, folded } from "../../core/style/style.ts";
import { Failure, messageOf } from "../../core/text/failure.ts";
import { asString, type JsonRecord } from "../../core/text/json.ts";
import { placeOf, shortPath, withHome } from "../../core/text/path.ts";
import { printable, quoted, shellWord } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";
import { stateDir } from "../../system/disk/state.ts";
import type { SessionEvidence } from "../../system/session/evidence.ts";
import { pinOf, readPin, savePin } from "../../system/session/pins.ts";
import { pinFor } from "../../system/styles/find.ts";
import { isManaged } from "../../system/styles/policy.ts";
import { starterNames } from "../../system/styles/starters.ts";
import { ordersFor } from "./orders.ts";
import { answerOnRules, RULES_USAGE, ruleRequestIn } from "./rules.ts";

const USAGE = "/style NAME or FILE pins one to this session; /style off follows the settings.";

const shown = (name = DEFAULT): string => quoted(displayName(name));

/** A name may be typed in quotes, as in a shell. */
const wordIn = (args = ""): string => args.trim().replace(/^(["'])(.+)\1$/, "$2");

function cannotSwitch(cause: string, word: string, session: string): string {
  const style = word && word !== "off" ? printable(shellWord(word)) : "NAME";
  return `/style cannot switch this session: ${cause}. To give it a style of its own, quit and run: onstyle run ${style} -- --resume ${printable(session)}`;
}

/** Why /style does nothing, where no mod has answered it and a hook gets it instead. */
export function refusalOf({ command_args, session_id }: JsonRecord): string {
  const cause = "this Claude Code does not run onstyle's mod";
  const typed = wordIn(asString(command_args));
  const request = ruleRequestIn(typed);
  const words = request?.action === "help" ? "--help" : printable(`${request?.action} ${request?.rest}`.trim());
  const reason = request
    ? `/style cannot do that here: ${cause}. Type: ! onstyle rules ${words}`
    : cannotSwitch(cause, typed, asString(session_id) ?? "");
  return `onstyle: ${reason}`;
}

function whyNotLive(context: Context, { layers }: Resolution): string {
  return isManaged(context, layers)
    ? "managed settings keep the mod away from prompts (`onstyle doctor` says what an administrator must set)"
    : "the mod has seen no start or prompt in it yet";
}

function overview(context: Context, evidence: SessionEvidence): string[] {
  const { source, style, next, pinProblem } = sessionStyle(evidence);
  const settings = evidence.settingsUnderRun ?? evidence.settings;
  const file = settings.winner ? placeOf(context, settings.winner.file) : undefined;
  const setting = file ? `${file} sets ${shown(settings.configured)}` : "no settings file chooses a style";
  const bySettings = loadsNothing(settings) && !styleInForce(settings) ? `${setting}, which loads nothing` : setting;
  const why = source === "pin" ? `it is pinned to this session; ${bySettings}` : (whyNoPin(evidence) ?? bySettings);
  const names = new Set([DEFAULT, ...unshadowed(settings.styles).map(({ name }) => name)]);
  return [
    `The style is ${shown(style?.name ?? next.name)}: ${why}.`,
    ...(pinProblem ? [`The pin to ${quoted(evidence.pin?.word ?? "")} does not apply: ${pinProblem}`] : []),
    `Styles: ${printable([...names].map(displayName).join(", "))}`,
    `Starters: ${starterNames(context)
      .filter((name) => !names.has(name))
      .join(", ")}`,
  ];
}

/** The style that the statusline has on show, which Claude Code does not draw again after a command. */
async function styleOnShow(context: Context, { transcript }: Question, evidence: SessionEvidence): Promise<string> {
  if (!evidence.latestTurn?.hasReply) return evidence.memory?.startedWith ?? sessionStyle(evidence).next.name;
  const { record } = (await import("../../system/history/open-session.ts")).currentUsage(context, transcript);
  return sessionStyle({ ...evidence, transcript: record }).sent.name;
}

/** An empty word ends the pin. */
async function switchTo(
  context: Context,
  word: string,
  question: Question,
  before: SessionEvidence,
): Promise<ModAnswer> {
  const evidence = {
    ...before,
    pin: word ? await pinOf(context, before.settings.styles, word, before.settings.overlays) : undefined,
  };
  const decided = sessionStyle(evidence);
  if (decided.pinProblem) throw new Failure(decided.pinProblem);
  const orders = await ordersFor(context, question, evidence, decided);
  savePin(context, question.session, word);
  if (readPin(context, question.session) !== word)
    throw new Failure(`${shortPath(context, stateDir(context))} cannot be written.`);
  const text = word
    ? `${shown(orders.style)} is pinned to this session, from your next prompt.`
    : `This session follows the settings again: ${shown(orders.style)}.`;
  const isSwitch = orders.style !== (await styleOnShow(context, question, before));
  return { orders, text, upcoming: isSwitch ? printable(displayName(orders.style)) : undefined };
}

const failure = (error: unknown): ModAnswer => ({
  text: `Nothing changed. ${printable(messageOf(error))}`,
  failed: true,
});

export async function styleCommand(
  context: Context,
  question: Question,
  evidence: SessionEvidence,
): Promise<ModAnswer> {
  const { settings, hasMod } = evidence;
  const typed = wordIn(question.detail);
  const request = ruleRequestIn(typed, settings.styles);
  if (request)
    return answerOnRules({ context, settings, inForce: sessionStyle(evidence).style }, request, question.session).then(
      (text) => ({ text }),
      failure,
    );
  const imposed = whyNoPin(evidence);
  let refusal = hasMod ? undefined : cannotSwitch(whyNotLive(context, settings), typed, question.session);
  if (imposed && (refusal || typed !== "off")) refusal = `No style can be pinned here, because ${imposed}.`;
  if (!typed) return { text: [...overview(context, evidence), refusal ?? USAGE, RULES_USAGE].join("\n") };
  if (refusal) return { text: refusal, failed: true };
  try {
    const word = typed === "off" ? "" : pinFor(context, settings.styles, withHome(context, typed));
    return await switchTo(context, word, question, evidence);
  } catch (error) {
    return failure(error);
  }
}

/** A switch that the user types in a pinned session is meant for that session too. One that was refused changes nothing. */
export async function followHostSwitch(
  context: Context,
  question: Question,
  evidence: SessionEvidence,
): Promise<ModAnswer | undefined> {
  const wasMade = folded(wordIn(question.detail)) === folded(evidence.configured);
  return wasMade && evidence.pin ? switchTo(context, "", question, evidence).catch(failure) : undefined;
}
