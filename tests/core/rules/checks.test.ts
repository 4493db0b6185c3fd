import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { feedbackOf } from "../../../src/core/rules/feedback.ts";
import { score } from "../../../src/core/rules/verdict.ts";
import { parseRules } from "../../../src/core/style/rules-schema.ts";
import { checkerOf, promptLanguageOf, proseOf } from "../../../src/system/rules/checker.ts";
import { Box, rounds, SEED, styleFile } from "../../support/box.ts";

async function replyChecker(rules) {
  const check = await checkerOf(rules);
  return (text, language?) => score([check({ kind: "reply", text }, language)]);
}
const rulesOf = (reply) => parseRules([{ reply }]).reply;
const verdictOn = async (reply, text, promptLanguage?) => (await replyChecker(rulesOf(reply)))(text, promptLanguage);
const brokenBy = async (...args: Parameters<typeof verdictOn>) =>
  (await verdictOn(...args)).broken.map(({ rule }) => rule).join(" ");

const STRICT = {
  no: ["emoji", "headings", "bullets", "tables", "bold", "em-dash"],
  avoid: ["just", "I'd", "great question", "/\\bdelv(e|ing)\\b/", "好问题"],
};

test.each([
  ["Done 🎉", "emoji"],
  ["⚠️ Careful", "emoji"],
  ["# Plan", "headings"],
  ["Plan\r\n====\r\n", "headings"],
  ["\ufeff- a\n- b", "bullets"],
  ["1. a\n   * b", "bullets"],
  ["a | b\n--|--\n1 | __2__", "tables bold"],
  ["See **/etc/hosts**", "bold"],
  ["It works—mostly.", "em-dash"],
  ["I’d JUST go", "avoid avoid"],
  ["Great *question*!", "avoid"],
  ["Delving in", "avoid"],
  ["这是个好问题。", "avoid"],
  ['A 5" disk just holds a 3" one', "avoid"],
  ["See [just this](https://example.com)", "avoid"],
  ["> [!NOTE]\n> It just works.", "avoid"],
  ["It is quick/just (just so), or just.", "avoid"],
])("%j breaks %s", async (text, expected) => expect(await brokenBy(STRICT, text)).toBe(expected));

test.each([
  "Adjust it: 2 * 3 * 4, a -> b, pages 1–2, © ✓ #1",
  "1. one\n2. two",
  "````\n```\n# just — 🎉\n````",
  "1. Run:\n   ```\n   - **just**\n   ```",
  "Use `just — **x** 🎉` here",
  "> # Great question 🎉\n> - just",
  'You wrote "great question — **really** 🎉", « just » and “delve”.',
  "https://example.com/just/delve and <ftp://example.com/just>",
  "Great `x` question",
  "Export it from pkg/__init__.py, and move __tests__",
  "Match src/**/*.ts and lib/**/*.js",
  "Call max_just(), just(1), a.just, Foo::just or $just with --just, in risk/just.py, ./just, a/just/b, just/ or @just/x",
])("%j breaks nothing", async (text) => expect(await brokenBy(STRICT, text)).toBe(""));

test.each([
  ["One two.\n\n```\na\nb\n```\n\n> c d\n\n`e f`\nhttps://example.com", 1, 2],
  ["- it's well-known\n- `a`\n\n| a | b |\n|---|---|\n| 1 | 2 |", 5, 6],
  ["已经修复了这个错误，请重新运行 npm test。", 1, 9],
  ["エラーを修正しました。", 1, 5],
])("%j has %i lines and %i words", async (text, lines, words) => {
  expect(proseOf(text)).toMatchObject({ lines, words });
  expect(await brokenBy({ "max-lines": lines, "max-words": words }, text)).toBe("");
  expect(await brokenBy({ "max-lines": lines, "max-words": words }, `${text}\n\nMore`)).toBe("max-lines max-words");
});

test.each([
  ["Rename `sum` to `total`, as https://example.com says", ""],
  ["Rename `sum` to café", "avoid"],
])("a pattern never matches the mark that stands for code: %j", async (text, expected) => {
  for (const pattern of ["/[^\\x00-\\x7f]/", "/[^ -~]+ ?/"])
    expect(await brokenBy({ avoid: [pattern] }, text)).toBe(expected);
});

test("a name that is banned whole is still found", async () =>
  expect(await brokenBy({ avoid: ["console.log", "e.g.", "/\\.ts\\b/"] }, "Use console.log, e.g. in a.ts")).toBe(
    "avoid avoid avoid",
  ));

