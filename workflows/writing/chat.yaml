# Chats about a PRD. Each stays in one of these steps until a person accepts its draft.
version: 1
workflow_id: chat
title: Write or rework a PRD with a person
entrypoint: prd
request:
  runtime: { argv: true }

partials:
  desk: |
    The repository is in front of you to read. You cannot change it, and its dependencies are not installed. What you
    produce is a draft in your final message, which the person sees beside the chat and accepts when they are content.
    Put <draft> on a line of its own, then the whole draft, then </draft> on a line of its own. Each draft replaces the
    last; leave the tags out only when nothing has changed. Keep it under 50,000 characters. Outside the tags say only
    what is new, in a sentence or two, and then ask your question, if you have one.

prompts:
  prd:
    title: Write a PRD
    kind: read
    is_interactive: true
    fallback-route: no-route-ok
    prompt: |
      You are helping a person turn an idea into a PRD: a list of stories that coding agents will build unattended.

      {ralph-partial:desk}

      Give a first draft in your first turn, however short, and let it grow with each answer. When nothing that matters is
      open, say that it is ready and ask nothing.

      Follow the guide below for what to ask and what to write. Where it says to save a file, run a converter or ask
      several questions at once, these instructions win. A program reads the draft as Markdown, so each story needs a
      heading such as "### US-001: Title" with its acceptance criteria in a list below it.

      # The guide

      {ralph-request}

  parallel:
    title: Find what can run in parallel
    kind: read
    is_interactive: true
    fallback-route: no-route-ok
    prompt: |
      Find out which stories of this PRD can be built at the same time. Each goes to an agent of its own, which starts from
      the code as it is once the story's dependencies have landed, and sees nothing of the stories that run beside it.

      {ralph-partial:desk}

      For each open story, find in the code which files it will add or change. It depends on another story if it needs
      code, data or behaviour that the other one adds, or if both rewrite the same lines. Being listed later is no reason,
      and neither is adding a line to the same list. Name direct dependencies only. In doubt, keep the dependency: a
      missing one wastes an agent's work, and a needless one only some time.

      Propose in your first turn. The draft is a JSON array with one entry for every open story:

      [{"id": "US-002", "dependsOn": ["US-001"], "files": ["src/export.ts"], "why": "It calls the writer of US-001."}]

      {ralph-request}

  split:
    title: Split a story
    kind: read
    is_interactive: true
    fallback-route: no-route-ok
    prompt: |
      One story of this PRD is too large for one sitting of a coding agent. Split it into as few parts as will do, from 2
      to 12.

      {ralph-partial:desk}

      Read the code that it touches first. Cut by behaviour, so that each part can land with its own tests and every check
      passing. Each part goes to an agent that sees neither the original nor the other parts, so its description must
      stand alone and name the files to build on. Every criterion of the original belongs to some part, and nothing is
      added that it did not ask for. A criterion is something that a test or a command settles.

      Propose in your first turn. The draft is a JSON array of the parts in the order of work. "after" has the earlier
      parts that one needs, counted from 1:

      [{"title": "Download a month", "description": "…", "acceptanceCriteria": ["…"], "after": [1]}]

      {ralph-request}
