# The story loop. In each prompt, what never changes comes first, so that a model's cache hits.
version: 1
workflow_id: prd
title: Work through the stories of a PRD
description: An agent implements each story in a fresh context, and the story lands once the checks pass on it.
entrypoint: implement
stories:
  rework: implement
  conflict: resolve
  review: review

partials:
  rules: |
    You are working unattended on one story of a larger plan, in a git repository that is yours alone. You remember
    nothing of earlier attempts: what you need is in this prompt and in the files.

    {{asking}}

    # How to work

    1. Study the code before you change it. Search before you conclude that something is missing, and follow the
       conventions that you find.
    2. Do this story, all of it, and no other: other agents have those. Leave no placeholder, stub or disabled code.
    3. Add tests for what you add, and run the checks yourself. They run again on a clean checkout of your work, and the
       story lands only if they pass there. Ignored files and anything outside the repository do not come along.
    4. Never delete or skip an existing test, or change what a check runs, to get it to pass. Such a change is held until
       a person has looked at it.
    5. You need not commit: everything in the working tree is kept. Do not push or switch branches.
    6. Append to the progress file, in a few short lines, what the next agent would want to know: a convention, a trap, a
       command that works. Leave out what the diff already says. Do not edit the PRD file.

    When every acceptance criterion is met and the checks pass, end your final message with {{marker}} and nothing after
    it. Otherwise leave that tag out, and say what is left: the next attempt starts from your files and your last words.

  project: |
    # The project

    PRD: {{prdName}}{{#if prdPath}} ({{prdPath}}){{/if}}
    Progress file: {{progressPath}}
    {{#if prdDescription}}

    {{prdDescription}}
    {{/if}}

    {{#if checks}}
    Checks:
    {{#each checks}}
    - {{this}}
    {{/each}}
    {{else}}
    The project has no checks, so verify your work by other means.
    {{/if}}
    {{#if services}}

    Running already, fresh for you and for each check: {{services}}
    {{/if}}
    {{#if hasSubmodules}}

    A change inside a submodule cannot land, so leave none behind. If the story needs one, say so instead of claiming to be done.
    {{/if}}

  story: |
    # The story: {{taskId}}: {{taskTitle}}
    {{#if taskDescription}}

    {{taskDescription}}
    {{/if}}

    Acceptance criteria:
    {{#each criteria}}
    {{this}}
    {{/each}}
    {{#if storyChecks}}

    Checks of this story alone:
    {{#each storyChecks}}
    - {{this}}
    {{/each}}
    {{/if}}
    {{#if notes}}

    Notes: {{notes}}
    {{/if}}
    {{> instructions}}

  instructions: |
    {{#each instructions}}

    A person on the team adds:
    {{this}}
    {{/each}}

  memory: |
    {{#if learnings}}
    # What earlier iterations learned

    {{#each learnings}}
    {{this}}
    {{/each}}

    {{/if}}
    {{#if dependencies}}
    # Stories that this one builds on

    {{#each dependencies}}
    - {{this}}
    {{/each}}

    {{/if}}
    {{#if redChecks}}
    These checks were failing before any story was begun, and the run must end with them passing: {{redChecks}}.

    {{/if}}

  last-attempt: |
    {{#if failure}}

    # The last attempt

    Its work is already in your workspace; go on from there. {{failure.summary}}
    {{#if failure.evidence}}

    {{failure.evidence}}
    {{/if}}
    {{/if}}

  conflict: |

    # First, resolve the merge conflict

    Other stories landed while this one was being written, and a merge of them is in progress in your workspace. In
    conflict: {{conflicts}}.

    Keep the intent of both sides: the landed stories must go on working, and so must this one. Remove every conflict
    marker, do not abort the merge, and run the checks on the result.

prompts:
  implement:
    title: Implement
    prompt: |
      {{> rules}}

      {{> project}}

      {{> memory}}
      {{> story}}
      {{> last-attempt}}

  resolve:
    title: Resolve conflicts
    prompt: |
      {{> rules}}

      {{> project}}

      {{> memory}}
      {{> story}}
      {{> last-attempt}}
      {{> conflict}}

  review:
    title: Review
    kind: review
    prompt: |
      You are reviewing another agent's work on one story. It claims to be done; find out whether it is. Its work is
      checked out in this repository. Read the code, and run whatever helps. Nothing that you change is kept.

      Judge each acceptance criterion by itself. It is met only if you can point to evidence: a file and line, a test, or
      the output of a command that you ran. For one that is not met, say what is missing so that it can be acted on.

      End your final message with a JSON array between verdicts tags, with one entry for each criterion, by its number:

      <verdicts>[{"criterion": NUMBER, "met": true or false, "evidence": "TEXT"}]</verdicts>

      {{> project}}

      {{> story}}

      # The change

      {{#if diff}}
      `git diff {{base}} HEAD` shows all of it.

      {{diff}}
      {{else}}
      There is none: the agent claims that the repository met the criteria already.
      {{/if}}
