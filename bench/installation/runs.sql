-- Copies a model for each run in `plan`. Columns that are not named keep the model's values.
CREATE TEMP TABLE model_job AS
SELECT id, "runId", "storyKey", row_number() OVER (PARTITION BY "runId" ORDER BY "createdAt", id) AS turn FROM "Job";

CREATE TEMP TABLE job AS
SELECT plan.id || substr(m.id, 13) AS id, m.id AS model_id, plan.id AS run_id, m."storyKey" AS story, agent, model, topic,
  at + pace * (turn - 1) AS started, at + pace * (turn - random() / 2) AS ended,
  CASE WHEN m.id IN (SELECT "jobId" FROM "Iteration") THEN round((0.05 + 3 * random() ^ 2)::numeric, 4) END AS usd
FROM plan JOIN model_job m ON m."runId" = plan.model_id
ORDER BY plan.n, turn;
CREATE INDEX ON job (run_id, story);
ANALYZE job;

INSERT INTO "Run"
SELECT copy.* FROM plan JOIN "Run" r ON r.id = model_id,
  LATERAL (SELECT sum(usd) AS usd, max(ended) AS ended FROM job WHERE run_id = plan.id) spent,
  jsonb_populate_record(r, jsonb_build_object(
    'id', plan.id, 'projectId', project_id, 'name', plan.name, 'branch', 'ralph/' || plan.name,
    'agent', plan.agent, 'model', plan.model, 'costUsd', usd, 'engine', jsonb_set(r.engine, '{spend,unpriced}', '0'),
    'startedById', person_id, 'startedByName', person_name, 'createdAt', at,
    'endedAt', CASE WHEN r."endedAt" IS NOT NULL THEN ended END)) copy
ORDER BY n;

INSERT INTO "Prd"
SELECT DISTINCT ON (prd_id) copy.* FROM plan JOIN "RunPrd" l ON l."runId" = model_id JOIN "Prd" p ON p.id = l."prdId",
  jsonb_populate_record(p, jsonb_build_object(
    'id', prd_id, 'projectId', project_id, 'name', topic, 'identity', prd_id, 'updatedAt', at)) copy
ORDER BY prd_id, n;

INSERT INTO "PrdVersion"
SELECT DISTINCT ON (prd_id, v.number) copy.* FROM plan JOIN "RunPrd" l ON l."runId" = model_id JOIN "PrdVersion" v USING ("prdId"),
  jsonb_populate_record(v, jsonb_build_object('prdId', prd_id, 'text', replace(v.text, 'Demo', plan.name), 'createdAt', at)) copy
ORDER BY prd_id, v.number, n;

INSERT INTO "RunPrd"
SELECT copy.* FROM plan JOIN "RunPrd" l ON l."runId" = model_id,
  jsonb_populate_record(l, jsonb_build_object('runId', plan.id, 'prdId', prd_id)) copy;

INSERT INTO "Story"
SELECT copy.* FROM plan JOIN "Story" s ON s."runId" = model_id,
  LATERAL (SELECT sum(usd) AS usd, min(started) AS started, max(ended) AS ended FROM job WHERE run_id = plan.id AND story = s.key) spent,
  jsonb_populate_record(s, jsonb_build_object(
    'runId', plan.id, 'title', replace(s.title, 'TOPIC', topic), 'costUsd', usd,
    'engine', jsonb_set(s.engine, '{spend,unpriced}', '0'),
    'startedAt', started, 'endedAt', CASE WHEN s."endedAt" IS NOT NULL THEN ended END)) copy
ORDER BY n;

INSERT INTO "Job"
SELECT copy.* FROM job JOIN "Job" j ON j.id = model_id,
  jsonb_populate_record(j, jsonb_build_object(
    'id', job.id, 'runId', run_id, 'lease', md5(job.id), 'createdAt', started, 'startedAt', started, 'endedAt', ended)) copy;

INSERT INTO "Iteration"
SELECT copy.* FROM job JOIN "Iteration" i ON i."jobId" = model_id,
  jsonb_populate_record(i, jsonb_build_object(
    'jobId', job.id, 'agent', job.agent, 'model', job.model, 'costUsd', usd, 'isEstimate', job.agent <> 'claude',
    'usage', jsonb_build_object(
      'fresh', round(usd * 9000), 'cacheRead', round(usd * 700000), 'cacheWrite', round(usd * 40000), 'output', round(usd * 15000)))) copy;

INSERT INTO "LogChunk"
SELECT job.id, "firstLine", "lineCount", stream, bytes, started FROM job JOIN "LogChunk" ON "jobId" = model_id;

INSERT INTO "Learning" (id, "projectId", "runId", "storyKey", text, "createdAt")
SELECT gen_random_uuid(), project_id, plan.id, 'US-' || story, 'Part ' || story || ' of the ' || topic || ' has tests of its own.', at + pace * story
FROM plan, generate_series(1, 3) story;

INSERT INTO "Delivery" (id, kind, key, summary, payload, "projectId", "runId", "userId", status, attempts, "createdAt")
SELECT gen_random_uuid(), kind, plan.id || kind || turn, 'News of ' || name, '{}', project_id, plan.id,
  CASE kind WHEN 'notification' THEN person_id END, CASE WHEN random() < 0.02 THEN 'failed' ELSE 'delivered' END, 1, at
FROM plan, unnest('{notification,tracker}'::text[]) kind, generate_series(1, 2) turn;

INSERT INTO "PullRequest" ("runId", repository, base, state, number, url, "createdAt")
SELECT plan.id, 'team/shop', 'main', 'merged', n, 'https://forge.example/team/shop/pulls/' || n, at
FROM plan JOIN "Run" r USING (id) WHERE r.status = 'completed' AND NOT r."isHidden" AND n % 2 = 0;
