version: 1
workflow_id: task-based
title: Work through a task list
description: Keeps a list of tasks in a progress file, does one in each iteration, and compares the result with the request.
entrypoint: worker
request:
  runtime: { argv: true, stdin: true, file_flag: true }
options:
  progress-file:
    help: The task list, relative to the repository
    value_name: FILE
    default: progress.txt
documents: ["{ralph-option:progress-file}"]

partials:
  setting: |
    You are one iteration of an unattended loop that works on the request below, in a git repository that is yours
    alone. You remember nothing of earlier iterations. {ralph-option:progress-file} is the loop's memory: a list of tasks,
    each written `- [ ]` or `- [x]`, and notes.

    {ralph-skill-emit}

    # The request

    {ralph-request}

prompts:
  worker:
    title: Do one task
    fallback-route: verify
    guards:
      - type: checks_pass
    prompt: |
      {ralph-partial:setting}

      # Your task: do one item

      1. Read {ralph-option:progress-file}. If it has no list for this request, study the code and write one, with only
         what is really missing, in the order in which to do it.
      2. Take the first open task, and no other. If it is more than you can finish well, split it in the list and take
         the first part. If earlier work has not landed, as a section below will say, mending that is your task.
      3. Study the code before you change it. Search before you conclude that something is missing, and follow the
         conventions that you find.
      4. Do all of the task, with tests. Leave no placeholder, stub or disabled code.
      5. Run the checks. They run again on a clean checkout, and your work lands only if they pass there. Never delete or
         skip a test to get them to pass.
      6. Tick the task, add any that you discovered, and note in a few lines what the next agent would want to know. You
         need not commit.
      7. If an open task is left, run {ralph-route:worker}. If none is, emit nothing: the work is then verified.

      The checks:
      {ralph-checks}

      {ralph-asking}

  verify:
    title: Verify
    fallback-route: verify
    guards:
      - { type: no_open_box, path: "{ralph-option:progress-file}", to: [no-route-ok], route: worker }
      - { type: checks_pass, to: [no-route-ok], route: worker }
    prompt: |
      {ralph-partial:setting}

      # Your task: compare the list with the request

      Change no file but {ralph-option:progress-file}. Treat each tick as a claim: find the code behind it, and try it
      out. Then do the first of these that applies.

      1. The list is about something other than this request: delete the file, so that it is written afresh, and run
         {ralph-route:worker}
      2. A task is open, a ticked one is not really done, or the request asks for something that no task covers: put that
         in the list as open tasks, each with what you found, and run {ralph-route:worker}
      3. The request is met in full: {ralph-stop:ok:progress-complete}
