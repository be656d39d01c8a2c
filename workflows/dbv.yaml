version: 1
workflow_id: dbv
title: Decompose, build, verify
description: Turns the request into a checklist, builds one item at a time, and verifies the whole at the end.
entrypoint: dispatch
request:
  runtime: { argv: true, stdin: true, file_flag: true }
options:
  plan-file:
    help: The checklist, relative to the repository
    value_name: FILE
    default: PLAN.md
documents: ["{ralph-option:plan-file}"]

partials:
  setting: |
    You are one iteration of an unattended loop that works on the request below, in a git repository that is yours
    alone. You remember nothing of earlier iterations. The plan in {ralph-option:plan-file} is the loop's memory.

    {ralph-skill-emit}

    # The request

    {ralph-request}

prompts:
  dispatch:
    title: Choose what is next
    kind: read
    fallback-route: dispatch
    prompt: |
      {ralph-partial:setting}

      # Your task: choose the next step

      Read the plan, and as much of the code as it takes to judge it. Do none of the work: nothing that you change is
      kept. Then run the first of these that applies.

      1. The plan is missing, is about another request, leaves out part of this one, or has an open item too vague or
         too large for one iteration: {ralph-route:decompose}
      2. The plan has an open box: {ralph-route:build}
      3. Every box is ticked: {ralph-route:verify}

      A plan that is workable is good enough. Do not send it back over its wording.

  decompose:
    title: Decompose
    fallback-route: dispatch
    guards:
      - { type: file_exists, path: "{ralph-option:plan-file}" }
    prompt: |
      {ralph-partial:setting}

      # Your task: write the plan, or mend it

      Change only {ralph-option:plan-file}. Write no product code.

      1. Study the code first. Search before you conclude that something is missing, and plan only the gap between what
         is there and what the request asks for.
      2. Write that gap as a Markdown checklist of `- [ ]` items, in the order in which to do them: what others depend
         on first, then what is riskiest.
      3. Make each item a change that one agent can finish in one sitting, with its tests, leaving the checks passing.
         Name the files that it touches, and say how to tell that it is done.
      4. If the plan exists for this request, keep its ticked items and its notes. If it is about something else,
         replace it.
      5. Under a heading "Notes", record what you learned that the builders will need: conventions, traps, commands.

      {ralph-asking}

  build:
    title: Build one item
    fallback-route: dispatch
    requires: ["{ralph-option:plan-file}"]
    guards:
      - type: checks_pass
    prompt: |
      {ralph-partial:setting}

      # Your task: build one item

      1. Read the plan and its notes. Take the first open item, and no other. If earlier work has not landed, as a
         section below will say, mending that is your item.
      2. Study the code before you change it. Search before you conclude that something is missing, and follow the
         conventions that you find.
      3. Build all of the item, with tests. Leave no placeholder, stub or disabled code. If it proves too large, split it
         in the plan and build the first part.
      4. Run the checks. They run again on a clean checkout, and your work lands only if they pass there. Never delete or
         skip a test to get them to pass.
      5. Tick the item. Add any work that you discovered as new open items, and add to the notes what the next agent
         would want to know. You need not commit.

      The checks:
      {ralph-checks}

      {ralph-asking}

  verify:
    title: Verify
    kind: read
    fallback-route: verify
    guards:
      - { type: no_open_box, path: "{ralph-option:plan-file}", to: [no-route-ok], route: dispatch }
    prompt: |
      {ralph-partial:setting}

      # Your task: verify the whole

      The plan says that everything is done. Find out whether it is. Nothing that you change is kept.

      Go by the request, and treat each tick as a claim. For every thing that the request asks for, find the code that
      does it and try it out. Look for placeholders, and for tests that assert nothing. Run the checks:
      {ralph-checks}

      - If all of it holds: {ralph-stop:ok:verification-passed}
      - If anything does not: {ralph-stop:error:verification-failed}

      Either way, end with what you tried and what you found, so that a person can act on it.
