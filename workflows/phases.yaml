version: 1
workflow_id: phases
title: Research, plan, execute, review
description: Researches the task, plans it as a checklist, does one section in each iteration, and reviews until nothing is found.
entrypoint: research
request:
  runtime: { argv: true, stdin: true, file_flag: true }
options:
  task-dir:
    help: The folder for RESEARCH.md, PLAN.md and PROGRESS.md
    value_name: FOLDER
    default: "."
switches:
  no-execute:
    help: Stop after planning; resuming the run carries the plan out
    stop_before: exec
  interactive:
    help: Research and plan in conversation with you, then go on unattended
    interactive: [research, plan]
documents:
  - "{ralph-option:task-dir}/PROGRESS.md"
  - "{ralph-option:task-dir}/PLAN.md"
  - "{ralph-option:task-dir}/RESEARCH.md"

checklists:
  file: "{ralph-option:task-dir}/PROGRESS.md"
  step: exec
  lists:
    static:
      title: Static checks
      items:
        - Run the linter, and fix what it reports in the changed code
        - Run the type checker, and fix its errors without suppressing any
        - Build the project from a clean state
        - Run the formatter on the changed files
    tests:
      title: Tests
      items:
        - Give each new behaviour a unit test that fails without it, edge cases and bad input included
        - Run the integration tests, and add one wherever the change crosses a boundary
        - Go through the change end to end as a user would, and write down what you saw
    deploy:
      title: Deployment
      items:
        - Find out whether the deployment is healthy, or write down why it cannot be reached from here
        - Read its logs for errors that the change could have caused
        - Try the changed feature there once, without altering real data

partials:
  setting: |
    You are one iteration of a loop that takes the task below through research, planning, execution and review, in a git
    repository that is yours alone. You remember nothing of earlier iterations. The loop's memory is three files in the
    folder `{ralph-option:task-dir}`: RESEARCH.md, PLAN.md and PROGRESS.md. You need not commit. When you finish, the loop
    moves on by itself, according to what those files hold.

    # The task

    {ralph-request}

    # What earlier runs learned about this project

    {ralph-learnings}

prompts:
  research:
    title: Research
    fallback-route: plan
    prompt: |
      {ralph-partial:setting}

      # This phase: research

      Find out how things are, so that the plan rests on facts. Change no file but RESEARCH.md, and do not plan yet. If
      the three files are there from another task, delete them first.

      Read the code that the task touches, its callers and its tests. Search before you conclude that something is
      missing: part of the task may exist already. Run things to confirm what you read. Then write RESEARCH.md with:

      - what exists, by path, and how it fits together;
      - the conventions to follow, and the code to reuse;
      - the commands that build and test the project, as you ran them;
      - risks and open questions, with what you verified kept apart from what you assume.

      If research needs another iteration, write down what you have and run `$RALPH_BIN emit loop-continue` in a shell.

  plan:
    title: Plan
    fallback-route: exec
    requires: ["{ralph-option:task-dir}/RESEARCH.md"]
    guards:
      - type: open_box
        path: "{ralph-option:task-dir}/PROGRESS.md"
        note: The plan needs at least one open item.
    prompt: |
      {ralph-partial:setting}

      # This phase: plan

      Read RESEARCH.md, and check against the code whatever your plan depends on. Write no product code. Write two files.

      PLAN.md is for a person to judge: the approach and why, what you rejected, the files that change, what is out of
      scope, and how the result will be tested. Leave nothing "to be decided".

      PROGRESS.md drives the execution, one section in each iteration:

          ## Section 1 — A short title

          - [ ] One concrete change, with its files and how to tell that it is done

      Order the sections so that each builds only on earlier ones. Make each small enough for one agent to finish well in
      one sitting, with its tests, and complete enough to leave the checks passing.

  exec:
    title: Execute
    fallback-route: review
    requires: ["{ralph-option:task-dir}/PLAN.md", "{ralph-option:task-dir}/PROGRESS.md"]
    guards:
      - type: checks_pass
      - { type: no_open_box, path: "{ralph-option:task-dir}/PROGRESS.md" }
    prompt: |
      {ralph-partial:setting}

      # This phase: execute

      1. Read PLAN.md and PROGRESS.md. Your work is the first of these that there is, and nothing else: earlier work that
         has not landed, as a section below will say; the review's findings, marked with ⚠️ or "— Issue:"; the first
         section with an open item.
      2. Study the code before you change it. Search before you conclude that something is missing, and follow the
         conventions in RESEARCH.md.
      3. Do all of that work, with tests. Leave no placeholder, stub or disabled code.
      4. Run the checks. They run again on a clean checkout, and your work lands only if they pass there. Never delete or
         skip a test to get them to pass.
      5. Tick what you finished, and only that. Remove the mark from each finding that you fixed. Add work that you
         discovered as open items, and correct PLAN.md where it proved wrong.
      6. Under the section, note in a few lines what the next agent would want to know.

      The checks:
      {ralph-checks}

      {ralph-asking}

  review:
    title: Review
    fallback-route: no-route-ok
    guards:
      - {
          type: file_not_contains,
          path: "{ralph-option:task-dir}/PROGRESS.md",
          literal: "⚠",
          to: [no-route-ok],
          route: exec,
        }
      - {
          type: file_not_contains,
          path: "{ralph-option:task-dir}/PROGRESS.md",
          literal: "— Issue:",
          to: [no-route-ok],
          route: exec,
        }
      - { type: no_open_box, path: "{ralph-option:task-dir}/PROGRESS.md", to: [no-route-ok], route: exec }
      - { type: checks_pass, to: [no-route-ok], route: exec }
    prompt: |
      {ralph-partial:setting}

      # This phase: review

      Other agents have ticked every item in PROGRESS.md. Find out whether the task is really done. Change no file but
      PROGRESS.md, and fix nothing yourself.

      Treat each tick as a claim: read the code behind it, and try it out. Compare the whole with the task itself, since
      the plan may have missed something. Look for wrong behaviour, unhandled input, placeholders, copies of code that
      existed already, and tests that cannot fail. Run the checks:
      {ralph-checks}

      Add each finding to a new last section of PROGRESS.md, as an open item that can be acted on:

          - [ ] ⚠️ What is wrong, where, and how you saw it

      Findings go back to execution, so report faults and leave out matters of taste. Remove the mark from any earlier
      finding that is fixed. If you find nothing, add a line that says what you checked, with no box and no mark: the
      task is then done.
