import { anywhere, type Habit, isConversation } from "./habit.ts";
import { isPublished, type TextKind } from "./kinds.ts";

// The habits of wording, which show in any kind of text.

const notADocument = (kind: TextKind): boolean => kind !== "markdown";
const notAChangeLog = (kind: TextKind): boolean => !isPublished(kind);

export const contrast: Habit = {
  fact: "set what is so against what is not",
  instead: "State what is so, without setting it against what is not.",
  knowsOnlyEnglish: true,
  wordings: () => [
    {
      pattern:
        /(?<=[\w\ufffc)])(?:,| ?\u2014) ?not (?!(?:sure|yet|even|necessarily|always|all|both|only|including|that|to mention|really|quite|currently|\w+ed|\w+ing)\b)(?=[\w\ufffc])/gi,
    },
    anywhere(String.raw`not (?!only\b)(?:just |merely |simply |because |an? |the |about )[^.,;:\n]{1,40},? but(?! also)(?= (?:an?|the|because|about|rather)\b)
      (?:is|are|was)(?:n't| not) [^.,;:\n]{1,50}(?:[,;.]| ?\u2014) ?(?:it's|it is|they're)(?= (?:an?|the|about|just)\b)`),
    anywhere(String.raw`rather than(?= (?:an?|the|just|merely|silently|\w+ing)\b)`, notADocument),
    anywhere("rather than", isConversation),
  ],
  examples: [
    "It is a race, not a leak.",
    "It is not a leak but a race.",
    "It waits rather than failing.",
    "This isn't a bug. It's a limit.",
  ],
  counterExamples: ["It does not leak.", "It failed, not sure why.", "Give one, not both.", "It is slow but it works."],
};

export const intensifiers: Habit = {
  fact: "used an intensifier",
  instead: "Use the plain word, with nothing added to make it sound stronger or more sincere.",
  knowsOnlyEnglish: true,
  wordings: () => [
    anywhere(String.raw`genuine(?:ly)?|truly|honestly|load-bearing|seamless(?:ly)?|effortless(?:ly)?|flawless(?:ly)?
      incredibly|remarkably|crucially|blazing(?:ly)?|rock-solid|bulletproof|battle-tested|game-chang(?:er|ing)|production-ready
      smoking gun|cutting-edge|best-in-class|world-class
      (?<=(?:\bis|'s|\bare|\bwas) )(?:exactly|precisely)(?= (?:what|why|how|where|the(?! same)|this|that|right)\b)`),
    anywhere(
      // Of a number or a match, "exactly" says something.
      String.raw`(?:exactly|precisely)(?<!(?:match|reproduc|mirror)[^.\n]{0,80})(?! (?:\d|one|once|two|twice|three|four|five|zero|as|match|\ufffc))
      absolutely|perfectly`,
      isConversation,
    ),
  ],
  examples: [
    "That is genuinely hard.",
    "This is exactly what broke.",
    "The check is load-bearing.",
    "It upgrades seamlessly.",
  ],
  counterExamples: ["It needs exactly one argument.", "The load is high."],
};

export const arrows: Habit = {
  fact: "put an arrow between words",
  instead: "Write the verb that an arrow would stand for.",
  knowsOnlyEnglish: false,
  wordings: () => [
    { pattern: /(?<=\S ?)[\u2192\u21d2\u27f6\u2194\u2794\u279c](?= ?\S)/g },
    { pattern: /(?<=[^\s=<>-] )--?>(?= [^\s>])/g },
  ],
  examples: ["The cache is cold → the call is slow.", "It maps name -> id."],
  counterExamples: ["Call `a -> b`.", "It reads node->next.", "It is > 5."],
};

export const dashes: Habit = {
  fact: "joined clauses with a dash",
  instead: "Write two sentences where you would join them with a dash.",
  knowsOnlyEnglish: false,
  wordings: () => [
    { pattern: /(?<!\| ?)(?:\u2014+|&mdash;)/g },
    // Between numbers it is a range, and before a path or an option it is part of a command.
    { pattern: /(?<=[^\s\d|-] )(?:\u2013|--)(?= (?![\d.|-]|\S*[/_]))/g },
  ],
  examples: ["It works — mostly.", "It works -- mostly.", "It works – mostly."],
  counterExamples: ["Pages 3 – 5.", "Pass --force.", "A well-known fix."],
};

export const history: Habit = {
  fact: "told how things used to be",
  instead: "Describe how it is today, and leave out what changed and who asked for it.",
  knowsOnlyEnglish: true,
  wordings: () => [
    anywhere(`now (?:correctly|properly)
      as (?:you )?(?:requested|discussed|asked)(?! (?:by|in|for|above|below|earlier))
      per (?:your|the user's) (?:request|feedback)
      (?:per|address(?:es|ing)?) (?:the )?(?:pr |code )?review (?:feedback|comments?)`),
    // A commit or a pull request is there to tell of a change.
    anywhere(
      String.raw`no longer (?!exists)\w+s
      previously(?=,| (?:it|this|we|the|these|they)\b)|(?:was|were|we|this) previously
      (?<=^|[.,;:(] ?|\b(?:but|and|because|as|since|where) )(?:this|it|we) used to|used to be
      (?:is|are) now (?:handled|done|stored|called|passed|removed|computed|set by|in)
      now (?:uses|returns|handles|takes|accepts|supports|includes|lives)
      (?:before|after|with|without) (?:this|the) (?:fix|change|refactor)
      the old (?:code|implementation|behaviou?r|approach|logic)
      (?:has been|was|were) (?:moved|renamed|refactored|extracted) (?:to|from|into)`,
      notAChangeLog,
    ),
    anywhere(
      String.raw`no longer(?<!\b(?:when|once|if|until|that|which)\b[^.,\n]{0,60}) (?!(?:be|than|exists?|valid|available|reachable|referenced|needed by|in use|running|active|present|\w+s)\b)\w+`,
      (kind) => notAChangeLog(kind) && notADocument(kind),
    ),
  ],
  examples: [
    "It now correctly adds the tax.",
    "It no longer retries.",
    "Previously it waited.",
    "We used to wait here.",
    "Renamed, as requested.",
  ],
  counterExamples: [
    "It adds the tax.",
    "Skip a file that no longer exists.",
    "It is used to sort the list.",
    "Free it when it is no longer used.",
    "The key we used to sign it.",
    "Reuse a previously saved key.",
  ],
};

export const attribution: Habit = {
  fact: "named Claude as an author",
  instead: "Leave out Claude's co-author trailer, footer and session link.",
  knowsOnlyEnglish: false,
  readsTrailers: true,
  usualKinds: ["commit", "pull-request"],
  note: 'Claude Code adds its attribution itself. To stop it at the source, put "attribution": { "commit": "", "pr": "", "sessionUrl": false } in ~/.claude/settings.json.',
  wordings: () => [
    {
      pattern:
        /^co-authored-by: *(?:claude(?: (?:code|opus|sonnet|haiku|fable|\d)[^<\n]*)? *(?:<noreply@|$)|.*@anthropic\.com>)/gim,
    },
    {
      pattern:
        /^(?:\S{1,2} )?generated (?:with|by) \[?claude(?: code)?\b|claude\.ai\/code\/session|^claude-session:/gim,
    },
  ],
  examples: ["Co-Authored-By: Claude <noreply@anthropic.com>", "🤖 Generated with Claude Code"],
  counterExamples: ["Co-authored-by: Claude Martin <claude@example.com>", "It works with Claude Code."],
};
