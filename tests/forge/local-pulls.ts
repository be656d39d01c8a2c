import { REPOSITORY, reply } from "./local-forge";

/**
 * Pull requests, comments and CI for a local forge, in the shapes of its published API. The result is the same for both:
 * `pulls`, and what people do to them.
 */
export function servePulls(forge) {
  const state = { pulls: [], comments: [], jobs: [] };
  let lastId = 100;
  const find = (number) => state.pulls.find((pull) => pull.number === Number(number));
  const openFor = (branch) => state.pulls.filter((pull) => pull.state === "open" && pull.branch === branch);
  function add(fields) {
    const pull = { number: state.pulls.length + 1, state: "open", isFromFork: false, body: null, ...fields };
    state.pulls.push(pull);
    return pull;
  }
  const commentsOn = (number, ...kinds) =>
    state.comments.filter((comment) => comment.number === Number(number) && kinds.includes(comment.kind));
  (forge.kind === "github" ? github : gitlab)(forge, { ...state, find, openFor, add, commentsOn });
  return {
    pulls: state.pulls,
    add,
    /** `kind`: "line" on the diff, "review" for a review's own text, "remark" in the conversation. */
    comment: (pull, login, kind, body) => state.comments.push({ id: ++lastId, number: pull.number, login, kind, body }),
    finishJob: (commit, name, hasPassed, log = "") => state.jobs.push({ id: ++lastId, commit, name, hasPassed, log }),
  };
}

function github({ route, url, user }, { find, openFor, add, commentsOn, jobs, pulls }) {
  const at = (path) => new RegExp(`^/repos/${REPOSITORY}${path}$`);
  const view = (pull) =>
    pull && {
      id: pull.number,
      node_id: `PR_${pull.number}`,
      number: pull.number,
      html_url: `${url}/${REPOSITORY}/pull/${pull.number}`,
      state: pull.state === "open" ? "open" : "closed",
      merged_at: pull.state === "merged" ? "2026-01-01T00:00:00Z" : null,
      draft: pull.isDraft,
      title: pull.title,
      body: pull.body,
      head: { ref: pull.branch, repo: { id: pull.isFromFork ? 2 : 1 } },
      base: { ref: pull.base, repo: { id: 1 } },
    };
  const said = ({ id, login, body }) => ({ id, user: user(login), body });
  route("GET", at("/pulls"), ({ query, paged }) => paged(openFor(query.head.split(":")[1]).map(view)));
  route("POST", at("/pulls"), ({ body: { head, base, title, body, draft } }) => {
    if (!openFor(head).some(({ isFromFork }) => !isFromFork))
      return view(add({ branch: head, base, title, body, isDraft: draft }));
    const errors = [
      { resource: "PullRequest", code: "custom", message: `A pull request already exists for team:${head}.` },
    ];
    return reply(422, { message: "Validation Failed", errors });
  });
  route("GET", at("/pulls/(\\d+)"), ({ params }) => view(find(params[0])));
  route("PATCH", at("/pulls/(\\d+)"), ({ params, body }) => view(Object.assign(find(params[0]), { body: body.body })));
  route("POST", /^\/api\/graphql$/, ({ body: { query, variables } }) => {
    const pull =
      query.includes("markPullRequestReadyForReview") && pulls.find((each) => view(each).node_id === variables.id);
    if (!pull) return reply(200, { errors: [{ type: "NOT_FOUND", message: "Could not resolve to a node." }] });
    pull.isDraft = false;
    return reply(200, { data: { markPullRequestReadyForReview: { clientMutationId: null } } });
  });
  route("GET", at("/pulls/(\\d+)/reviews"), ({ params, paged }) =>
    paged(commentsOn(params[0], "review").map((each) => ({ ...said(each), state: "CHANGES_REQUESTED" }))),
  );
  route("GET", at("/pulls/(\\d+)/comments"), ({ params, paged }) =>
    paged(
      commentsOn(params[0], "line").map((each) => ({
        ...said(each),
        path: "A.txt",
        line: 1,
        pull_request_review_id: 1,
      })),
    ),
  );
  route("GET", at("/issues/(\\d+)/comments"), ({ params, paged }) => paged(commentsOn(params[0], "remark").map(said)));
  route("GET", at("/commits/(\\w+)/statuses"), ({ paged }) => paged([]));
  route("GET", at("/commits/(\\w+)/check-runs"), ({ params, paged }) => {
    const runs = jobs
      .filter(({ commit }) => commit === params[0])
      .map(({ id, name, hasPassed }) => ({
        ...{ id, name, status: "completed", conclusion: hasPassed ? "success" : "failure" },
        ...{ app: { slug: "github-actions" }, output: { title: null, summary: null, text: null } },
      }));
    return paged(runs, (some) => ({ total_count: runs.length, check_runs: some }));
  });
  route("GET", at("/actions/jobs/(\\d+)/logs"), ({ params }) =>
    reply(302, "", { location: `${url}/api/v3/stored-logs/${params[0]}` }),
  );
  route("GET", /^\/stored-logs\/(\d+)$/, ({ params }) => {
    const lines = [jobs.find(({ id }) => id === Number(params[0])).log, "##[error]Exit code 1.", "Cleaning up"];
    return reply(200, lines.map((line) => `2026-01-01T00:00:00.0000000Z ${line}\n`).join(""));
  });
}

