import * as clack from "@clack/prompts";
import { Failure } from "../core/text/failure.ts";

// They draw on stderr, which leaves stdout for results.

const LOOK = { output: process.stderr, maxItems: 12 };

async function answerTo<Answer>(question: Promise<Answer | symbol>): Promise<Answer> {
  const answer = await question;
  if (typeof answer === "symbol") throw new Failure("Cancelled. Nothing was changed.");
  return answer;
}

export const confirm = (message: string): Promise<boolean> =>
  answerTo<boolean>(clack.confirm({ ...LOOK, message, initialValue: false }));

export const pick = (message: string, options: clack.Option<string>[], initialValue: string): Promise<string> =>
  answerTo<string>(clack.select({ ...LOOK, message, options, initialValue, showInstructions: false }));

/** All are ticked at first. */
export const keepSome = (message: string, names: string[]): Promise<string[]> =>
  answerTo<string[]>(
    clack.multiselect({ ...LOOK, message, options: names.map((value) => ({ value })), initialValues: names }),
  );

const SECOND_SCREEN = { enter: "\x1b[?1049h\x1b[H", leave: "\x1b[?1049l" };

/** None is ticked at first, and none need be. It has a screen of its own, as clack ends by running the ticked rows together. */
export function tickSome<Value>(message: string, groups: Record<string, clack.Option<Value>[]>): Promise<Value[]> {
  const { output } = LOOK;
  output.write(SECOND_SCREEN.enter);
  const question = clack.groupMultiselect({
    output,
    message,
    options: groups,
    required: false,
    showInstructions: false,
  });
  return answerTo<Value[]>(question).finally(() => output.write(SECOND_SCREEN.leave));
}
