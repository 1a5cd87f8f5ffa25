-- Format 1 of a job on PostgreSQL: this file, and the functions of the files beside it. docs/many-machines.md explains
-- the tables. Workers of different releases can share a job, because they change it only through those functions.
--
-- Look-ups go by an id or by a key that has the job in it, never by (job, ...): statistics know nothing of a new job,
-- and would have the planner scan all of it for each batch. There are no foreign keys, which would double the cost.

CREATE TABLE weft.format (product text NOT NULL, version integer NOT NULL);
INSERT INTO weft.format VALUES ('weft', 1);

CREATE TABLE weft.jobs (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    is_started boolean NOT NULL DEFAULT false, -- it has its settings, so workers may join
    pass integer NOT NULL DEFAULT 0, -- readings of lists begun so far
    pass_is_open boolean NOT NULL DEFAULT true,
    additions bigint NOT NULL DEFAULT 0, -- changes whenever a host gains a request
    pages bigint NOT NULL DEFAULT 0, -- of a crawl, admitted to be fetched
    last_line bigint NOT NULL DEFAULT 0 -- of a crawl
);

CREATE TABLE weft.settings (job integer, position integer, name text NOT NULL, value bytea NOT NULL,
    PRIMARY KEY (job, position));

CREATE TABLE weft.lists (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, job integer NOT NULL, name text);

CREATE SEQUENCE weft.tokens;

CREATE TABLE weft.workers (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job integer NOT NULL,
    name text NOT NULL,
    token bigint, -- the fencing token of its leases; NULL while it may hold none
    expires timestamptz,
    lease interval, -- by which it renews them
    capacity integer NOT NULL DEFAULT 1, -- its concurrency
    wanted integer NOT NULL DEFAULT 0, -- hosts that it could keep busy
    held integer NOT NULL DEFAULT 0,
    rate_share float8 NOT NULL DEFAULT 0,
    pass integer, -- that it is reading
    serial bigint NOT NULL DEFAULT 0, -- of its latest call that must not take effect twice,
    receipt bigint[] NOT NULL DEFAULT '{}' -- and the answer to that
) WITH (fillfactor = 30);

CREATE TABLE weft.hosts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job integer NOT NULL,
    key uuid NOT NULL UNIQUE,
    name text NOT NULL,
    has_work boolean NOT NULL DEFAULT false, -- stays true for as long as it is leased
    answered boolean NOT NULL DEFAULT false,
    set_aside boolean NOT NULL DEFAULT false,
    token bigint,
    not_before timestamptz NOT NULL DEFAULT now(),
    gap interval NOT NULL DEFAULT '0' -- between its requests
);
CREATE INDEX hosts_ready ON weft.hosts (job, not_before, id) WHERE has_work AND token IS NULL AND NOT set_aside;
CREATE INDEX hosts_leased ON weft.hosts (token) WHERE token IS NOT NULL;
CREATE INDEX hosts_set_aside ON weft.hosts (job) WHERE set_aside;

CREATE TABLE weft.requests (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    host bigint NOT NULL,
    key uuid NOT NULL UNIQUE,
    url text NOT NULL
);

-- Positions are drawn under the job's exclusive lock, so they appear in order, and a holder can claim by a cursor.
-- Requests that were handed on have negative ones, and go first.
CREATE SEQUENCE weft.positions;

CREATE TABLE weft.pending (
    request bigint PRIMARY KEY,
    host bigint NOT NULL, -- of its next hop
    position bigint NOT NULL DEFAULT nextval('weft.positions'),
    -- How far it had come when it was handed on; all NULL if it never was.
    first_host bigint, url text, attempts integer, redirects integer, spent_ms bigint, left_origin boolean,
    turned_to_get boolean
);
CREATE INDEX pending_handed_on ON weft.pending (first_host) WHERE first_host IS NOT NULL;
CREATE INDEX pending_by_host ON weft.pending (host, position);

-- A host waits while this many of its requests wait elsewhere, because the target of a redirect may be short-lived.
CREATE FUNCTION weft.most_handed_on() RETURNS integer LANGUAGE sql IMMUTABLE AS 'SELECT 1024';

