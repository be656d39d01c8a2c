import { REPOSITORY } from "./local-forge";

/** Issues, their comments and their label events for a local forge, in the shapes of its published API. */
export function serveIssues(forge) {
  const issues = [];
  let lastId = 1000;
  const find = (number) => issues.find((issue) => issue.number === Number(number));
  const listOpen = (labels, milestone) =>
    issues
      .filter((issue) => issue.isOpen && (!milestone || issue.milestone === milestone))
      .filter((issue) => !labels || labels.split(",").every((label) => issue.labels.includes(label)))
      .reverse();
  (forge.kind === "github" ? github : gitlab)(forge, { issues, find, listOpen });
  return {
    add(fields) {
      const blank = { body: null, isOpen: true, labels: [], milestone: null, comments: [], events: [] };
      issues.push({ ...blank, number: issues.length + 1, title: "Title", at: new Date().toISOString(), ...fields });
      return issues.at(-1);
    },
    label(issue, label, login) {
      issue.at = new Date().toISOString();
      issue.labels.push(label);
      issue.events.push({ id: ++lastId, label, login, at: issue.at });
    },
  };
}

function addComment(issue, { body }) {
  return issue && { id: issue.comments.push(body), body };
}
const commentsOf = (issue) => issue.comments.map((body, index) => ({ id: index + 1, body }));

function github({ route, url, user }, { issues, find, listOpen }) {
  const at = (path) => new RegExp(`^/repos/${REPOSITORY}${path}$`);
  const titles = () => [...new Set(issues.flatMap(({ milestone }) => milestone ?? []))];
  const view = (issue) =>
    issue && {
      number: issue.number,
      title: issue.title,
      body: issue.body,
      html_url: `${url}/${REPOSITORY}/issues/${issue.number}`,
      state: issue.isOpen ? "open" : "closed",
      labels: issue.labels.map((name) => ({ name })),
      milestone: issue.milestone && { title: issue.milestone },
      updated_at: issue.at,
      ...(issue.isNotForRuns && { pull_request: { url: `${url}/pulls/${issue.number}` } }),
    };
  route("GET", at("/milestones"), ({ paged }) => paged(titles().map((title, index) => ({ number: index + 1, title }))));
  route("GET", at("/issues"), ({ query, paged }) =>
    paged(listOpen(query.labels, titles()[query.milestone - 1]).map(view)),
  );
  route("GET", at("/issues/(\\d+)"), ({ params }) => view(find(params[0])));
  route("GET", at("/issues/(\\d+)/comments"), ({ params, paged }) => paged(commentsOf(find(params[0]))));
  route("POST", at("/issues/(\\d+)/comments"), ({ params, body }) => addComment(find(params[0]), body));
  route("GET", at("/issues/(\\d+)/events"), ({ params, paged }) =>
    paged(
      find(params[0]).events.map(({ id, label, login, at }) => ({
        id,
        event: "labeled",
        actor: user(login),
        label: { name: label },
        created_at: at,
      })),
    ),
  );
}

function gitlab({ route, url, user }, { find, listOpen }) {
  const at = (path) => new RegExp(`^/projects/${encodeURIComponent(REPOSITORY)}${path}$`);
  const view = (issue) =>
    issue && {
      id: issue.number + 500,
      iid: issue.number,
      title: issue.title,
      description: issue.body,
      web_url: `${url}/${REPOSITORY}/-/issues/${issue.number}`,
      state: issue.isOpen ? "opened" : "closed",
      labels: issue.labels,
      milestone: issue.milestone && { title: issue.milestone },
      updated_at: issue.at,
      confidential: issue.isNotForRuns === true,
    };
  route("GET", at("/issues"), ({ query, paged }) => paged(listOpen(query.labels, query.milestone).map(view)));
  route("GET", at("/issues/(\\d+)"), ({ params }) => view(find(params[0])));
  route("GET", at("/issues/(\\d+)/notes"), ({ params, paged }) => paged(commentsOf(find(params[0]))));
  route("POST", at("/issues/(\\d+)/notes"), ({ params, body }) => addComment(find(params[0]), body));
  route("GET", at("/issues/(\\d+)/resource_label_events"), ({ params, paged }) =>
    paged(
      find(params[0]).events.map(({ id, label, login, at }) => ({
        id,
        action: "add",
        user: user(login),
        label: { name: label },
        created_at: at,
      })),
    ),
  );
}