test.each([
  [{ no: ["emoji"] }, "[x] 🚀 Ship it", "[ ] 🚀 Ship it", true],
  [{ no: ["emoji"] }, "[x] 🚀 Ship it 🎉", "[ ] 🚀 Ship it", false],
  [{ avoid: ["robust"] }, "A robust new check", "A robust check", true],
  [{ "max-words": 2 }, "one two three four five", "one two three", true],
  [{ "max-words": 2 }, "one two three four five six", "one two three", false],
])("under %j, the edit to %j from %j is followed: %s", async (checks, text, before, followed) => {
  const check = await checkerOf(rulesOf(checks));
  expect(score([check({ kind: "reply", text, before })]).followed).toBe(followed);
});

test.each([
  [{ reply: { avoid: ["## Summary", "**Note**", "`x`", "https://a.example", "/```js/", "/^#+ /"] } }, 6],
  [{ reply: {} }, 1],
  [{ comment: { first: "code" } }, 1],
  [{ commit: { avoid: ["https://a.example", "#1", "/^# |wip/"] } }, 0],
])("what can never fire in %j is named, and the next rule holds", (rule, named) => {
  const { errors, reply } = parseRules([rule, { reply: { no: "emoji" } }]);
  expect([errors.length, reply.map(({ number }) => number)]).toEqual([named, [2]]);
});

test("first: code is broken where a code block comes after prose", async () => {
  const texts = ["Run this:\n```\nls\n```", "\n```\nls\n```\nLists.", "`ls` lists:\n```\na\n```", "No."];
  expect(await Promise.all(texts.map((text) => brokenBy({ first: "code" }, text)))).toEqual(["first", "", "", ""]);
});

describe("language", () => {
  const TEXTS = {
    en: "Fixed the race condition in the worker pool and added a retry with exponential backoff.",
    fr: "Le hook useEffect trigger un re-render du component parce que le state change dans le callback du event listener.",
    ru: "Исправил race condition в worker pool, добавил retry с exponential backoff и обновил pull request.",
    zh: "修复了 worker pool 的 race condition，并给 HTTP client 加了 retry 和 exponential backoff。",
    ja: "worker pool の race condition を修正し、HTTP client に retry を追加しました。",
  };
  test.each(Object.entries(TEXTS))("%s full of English terms is told from the others", async (code, text) => {
    const kept = [];
    for (const language of Object.keys(TEXTS)) if (!(await brokenBy({ language }, text))) kept.push(language);
    expect(kept).toEqual([code]);
  });

  test("technical Russian is not taken for a neighbour whose letters it lacks", async () => {
    const text = "Конфигурация сервера и структура каталога: параметр задает формат файла и режим запуска процесса.";
    expect(await promptLanguageOf(text, rulesOf({ language: "prompt" }))).toBe("ru");
  });

  test.each([
    ["en", "busybox awk lacks gensub, so preserve trailing colon manually via sed", ""],
    ["en", "Corrige le calcul du total dans le panier pour les commandes sans remise", "language"],
    ["zh", "我已经把按钮文字改成了ログイン，并且更新了对应的测试文件，现在所有测试都可以通过了。", ""],
    ["zh", "ログイン画面の文字を変更して、対応するテストも更新しました。", "language"],
    ["en", "fix(auth): 修复登录页面", "language"],
    ["en", "fix: исправлена ошибка при входе", "language"],
    ["uk", "fix: виправлено помилку входу", ""],
    ["ja", "fix: 認証機能追加", ""],
    ["en", "Add the 日本語 locale", ""],
  ])("under %s, %j breaks %j", async (language, text, expected) =>
    expect(await brokenBy({ language }, text)).toBe(expected),
  );

  test("a text is unchecked while the prompt's language is unknown", async () =>
    expect((await verdictOn({ language: "prompt" }, TEXTS.en)).followed).toBeNull());

  test("a short reply, code and quotations break nothing", async () => {
    for (const text of ["Done, all tests pass.", `Voici :\n\n\`\`\`\n${TEXTS.en}\n\`\`\`\n\n> ${TEXTS.en}`])
      expect(await brokenBy({ language: "fr" }, text)).toBe("");
  });

  test("prompt follows the user, where their words tell", async () => {
    const rule = { language: "prompt" };
    const asked = ["Peux-tu corriger le test qui échoue dans le parser depuis hier ?", "ok"];
    const [french, unknown] = await Promise.all(asked.map((prompt) => promptLanguageOf(prompt, rulesOf(rule))));
    expect([french, unknown]).toEqual(["fr", undefined]);
    expect([
      await brokenBy(rule, TEXTS.en, french),
      await brokenBy(rule, TEXTS.fr, french),
      await brokenBy(rule, TEXTS.en),
    ]).toEqual(["language", "", ""]);
  });
});

