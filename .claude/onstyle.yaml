# How this project writes. `.ci/run` checks the manual against these rules.
styles:
  "*":
    rules:
      - all: { no: [dashes, arrows, intensifiers, emoji] }
      - markdown: { max-sentence: 30, no: [contrast] }
      - markdown: { no: [history] }
        files: ["**", "!CHANGELOG.md"]
      - commit: { subject: [imperative], max-subject: 72 }
