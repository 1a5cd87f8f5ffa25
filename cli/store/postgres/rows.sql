-- Adding work. All of this runs under the job's exclusive lock.

CREATE FUNCTION weft.add_hosts(the_job integer, names text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO weft.hosts (job, key, name)
    SELECT the_job, weft.key_of(the_job, name), name FROM unnest(names) WITH ORDINALITY AS given (name, n)
    WHERE name IS NOT NULL GROUP BY name ORDER BY min(n)
    ON CONFLICT (key) DO NOTHING;
END $$;

CREATE FUNCTION weft.note_work(the_job integer, host_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE weft.hosts SET has_work = true WHERE id = ANY (host_ids) AND NOT has_work;
    UPDATE weft.jobs SET additions = additions + 1 WHERE id = the_job AND host_ids <> '{}';
END $$;

CREATE FUNCTION weft.make_pending(the_job integer, request_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    host_ids bigint[];
BEGIN
    WITH added AS (
        INSERT INTO weft.pending (request, host)
        SELECT id, host FROM weft.requests WHERE id = ANY (request_ids) ORDER BY id RETURNING host)
    SELECT ARRAY(SELECT DISTINCT host FROM added) INTO host_ids;
    PERFORM weft.note_work(the_job, host_ids);
END $$;

CREATE FUNCTION weft.count_as_pending(the_job integer, more bigint) RETURNS void LANGUAGE sql AS $$
    INSERT INTO weft.tally AS t VALUES (the_job, 0, 'pending', '', more)
    ON CONFLICT (job, shard, outcome, cause) DO UPDATE SET count = t.count + more
$$;

-- A list without a name is a new one each time.
CREATE FUNCTION weft.list(the_job integer, list_name text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    list_id bigint;
BEGIN
    PERFORM weft.lock_job(the_job, true);
    SELECT id INTO list_id FROM weft.lists WHERE job = the_job AND name = list_name;
    IF NOT FOUND THEN
        INSERT INTO weft.lists (job, name) VALUES (the_job, list_name) RETURNING id INTO list_id;
    END IF;
    RETURN list_id;
END $$;

CREATE TYPE weft.new_row AS (list bigint, line bigint, given text, input text, url text, host text, problem text);

-- The nth row of a pass with some content is the job's nth row with that content. Each pass keeps its own count, so
-- several can be under way at once. Returns the new entries whose results are known already.
CREATE FUNCTION weft.add_rows(the_job integer, the_pass integer, new_rows weft.new_row[]) RETURNS bigint[]
LANGUAGE plpgsql AS $$
DECLARE
    other_passes text[] := ARRAY(SELECT pass::text FROM weft.workers WHERE job = the_job AND pass <> the_pass);
    new_requests bigint[];
    new_count bigint;
    known bigint[];
BEGIN
    PERFORM weft.add_hosts(the_job, ARRAY(SELECT host FROM unnest(new_rows)));
    WITH added AS (
        INSERT INTO weft.requests (host, key, url)
        SELECT (SELECT id FROM weft.hosts WHERE key = weft.key_of(the_job, r.host)), weft.key_of(the_job, r.url), r.url
        FROM unnest(new_rows) r WHERE r.url IS NOT NULL
        ON CONFLICT (key) DO NOTHING RETURNING id)
    SELECT ARRAY(SELECT id FROM added) INTO new_requests;
    PERFORM weft.make_pending(the_job, new_requests);

    WITH keyed AS MATERIALIZED (
        SELECT r.*, coalesce((SELECT id FROM weft.requests WHERE key = weft.key_of(the_job, r.url)), 0) AS request,
            weft.key_of(the_job, r.input || E'\n' || r.given) AS content
        FROM unnest(new_rows) WITH ORDINALITY r
    ), numbered AS (
        SELECT r.*, head.id AS head,
            coalesce((head.met ->> the_pass::text)::bigint, 0) + row_number() OVER equal AS occurrence,
            coalesce((head.met ->> the_pass::text)::bigint, 0) + count(*) OVER equal AS times_met
        FROM keyed r LEFT JOIN LATERAL (
            SELECT id, met FROM weft.entries e
            WHERE (e.request, e.content, e.occurrence) = (r.request, r.content, 1) LIMIT 1) head ON true
        WINDOW equal AS (PARTITION BY r.request, r.content ORDER BY r.ordinality
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
    ), matched AS (
        SELECT r.*, old.id AS entry, old.list = r.list AND old.line <> r.line AS has_moved
        FROM numbered r LEFT JOIN LATERAL (
            SELECT id, list, line FROM weft.entries e
            WHERE r.head IS NOT NULL AND (e.request, e.content, e.occurrence) = (r.request, r.content, r.occurrence)
            LIMIT 1) old ON true
    ), changes AS (
        SELECT id, max(line) AS line, max(times_met) AS times_met
        FROM (SELECT entry, line, NULL::bigint FROM matched WHERE has_moved
            UNION ALL SELECT head, NULL, times_met FROM matched WHERE head IS NOT NULL) AS c (id, line, times_met)
        GROUP BY id
    ), changed AS (
        UPDATE weft.entries e SET line = coalesce(c.line, e.line), met = CASE WHEN c.times_met IS NULL THEN e.met ELSE
            coalesce((SELECT jsonb_object_agg(key, value) FROM jsonb_each(e.met) WHERE key = ANY (other_passes)), '{}')
            || jsonb_build_object(the_pass, c.times_met) END
        FROM changes c WHERE e.id = c.id
    ), added AS (
        INSERT INTO weft.entries (job, list, line, request, url, input, problem, content, occurrence, met)
        SELECT the_job, list, line, request, given, input, problem, content, occurrence,
            CASE WHEN occurrence = 1 THEN jsonb_build_object(the_pass, times_met) END
        FROM matched WHERE entry IS NULL ORDER BY ordinality RETURNING id, request)
    SELECT count(*), array_agg(id) FILTER (
        WHERE request = 0 OR (SELECT true FROM weft.answers a WHERE a.request = added.request))
    INTO new_count, known FROM added;

    PERFORM weft.count_as_pending(the_job, new_count);
    RETURN known;
END $$;

CREATE TYPE weft.trail AS (request bigint, host text, url text, attempts integer, redirects integer, spent_ms bigint,
    left_origin boolean, turned_to_get boolean);

CREATE FUNCTION weft.hand_on(the_job integer, trails weft.trail[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    t weft.trail;
    host_id bigint;
    host_ids bigint[] := '{}';
BEGIN
    PERFORM weft.add_hosts(the_job, ARRAY(SELECT host FROM unnest(trails)));
    FOREACH t IN ARRAY trails LOOP
        SELECT id INTO host_id FROM weft.hosts WHERE key = weft.key_of(the_job, t.host);
        UPDATE weft.pending
        SET position = nextval('weft.positions') - (1::bigint << 62), first_host = coalesce(first_host, host),
            host = host_id, url = t.url, attempts = t.attempts, redirects = t.redirects, spent_ms = t.spent_ms,
            left_origin = t.left_origin, turned_to_get = t.turned_to_get
        WHERE request = t.request;
        host_ids := host_ids || host_id;
    END LOOP;
    PERFORM weft.note_work(the_job, host_ids);
END $$;

-- For a new run, when no host is leased: hosts get another chance, and requests begin again at their first URL.
CREATE FUNCTION weft.start_afresh(the_job integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    begun bigint[];
BEGIN
    UPDATE weft.hosts SET set_aside = false WHERE job = the_job AND set_aside;
    WITH gone AS (
        DELETE FROM weft.pending
        WHERE first_host IS NOT NULL AND (SELECT job FROM weft.hosts WHERE id = first_host) = the_job RETURNING request)
    SELECT ARRAY(SELECT request FROM gone) INTO begun;
    PERFORM weft.make_pending(the_job, begun);
END $$;

CREATE FUNCTION weft.retry(the_job integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    failed bigint[] := ARRAY(
        SELECT DISTINCT request FROM weft.records WHERE job = the_job AND outcome IN ('broken', 'unverified'));
    failed_rows bigint;
BEGIN
    DELETE FROM weft.answers WHERE request = ANY (failed);
    PERFORM weft.make_pending(the_job, failed);
    WITH gone AS (DELETE FROM weft.tally WHERE job = the_job AND outcome IN ('broken', 'unverified') RETURNING count)
    SELECT coalesce(sum(count), 0) INTO failed_rows FROM gone;
    PERFORM weft.count_as_pending(the_job, failed_rows);
END $$;