CREATE TABLE weft.answers (
    request bigint PRIMARY KEY,
    outcome text NOT NULL, status integer, attempts integer NOT NULL, bytes bigint NOT NULL, elapsed_ms bigint NOT NULL,
    final_url text, content_type text, cause text, error text, path text, sha256 text, body bytea
);

CREATE TABLE weft.entries (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job integer NOT NULL,
    list bigint NOT NULL, -- 0 in a crawl
    line bigint NOT NULL,
    request bigint NOT NULL, -- 0 if there is a problem
    url text NOT NULL, input text NOT NULL, problem text, referrer text,
    content uuid, occurrence bigint,
    met jsonb -- on a first occurrence: how many times each pass has met this content
);
CREATE UNIQUE INDEX entries_by_content ON weft.entries (request, content, occurrence);
CREATE INDEX entries_in_order ON weft.entries (job, list, line, id);

-- Each count is the sum over its shards, so that workers do not queue for one row.
CREATE TABLE weft.tally (job integer, shard integer, outcome text, cause text, count bigint NOT NULL,
    PRIMARY KEY (job, shard, outcome, cause)) WITH (fillfactor = 30);

CREATE TABLE weft.pages (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job integer NOT NULL,
    key uuid NOT NULL UNIQUE,
    url text NOT NULL, host text NOT NULL, depth bigint NOT NULL, hops integer NOT NULL,
    referrer bigint NOT NULL, -- 0 for a start
    verdict text NOT NULL, cause text,
    is_start boolean NOT NULL DEFAULT false,
    request bigint -- NULL until it is admitted
);
CREATE UNIQUE INDEX pages_by_request ON weft.pages (request) WHERE request IS NOT NULL;
CREATE INDEX pages_to_admit ON weft.pages (job, depth, id) WHERE request IS NULL;

CREATE TABLE weft.links (source bigint, target bigint, steps smallint NOT NULL, PRIMARY KEY (source, target));

CREATE TABLE weft.redirects (request bigint PRIMARY KEY, target bigint NOT NULL);
CREATE INDEX redirects_by_target ON weft.redirects (target);

CREATE TABLE weft.robots (job integer, origin text, saved timestamptz NOT NULL, text bytea NOT NULL,
    PRIMARY KEY (job, origin));

CREATE VIEW weft.records AS
SELECT e.id, e.job, e.list, e.request, e.line, e.url, e.input, e.referrer,
    CASE WHEN e.problem IS NULL THEN coalesce(a.outcome, 'pending') ELSE 'invalid' END AS outcome,
    a.status, coalesce(a.attempts, 0) AS attempts, a.bytes, a.elapsed_ms, a.final_url, a.content_type,
    CASE WHEN e.problem IS NULL THEN a.cause ELSE 'not a usable URL' END AS cause,
    coalesce(e.problem, a.error) AS error, a.path, a.sha256, a.body
FROM weft.entries e LEFT JOIN weft.answers a USING (request);

CREATE VIEW weft.results AS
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

CREATE FUNCTION weft.drop_job(job_name text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    the_job integer := (SELECT id FROM weft.jobs WHERE name = job_name);
BEGIN
    IF the_job IS NULL THEN
        RAISE 'there is no job named %', job_name;
    END IF;
    PERFORM weft.lock_job(the_job, true);
    DELETE FROM weft.workers WHERE job = the_job;
    DELETE FROM weft.answers WHERE request IN (SELECT request FROM weft.entries WHERE job = the_job);
    DELETE FROM weft.redirects WHERE request IN (SELECT request FROM weft.entries WHERE job = the_job);
    DELETE FROM weft.pending WHERE host IN (SELECT id FROM weft.hosts WHERE job = the_job);
    DELETE FROM weft.requests WHERE host IN (SELECT id FROM weft.hosts WHERE job = the_job);
    DELETE FROM weft.links WHERE source IN (SELECT id FROM weft.pages WHERE job = the_job);
    DELETE FROM weft.pages WHERE job = the_job;
    DELETE FROM weft.robots WHERE job = the_job;
    DELETE FROM weft.entries WHERE job = the_job;
    DELETE FROM weft.hosts WHERE job = the_job;
    DELETE FROM weft.tally WHERE job = the_job;
    DELETE FROM weft.lists WHERE job = the_job;
    DELETE FROM weft.settings WHERE job = the_job;
    DELETE FROM weft.jobs WHERE id = the_job;
END $$;
