-- The views and functions, here and in the files beside this one, are made anew after each upgrade. What users may have
-- built on, or granted, is replaced in place.

CREATE OR REPLACE VIEW weft.records AS
SELECT e.id, e.job, e.list, e.request, e.line, e.url, e.input, e.referrer,
    CASE WHEN e.problem IS NULL THEN coalesce(a.outcome, 'pending') ELSE 'invalid' END AS outcome,
    a.status, coalesce(a.attempts, 0) AS attempts, a.bytes, a.elapsed_ms, a.final_url, a.content_type,
    -- A problem that names an option is one of a few, and tells the remedy.
    CASE WHEN e.problem IS NULL THEN a.cause WHEN strpos(e.problem, ' --') > 0 THEN e.problem
        ELSE 'not a usable URL' END AS cause,
    coalesce(e.problem, a.error) AS error, a.path, a.sha256, a.body, a.details, e.page, e.first_page
FROM weft.entries e LEFT JOIN weft.answers a USING (request);

CREATE OR REPLACE VIEW weft.results AS
SELECT j.name AS job, l.name AS list, line, r.url, h.name AS host, outcome, status, final_url, cause, error, attempts,
    bytes, content_type, elapsed_ms, input::json, path, sha256, body, nullif(referrer, '') AS referrer
FROM weft.records r JOIN weft.jobs j ON j.id = r.job LEFT JOIN weft.lists l ON l.id = r.list
    LEFT JOIN weft.requests q ON q.id = r.request LEFT JOIN weft.hosts h ON h.id = q.host;

-- Stands for a text in an index, which could not hold a long URL.
CREATE FUNCTION weft.key_of(the_job integer, words text) RETURNS uuid LANGUAGE sql STABLE AS $$
    SELECT encode(substr(sha256(convert_to(the_job::text || ' ' || words, 'UTF8')), 1, 16), 'hex')::uuid
$$;

-- Whoever adds work holds this lock alone. Workers that only record results share it.
CREATE FUNCTION weft.lock_job(the_job integer, alone boolean) RETURNS void LANGUAGE sql AS $$
    SELECT CASE WHEN alone THEN pg_advisory_xact_lock(1464157780, the_job)
        ELSE pg_advisory_xact_lock_shared(1464157780, the_job) END
$$;

-- A host waits while this many of its requests wait elsewhere, because the target of a redirect may be short-lived.
CREATE FUNCTION weft.most_handed_on() RETURNS integer LANGUAGE sql IMMUTABLE AS 'SELECT 1024';

-- Hosts are leased in this order. It changes seldom, so most updates of a backlog touch no index.
CREATE FUNCTION weft.priority_of(backlog bigint) RETURNS smallint LANGUAGE sql IMMUTABLE AS $$
    SELECT floor(ln(greatest(backlog, 1)::float8) / ln(2::float8))::smallint
$$;

-- Counts entries under their outcomes, or with a `sign` of -1 takes them off; `pending` rows are added besides. One
-- sorted statement, so that workers cannot deadlock over a shard.
CREATE FUNCTION weft.count_rows(the_job integer, the_shard integer, entry_ids bigint[], sign integer, pending bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO weft.tally AS t
    SELECT the_job, the_shard, outcome, coalesce(cause, ''), sign * count(*) FROM weft.records
    WHERE id = ANY (entry_ids) GROUP BY 3, 4
    UNION ALL SELECT the_job, the_shard, 'pending', '', pending ORDER BY 3, 4
    ON CONFLICT (job, shard, outcome, cause) DO UPDATE SET count = t.count + excluded.count;
END $$;

CREATE OR REPLACE FUNCTION weft.drop_job(job_name text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    the_job integer := (SELECT id FROM weft.jobs WHERE name = job_name);
BEGIN
    IF the_job IS NULL THEN
        RAISE 'there is no job named %', job_name;
    END IF;
    PERFORM weft.lock_job(the_job, true);
    DELETE FROM weft.workers WHERE job = the_job;
    DELETE FROM weft.answers WHERE request IN (SELECT request FROM weft.entries WHERE job = the_job);
    DELETE FROM weft.anchors WHERE request IN (SELECT request FROM weft.entries WHERE job = the_job);
    DELETE FROM weft.redirects WHERE request IN (SELECT request FROM weft.entries WHERE job = the_job);
    DELETE FROM weft.pending WHERE host IN (SELECT id FROM weft.hosts WHERE job = the_job);
    DELETE FROM weft.requests WHERE host IN (SELECT id FROM weft.hosts WHERE job = the_job);
    DELETE FROM weft.links WHERE source IN (SELECT id FROM weft.pages WHERE job = the_job);
    DELETE FROM weft.pages WHERE job = the_job;
    DELETE FROM weft.robots WHERE job = the_job;
    DELETE FROM weft.names WHERE job = the_job;
    DELETE FROM weft.refreshes WHERE job = the_job;
    DELETE FROM weft.sites WHERE job = the_job;
    DELETE FROM weft.entries WHERE job = the_job;
    DELETE FROM weft.hosts WHERE job = the_job;
    DELETE FROM weft.tally WHERE job = the_job;
    DELETE FROM weft.timeline WHERE job = the_job;
    DELETE FROM weft.lists WHERE job = the_job;
    DELETE FROM weft.settings WHERE job = the_job;
    DELETE FROM weft.jobs WHERE id = the_job;
END $$;
