-- Decides who and what there is, and when each run took place. `wanted` and `model` are given.
SELECT setseed(0.42);

-- Early items far more often than late ones.
CREATE FUNCTION pg_temp.skewed(count int) RETURNS int RETURN floor(count * random() ^ 3)::int;
CREATE FUNCTION pg_temp.pick(items text[]) RETURNS text RETURN items[1 + pg_temp.skewed(cardinality(items))];
CREATE FUNCTION pg_temp.topic() RETURNS text RETURN
  pg_temp.pick('{new,mobile,shared,monthly,internal,public,legacy,offline,regional,secure,bulk,guided}') || ' ' ||
  pg_temp.pick('{checkout,search,invoice,profile,basket,report,catalogue,calendar,inbox,gallery,ledger,survey,wizard,
    tracker,importer,glossary,roster,voucher,timeline,sitemap,podcast,helpdesk,warehouse,newsletter,thermostat}');

CREATE TEMP TABLE project AS
SELECT 0 AS n, id FROM "Project"
UNION ALL SELECT n, gen_random_uuid()::text FROM wanted, generate_series(1, projects - 1) n;

INSERT INTO "Project"
SELECT copy.* FROM "Project" p, project, jsonb_populate_record(p, jsonb_build_object(
  'id', project.id, 'name', replace(pg_temp.topic(), ' ', '-') || '-' || n, 'source', p.source || '-' || n,
  'createdAt', now() - interval '1 year')) copy
WHERE n > 0;

INSERT INTO "User" (id, email, name)
SELECT gen_random_uuid(), 'person' || n || '@example.com', 'Person ' || n FROM wanted, generate_series(1, people) n;
CREATE TEMP TABLE person AS SELECT row_number() OVER (ORDER BY "createdAt", name) - 1 AS n, id, name FROM "User";

-- The member who is timed has a busy project, a middling one and a quiet one.
INSERT INTO "Membership" ("userId", "projectId", role)
SELECT person.id, project.id, 'maintainer' FROM wanted, person, project
WHERE CASE person.n
  WHEN 0 THEN false
  WHEN 1 THEN project.n IN (1, projects / 2, projects - 1)
  ELSE random() < 0.02 + 0.5 / (1 + project.n) END;

CREATE TEMP TABLE drawn AS
SELECT n, n > runs - unfinished AS is_unfinished, pg_temp.skewed(projects) AS project, pg_temp.skewed(people) AS person,
  (n * 0.618034) % 1 AS lot, pg_temp.topic() AS topic, pg_temp.skewed(4) + 1 AS agent, random() < 0.2 AS repeats_prd,
  -- Use grows over the year.
  (now() - interval '1 hour' - interval '365 days' * (1 - n::float8 / runs) ^ 1.3)::timestamp(3) AS at,
  interval '1 minute' * (1 + 8 * random()) AS pace
FROM wanted, generate_series(1, runs) n;

CREATE TEMP TABLE plan AS
SELECT drawn.n, left(md5(drawn.n::text), 12) AS id, model.id AS model_id, topic, at,
  -- Nothing may end in the future.
  least(pace, (now()::timestamp - at) / 100) AS pace,
  replace(topic, ' ', '-') || '-' || drawn.n AS name, project.id AS project_id,
  person.id AS person_id, person.name AS person_name,
  ('{claude,codex,gemini,opencode}'::text[])[agent] AS agent,
  ('{large,medium,small}'::text[])[1 + drawn.n % 3] || '-' || agent AS model,
  md5(CASE WHEN repeats_prd THEN project.id || model.id ELSE drawn.n::text END)::uuid::text AS prd_id
FROM drawn JOIN project ON project.n = drawn.project JOIN person ON person.n = drawn.person,
  LATERAL (
    SELECT id FROM (SELECT *, sum(share) OVER (ORDER BY kind) AS bound FROM model) m
    WHERE CASE WHEN is_unfinished THEN kind = 'paused' ELSE bound > lot END ORDER BY bound, share DESC LIMIT 1
  ) model
ORDER BY drawn.n;
ANALYZE plan;
