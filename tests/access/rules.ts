/**
 * Who may do what, written apart from the server's own table so that the two can disagree.
 *
 * anyone: whoever is signed in, with any token. self: the same, but not with a narrowed token.
 * viewer, member, maintainer: that role or a higher one, in the project that the input names.
 * creator: whoever may add projects. worker: a worker's token alone.
 *
 * A query about one project, run, job or PRD is a viewer's unless it is listed. Everything else must be listed.
 */
export const PROCEDURES = {
  anyone: {
    account: "me",
    audit: "list topics",
    credential: "list",
    home: "overview recent visit",
    insights: "summary projects",
    money: "prices",
    profile: "list current",
    project: "list ensure",
    run: "list activity",
    settings: "layers",
    system: "status wake",
    template: "get variables preview",
    token: "revokeCurrent",
    worker: "list",
    workflow: "list get check",
  },
  self: {
    account: "security changePassword signBrowserOut disconnectProvider",
    credential: "add edit remove retry",
    delivery: "listOwn retryOwn",
    moveIn: "previewOwn acceptOwn",
    notify: "list add edit remove test",
    profile: "save remove",
    push: "status subscribe choose unsubscribe test",
    settings: "changeOwn",
    token: "list create revoke succeed describeLogin approveLogin",
  },
  member: {
    conversation: "answer",
    forge: "refresh",
    home: "dismiss",
    learning: "add edit remove",
    prd: "preview import edit updateRun",
    preview: "run",
    profile: "assign",
    project: "findPrds missingContent startTest shell",
    run: "plan start pause stop resume adjust followUp restart",
    steering: "add withdraw",
    trigger: "save pause fire remove",
    tracker: "list refresh checkStartLabel",
    workflow: "setStep applyChecklists",
    writing: "start propose discard accept",
    story: "approve retry skip markDone reject takeover handback revert",
  },
  maintainer: {
    delivery: "retry",
    forge: "connect disconnect renewSecret",
    member: "set",
    money: "setBudget",
    moveIn: "offer preview accept decline",
    network: "allow",
    prd: "remove",
    project: "rename archive delete setCredential setFile removeFile",
    settings: "changeProject acceptFile",
    template: "saveForProject",
    tracker: "setStartLabel",
    variable: "set remove",
  },
  creator: { project: "add" },
  admin: {
    credential: "assignLogin",
    money: "setPrice",
    notify: "server allowPrivate setMail",
    people: "list invite withdrawInvitation update issueReset signOut",
    project: "setSource",
    retention: "get set",
    sample: "start",
    settings: "changeServer",
    sso: "list save remove",
    template: "saveForServer",
    workflow: "save remove",
    worker: "drain pause resume remove",
    workerToken: "list create limit rotate revoke",
  },
};

/** The rule once an optional field names a project. Anyone's procedure then becomes a viewer's. */
export const WITHIN_A_PROJECT = { "workflow.save": "maintainer", "workflow.remove": "maintainer" };

/** Inputs that cannot be worked out from the procedure's schema. Each names the project in its own way. */
export const INPUTS = {
  "learning.edit": ({ learningId }) => ({ id: learningId, text: "Edited" }),
  "learning.remove": ({ learningId }) => ({ id: learningId }),
  "preview.run": ({ projectId }) => ({ projectId }),
};

/** A ":" stands for a part of the path. Everything under /api/worker/ is a worker's. */
export const ROUTES = {
  "GET /git/:.git/info/refs": "viewer",
  "POST /git/:.git/git-upload-pack": "viewer",
  "POST /git/:.git/git-receive-pack": "member",
  "GET /git/:.git/lfs/:": "viewer",
  "PUT /git/:.git/lfs/:": "member",
  "POST /git/:.git/checkout/:": "member",
  "GET /api/runs/:/bundle": "viewer",
  "GET /api/jobs/:/evidence/:": "viewer",
  "GET /api/jobs/:/log": "viewer",
  "GET /api/audit.:": "anyone",
  "GET /api/metrics": "overseer",
  // These lead to the procedures, whose own rules then hold.
  "GET /api/v1/:/:": "anyone",
  "POST /api/v1/:/:": "anyone",
  "GET /api/v1/openapi.json": "anyone",
  "GET /api/mcp": "anyone",
  "POST /api/mcp": "anyone",
  "POST /api/backup": "admin",
};

/** What answers without any proof. Each of these checks a secret of its own, or tells only how to sign in. */
export const OPEN_ROUTES = [
  "GET /api/setup",
  "POST /api/setup",
  "POST /api/link/describe",
  "POST /api/link/redeem",
  "POST /api/login/start",
  "POST /api/login/collect",
];
export const OPEN_PAGES = ["/join", "/login", "/setup"];

/** What a socket asks for, and the news of a project that this brings to its viewers alone. */
export const SOCKET_EVENTS = {
  "runs:watch": { arguments: ({ run }) => [null, run], brings: "run:changed" },
  "log:watch": { arguments: ({ jobId }) => [jobId], brings: "log:grew" },
  "log:unwatch": { arguments: ({ jobId }) => [jobId], brings: null },
};
/** These name a topic and nothing else. */
export const CONTENT_FREE_EVENTS = ["changed"];

const ADMINS = ["admin"];
const MAINTAINERS = [...ADMINS, "maintainer"];
const MEMBERS = [...MAINTAINERS, "member", "runToken"];
const VIEWERS = [...MEMBERS, "viewer", "readToken"];

/** The outsider maintains another project, and may add more. The two tokens are an admin's. */
export const CALLERS_OF = {
  worker: ["worker"],
  admin: ADMINS,
  overseer: [...ADMINS, "runToken", "readToken"],
  creator: [...ADMINS, "outsider"],
  maintainer: MAINTAINERS,
  member: MEMBERS,
  viewer: VIEWERS,
  self: [...MAINTAINERS, "member", "viewer", "outsider"],
  anyone: [...VIEWERS, "outsider"],
};
