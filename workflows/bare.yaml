# The plainest loop: the same request in a fresh context, until an agent stops the run or a limit does.
version: 1
workflow_id: bare
title: Repeat a request
description: Sends the request, unaltered, in every iteration. It ends when the agent emits a stop or gives the completion tag.
entrypoint: main
stop_on_promise: true
request:
  runtime: { argv: true, stdin: true, file_flag: true }

prompts:
  main:
    title: Run the request
    fallback-route: main
    prompt: "{ralph-request}"
