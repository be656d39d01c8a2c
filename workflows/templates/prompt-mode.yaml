# A prompt mode: the repository's own prompt file, again and again, on a branch that follows the main branch.
version: 1
workflow_id: "__MODE__"
title: PROMPT-__MODE__.md
description: Runs PROMPT-__MODE__.md again and again, as it reads at the start of each iteration.
entrypoint: main
stop_on_promise: true
main_branch:
  resolve: resolve
options:
  preamble:
    help: Text that goes ahead of the prompt file
    value_name: TEXT
    default: ""

prompts:
  main:
    title: Run the prompt
    fallback-route: main
    prompt: "{ralph-option:preamble}"
    prompt_file: PROMPT-__MODE__.md

  resolve:
    title: Resolve conflicts
    fallback-route: main
    guards:
      - type: checks_pass
    prompt: |
      The main branch has been merged into this branch, and some files conflict. Resolving them is your only task.

      Find out what each side meant before you choose: `git log` shows both, and the markers name their commits. Keep
      the intent of both. Where one side deleted a file that the other changed, the changed file is in place; decide
      whether it should stay. Add no feature, and drop no test to make the result pass.

      These checks must pass on the result:
      {ralph-checks}

      You need not commit. End by saying, for each file, what you kept.