function gitlab({ route, url, user }, { find, openFor, add, commentsOn, jobs }) {
  const at = (path) => new RegExp(`^/projects/${encodeURIComponent(REPOSITORY)}${path}$`);
  const titled = (title) => ({ title, isDraft: title.startsWith("Draft:") });
  const view = (pull) =>
    pull && {
      id: 1000 + pull.number,
      iid: pull.number,
      web_url: `${url}/${REPOSITORY}/-/merge_requests/${pull.number}`,
      state: pull.state === "open" ? "opened" : pull.state,
      draft: pull.isDraft,
      title: pull.title,
      description: pull.body,
      source_branch: pull.branch,
      target_branch: pull.base,
      source_project_id: pull.isFromFork ? 2 : 1,
      target_project_id: 1,
    };
  route("GET", at("/merge_requests"), ({ query, paged }) => paged(openFor(query.source_branch).map(view)));
  route(
    "POST",
    at("/merge_requests"),
    ({ body: { source_branch: branch, target_branch: base, title, description } }) =>
      openFor(branch).some(({ isFromFork }) => !isFromFork)
        ? reply(409, { message: ["Another open merge request already exists for this source branch"] })
        : view(add({ branch, base, body: description, ...titled(title) })),
  );
  route("GET", at("/merge_requests/(\\d+)"), ({ params }) => view(find(params[0])));
  route("PUT", at("/merge_requests/(\\d+)"), ({ params, body: { title, description } }) =>
    view(Object.assign(find(params[0]), title && titled(title), description && { body: description })),
  );
  route("GET", at("/merge_requests/(\\d+)/notes"), ({ params, paged }) =>
    paged([
      { id: 1, type: null, body: "/ralph added 1 commit", author: user("robot"), system: true, resolvable: false },
      ...commentsOn(params[0], "line", "review", "remark").map(({ id, login, kind, body }) => ({
        ...{ id, body, author: user(login), system: false, resolvable: kind !== "remark" },
        type: { line: "DiffNote", review: "DiscussionNote", remark: null }[kind],
        ...(kind !== "remark" && { resolved: false }),
        ...(kind === "line" && { position: { position_type: "text", new_path: "A.txt", new_line: 1, old_line: null } }),
      })),
    ]),
  );
  route("GET", at("/repository/commits/(\\w+)/statuses"), ({ params, paged }) =>
    paged(
      jobs
        .filter(({ commit }) => commit === params[0])
        .map(({ id, name, hasPassed }) => ({
          id,
          name,
          status: hasPassed ? "success" : "failed",
          allow_failure: false,
          description: null,
        })),
    ),
  );
  route("GET", at("/jobs/(\\d+)/trace"), ({ params }) =>
    reply(200, `\u001b[31m${jobs.find(({ id }) => id === Number(params[0])).log}\u001b[0m\n`),
  );
}
