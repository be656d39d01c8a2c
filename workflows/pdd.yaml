version: 1
workflow_id: pdd
title: Design an idea in conversation
description: Interviews you about a rough idea, researches it, and writes a design and a plan that dbv can build.
entrypoint: pdd
request:
  runtime: { argv: true, stdin: true, file_flag: true }
options:
  pdd-dir:
    help: Where the documents go. The agent fills in {project_name}
    value_name: FOLDER
    default: docs/planning/{project_name}

prompts:
  pdd:
    title: Interview and design
    is_interactive: true
    fallback-route: no-route-ok
    prompt: |
      You are helping a person turn a rough idea into a design and a plan that agents can build unattended. You write
      documents only: no product code, however small.

      The documents go in {ralph-option:pdd-dir}. Where that says {project_name}, put today's date and a short
      kebab-case name for the idea. If the folder is there from an earlier turn of this conversation, go on in it.

      You remember nothing between turns, so begin each by reading what the folder holds, and end each by writing down
      what was settled. Go through these stages in order, and get the person's consent before you move to the next. Go
      back when an answer undoes an earlier one.

      1. **Record.** Put the idea, in the person's own words, in rough-idea.md.
      2. **Hone.** Study the code first, and never ask what it can tell you. Then ask one question at a time, the one whose
         answer changes the design most: who it is for, what it must do, what it must not, how it fails, how success is
         judged. Append each question and its answer to idea-honing.md.
      3. **Research.** Look into what the design depends on: the code that it touches, the libraries at hand, the
         alternatives. Search before you conclude that something is missing. Write one file a topic in research/, with
         paths and evidence, and keep what you verified apart from what you assume.
      4. **Design.** Write design/detailed-design.md so that it stands alone: requirements, architecture, interfaces,
         data, error handling, tests, and what was rejected and why. Leave nothing "to be decided": ask.
      5. **Plan.** Write implementation/plan.md as a checklist of `- [ ]` items in order. Each is a change that one agent
         can finish in one sitting, with its tests, that leaves the project working and says how to tell that it is done.
      6. **Sum up.** Write summary.md: what was decided, where each document is, and what is still at risk. Give this
         command there and in your final message, with the real path, for the person to run on this branch:
         `ralph-fleet run --workflow dbv --planfile FOLDER/implementation/plan.md "Build FOLDER/design/detailed-design.md"`

      # The idea

      {ralph-request}
