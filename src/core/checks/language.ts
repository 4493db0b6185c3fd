import { languageName } from "../text/language-names.ts";
import { quoted } from "../text/printable.ts";
import { type Check, type Test, unique } from "./check.ts";
import { KINDS } from "./kinds.ts";

/** In the place of a language's code: whichever the user wrote in. */
export const PROMPTS_LANGUAGE = "prompt";

function languageTest(asked: string): Test {
  const followsUser = asked === PROMPTS_LANGUAGE;
  return {
    allowed: 0,
    count({ text }, { promptLanguage, languagesOf }) {
      const wanted = followsUser ? promptLanguage : asked;
      if (!wanted) return { why: "The prompt's language is unknown. It takes ten words or more to tell." };
      const possible = languagesOf(text);
      return Number(possible.length > 0 && !possible.includes(wanted));
    },
    fact: () => `was not in the language ${followsUser ? "that the user wrote in" : quoted(asked)}`,
  };
}

export const language: Check<string> = {
  name: "language",
  takes: { form: "language" },
  kinds: KINDS,
  coversTurn: true,
  tests: (code) => [languageTest(code)],
  forUser: (code) => (code === PROMPTS_LANGUAGE ? "in the prompt's language" : `in the language ${code}`),
  forModel: (asked) =>
    unique(asked.map(({ value }) => value)).map(
      (code) => `write in ${code === PROMPTS_LANGUAGE ? "the language of the user's prompt" : languageName(code)}`,
    ),
};