test("an invalid pattern or value is named, and the rest holds", () => {
  const { reply, errors } = parseRules([
    { reply: { avoid: ["/(a/", "/usr/bin"] } },
    { reply: { no: ["italics"] } },
    { reply: { language: "xx" } },
  ]);
  expect(reply.map(({ avoid }) => avoid)).toEqual([["/usr/bin"]]);
  expect(errors).toEqual([
    'the pattern "/(a/" in rule 1 is invalid: unterminated group',
    expect.stringMatching(/^rule 2 .* no takes a list of emoji/),
    expect.stringMatching(/^rule 3 .* language takes `prompt` or one of/),
  ]);
});

test("what runs away is stopped, and is never taken as followed", async () => {
  const text = `${"a".repeat(60)}!`;
  expect(await verdictOn({ avoid: ["/(a+)+$/"] }, text)).toMatchObject({
    followed: null,
    doubts: [{ why: expect.stringContaining("(a+)+$"), isFault: true }],
  });
  expect(await brokenBy({ avoid: ["/(a+)+$/", "/a!/"] }, text)).toBe("avoid");
  expect((await verdictOn(STRICT, `${">".repeat(100_000)} a`)).followed).toBeNull();
});

test("feedback is brief, and holds none of the reply's text", async () => {
  const rules = parseRules([
    { reply: { "max-words": 2, no: "emoji", avoid: "/sec\\w+/" }, message: "Be plain." },
  ]).reply;
  expect(feedbackOf((await replyChecker(rules))("The secret is out 🎉").broken)).toBe(
    `The last reply broke the output style's rules: it had 4 words (at most 2); it matched "/sec\\w+/"; it used emoji. Be plain.`,
  );
});

test("nothing inside a code block or a block quote breaks a rule", async () => {
  const check = await replyChecker(rulesOf({ ...STRICT, "max-lines": 1, "max-words": 1 }));
  const pieces = fc.constantFrom(
    "# ",
    "- ",
    "**",
    "|",
    "---",
    "—",
    "🎉",
    "just ",
    "```",
    "`",
    "\n",
    "\n",
    '"',
    "<b>",
    "    ",
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30 }), (parts) => {
      const text = parts.join("");
      expect(check(`~~~\n${text}\n~~~\n\n${text.replace(/^/gm, "> ")}`).followed).toBe(true);
    }),
    { seed: SEED, numRuns: rounds(500) },
  );
});

test("rules test --reply checks a file or stdin", async () => {
  const box = new Box({
    "home/.claude/settings.json": { outputStyle: "Concise" },
    "home/.claude/onstyle.yaml":
      "styles:\n  Concise:\n    rules:\n      - reply:\n          no: [emoji]\n          avoid: ['/(/']\n",
    "proj/reply.md": "Done 🎉",
  });
  const { broken, problems } = await box.json(["rules", "test", "--reply", "reply.md"]);
  expect([broken, problems]).toMatchObject([[{ rule: "emoji" }], [{ code: "onstyle-yaml-invalid" }]]);
  expect((await box.json(["rules", "test", "a.txt"])).problems).toEqual(problems);
  expect(JSON.stringify(await box.json(["doctor"]))).toContain("is invalid");
  expect(await box.onstyle(["rules", "test", "--reply", "-"], { input: "Done" })).toMatchObject({ status: 1 });
  box.write({ "home/.claude/onstyle.yaml": "styles: {}" });
  const { stdout, status } = await box.onstyle(["rules", "test", "--reply", "-", "--style", "terse-ssh"], {
    input: "Run:\n```\nls\n```",
  });
  expect(status).toBe(1);
  expect(stdout).toMatchInlineSnapshot(`
    "Followed        no
    Style           terse-ssh
    Rule 1          broken (first); replies: at most 15 lines; no emoji, tables; code first
    Claude is told  The last reply broke the output style's rules: it did not open with its code.
    "
  `);
  box.write({ "proj/draft.md": styleFile("rules:\n  - reply: { language: prompt }") });
  expect((await box.json(["rules", "test", "--reply", "reply.md", "--style", "draft.md"])).followed).toBeNull();
  expect((await box.json(["rules", "test", "--reply", "gone.md"])).error.message).toContain("cannot be read");
  expect((await box.onstyle(["rules", "test"])).status).toBe(2);
});
