import { anyOf, anywhere, type Habit, isConversation, openingASentence } from "./habit.ts";
import type { TextKind } from "./kinds.ts";

// The habits of talking to the user: before the work, about their words, and after the answer.

const STEPS = anyOf(`
  add|amend|analy[sz]e|apply|build|capture|check|clean|commit|compare|confirm|create|debug|delete|drop|edit|examine|explore
  fetch|find|fix|implement|inspect|install|investigate|launch|lint|look|make|mark|move|open|push|read|rebase|rebuild|refactor
  regenerate|remove|rename|replace|reproduce|restore|revert|review|rewrite|re-?run|run|search|see|set up|stage|start|test|trace|try
  update|use|verify|wire|write`);

/** Words in -ing that open a statement, and no step. */
const NOT_A_STEP = String.raw`(?:no|some|any|every)thing|(?:dur|str|interest|warn|miss|exist|remain|accord|follow|match|work|pass|fail|pend|outstand|regard|assum|consider|includ|tim|meaning|end|lead|trail|underly|br|think)ing\b`;
/** With one of these the word in -ing is the subject of a statement, as in "Running it twice is safe". */
const HAS_A_VERB = String.raw`[^.,:;\n\u2014]{0,200} (?:is|are|was|were|would|will|can|makes|means|shows|gives|fails|works|does|has)\b`;

const beforeACall = (kind: TextKind): boolean => kind === "narration";

export const announcing: Habit = {
  fact: "announced a step",
  instead: "Do not say what you are about to do: make the call, and report what it found.",
  knowsOnlyEnglish: true,
  wordings: () => [
    anywhere(String.raw`(?<!(?:n't|\bnot|\bwill|\bwould|\bto|\bthat|\bwhich) )let me(?! know)
      now,? (?:let's|I'll|I will|I need to)
      (?:I'll|I will) (?:now|first|start by|begin by)`),
    anywhere(
      `let's (?:also |first |now |just |quickly )?(?:${STEPS}|get)
      I'm (?:going|about) to`,
      isConversation,
    ),
    anywhere(
      String.raw`let's
      (?:I'll|I will|we'll)(?! not| never)
      I(?: also| still| just)? (?:need|want|have) to
      I should (?:also |first )?${STEPS}
      I'm (?:now |also )?(?!seeing|getting|hitting|missing)\w+ing
      time to ${STEPS}
      \w+(?: \w+)? next(?=[.:]$)`,
      beforeACall,
    ),
    // In a reply these are steps for the user to take.
    openingASentence(`(?:now|next|first|then|finally),? (?:also |just |to )?${STEPS}`, beforeACall),
    openingASentence(
      String.raw`(?:now|next)(?! I (?:have|see|understand|can see|know)| it\b| there\b| all\b| we have|${HAS_A_VERB})
      (?:now |also |just |re-)?(?!${NOT_A_STEP})[a-z]{2,}ing(?!${HAS_A_VERB})
      (?:also |just )?(?:add|fix|update|remove|verify|rerun|re-run|check|apply|revert|replace|run)(?= (?:the|a|it|this|that|these|those|all|\ufffc)|:)
      need to`,
      beforeACall,
    ),
  ],
  examples: [
    "Let me look at the logs.",
    "The build passes. Now I'll add a test.",
    "Now update the test:",
    "Found the cause. Fixing it.",
    "I'm reading the parser first.",
  ],
  counterExamples: [
    "The port is held by an old server.",
    "Let me know if it fails again.",
    "Running it twice is safe.",
    "Now it passes.",
    "Nothing changed.",
    "The sandbox won't let me write there.",
  ],
};

const PRAISE = "great|good|excellent|fantastic|brilliant|wonderful|nice|sharp|smart|fair|valid|insightful|interesting";

export const flattery: Habit = {
  fact: "opened with praise or agreement",
  instead: "Start with the answer, with no praise, agreement or cheer before it.",
  knowsOnlyEnglish: true,
  wordings: () => [
    anywhere(`you(?:'re| are| were) (?:absolutely |completely |totally |exactly |quite |so )?(?:right|correct|spot on)
      your instinct (?:is|was) (?:right|correct|good)`),
    openingASentence(
      String.raw`(?:(?:that's|that is|this is|what|those are) (?:an? )?)?(?:really |very )?(?:${PRAISE}) (?:question|catch|point|call|idea|observation|thinking|instinct|find|insight|suggestion|eye|feedback)s?(?=[.!,:]| [\u2014-]|$)`,
    ),
    openingASentence(
      String.raw`(?:perfect|excellent|great|awesome|fantastic|wonderful|brilliant|absolutely|certainly|of course)(?=[!.,]| [\u2014-] )`,
      isConversation,
    ),
  ],
  examples: [
    "Great question! It is the cache.",
    "You're absolutely right.",
    "Perfect! All tests pass.",
    "Good catch, fixed.",
  ],
  counterExamples: ["The match is perfect.", "A good point to start from is the parser.", "The right column is empty."],
};

/** To ask leave before one of these is no offer. */
const RISKY = String.raw`(?: (?:re-?)?run \ufffc|[^.?\n]{0,200}\b(?:(?:delet|remov|forc|push|deploy|publish|releas|overwrit|revert|rebas|merg|migrat|wip|kill|discard|destroy|purg|truncat|restart|amend|squash|clos)(?:e|ing)?|drop(?:ping)?|reset(?:ting)?|commit(?:ting)?|migrations?|production|terraform)\b)`;

export const offers: Habit = {
  fact: "closed with an offer",
  instead: "Stop when the answer is complete, and offer nothing more; still ask before a risky step.",
  knowsOnlyEnglish: true,
  wordings: () => [
    anywhere(String.raw`(?:want|would you like|do you want|would you prefer) me to(?!${RISKY})(?=[^\n]{0,400}\?)
      (?:just )?say the word(?!${RISKY})
      if you(?:'d| would)? (?:like|want|prefer),? I(?: can| could|'ll)(?!${RISKY})
      I (?:can|could)(?!${RISKY}) [^.\n]{0,200} if you(?:'d| would)? (?:like|want|prefer|wish)
      is there anything else
      hope (?:this|that) helps`),
    anywhere(
      String.raw`(?:let me know|tell me) (?:if|whether) you(?!${RISKY})
      (?:shall|should) I (?:also|go ahead|continue|proceed)(?!${RISKY})
      (?<!(?:what|which|how|where)\b[^.?\n]{0,40})would you like(?! me to)(?!${RISKY})(?=[^\n]{0,400}\?)
      (?:I'm|I'd be|I am) happy to(?!${RISKY})
      feel free to (?:ask|reach out)`,
      isConversation,
    ),
    openingASentence(`happy to(?!${RISKY})`, isConversation),
  ],
  examples: [
    "Want me to add a dropdown?",
    "Say the word and I will do the rest.",
    "Let me know if you need more.",
    "I can split it up if you like.",
  ],
  counterExamples: [
    "Want me to delete the old branch?",
    "Shall I force-push it?",
    "Want me to run `rm -rf build`?",
    "Which port would you like?",
  ],
};
