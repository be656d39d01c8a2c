-- Copies each run's entries, and fills up with copies of those about accounts, settings and PRDs.
CREATE TEMP TABLE model_entry AS
SELECT *, data::text AS json, substring(data::text FROM '[0-9a-f]{40}') AS commit,
  row_number() OVER (PARTITION BY "runId" ORDER BY id) - 1 AS turn
FROM "AuditEntry";
ANALYZE model_entry;

CREATE TEMP TABLE entry AS
SELECT m.id AS model_id, n, plan.at + pace * turn / 3 AS at FROM plan JOIN model_entry m ON m."runId" = plan.model_id;

INSERT INTO entry
SELECT others[1 + i % cardinality(others)], n, least(at + interval '1 day' * random(), now() - interval '10 minutes')
FROM wanted, (SELECT array_agg(id) AS others FROM model_entry WHERE "runId" IS NULL) m,
  generate_series(1, entries - (SELECT count(*)::int FROM entry)) i, plan
WHERE n = 1 + (i / 7) % runs;
ANALYZE entry;

INSERT INTO "AuditEntry" (at, "actorKind", "actorId", "actorName", address, action, summary, "projectId", "runId", "storyKey", data)
SELECT entry.at,
  CASE WHEN is_person THEN 'user' ELSE "actorKind" END,
  CASE WHEN is_person THEN person_id ELSE "actorId" END,
  CASE WHEN is_person THEN person_name ELSE "actorName" END,
  CASE WHEN is_person THEN '192.0.2.' || n % 250 END,
  action, replace(summary, 'TOPIC', topic),
  CASE WHEN "projectId" IS NOT NULL THEN project_id END,
  CASE WHEN "runId" IS NOT NULL THEN plan.id END,
  "storyKey",
  replace(replace(replace(json, 'TOPIC', topic), plan.model_id, plan.id), coalesce(commit, ''), md5(n || m.id::text) || '00000000')::jsonb
FROM entry JOIN plan USING (n) JOIN model_entry m ON m.id = entry.model_id,
  LATERAL (SELECT "actorKind" IN ('user', 'owner') AS is_person) actor
ORDER BY entry.at;
