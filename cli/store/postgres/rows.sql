-- Adding work. All but dequeue() runs under the job's exclusive lock.

CREATE FUNCTION weft.add_hosts(the_job integer, names text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO weft.hosts (job, key, name)
    SELECT the_job, weft.key_of(the_job, name), name FROM unnest(names) WITH ORDINALITY AS given (name, n)
    WHERE name IS NOT NULL GROUP BY name ORDER BY min(n)
    ON CONFLICT (key) DO NOTHING;
END $$;

-- `host_ids` has a host once for each request that it has gained.
CREATE FUNCTION weft.note_work(the_job integer, host_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    addition bigint;
BEGIN
    UPDATE weft.jobs SET additions = additions + 1 WHERE id = the_job AND host_ids <> '{}'
    RETURNING additions INTO addition;
    UPDATE weft.hosts SET has_work = true, refilled = addition, backlog = backlog + gained,
        priority = weft.priority_of(backlog + gained)
    FROM (SELECT host, count(*) AS gained FROM unnest(host_ids) AS host GROUP BY host) AS work WHERE id = host;
END $$;

CREATE FUNCTION weft.make_pending(the_job integer, request_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    host_ids bigint[];
BEGIN
    WITH added AS (
        INSERT INTO weft.pending (request, host)
        SELECT id, host FROM weft.requests WHERE id = ANY (request_ids) ORDER BY id RETURNING host)
    SELECT ARRAY(SELECT host FROM added) INTO host_ids;
    PERFORM weft.note_work(the_job, host_ids);
END $$;

-- Needs only the shared lock, since the hosts are the caller's own.
CREATE FUNCTION weft.dequeue(request_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    WITH gone AS (DELETE FROM weft.pending WHERE request = ANY (request_ids) RETURNING host)
    UPDATE weft.hosts SET backlog = backlog - lost
    FROM (SELECT host, count(*) AS lost FROM gone GROUP BY host) AS work WHERE id = host;
END $$;

-- A list without a name is a new one each time.
CREATE FUNCTION weft.begin_list(the_job integer, the_pass integer, list_name text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    list_id bigint;
BEGIN
    UPDATE weft.lists SET pass = the_pass WHERE job = the_job AND name = list_name RETURNING id INTO list_id;
    IF NOT FOUND THEN
        INSERT INTO weft.lists (job, name) VALUES (the_job, list_name) RETURNING id INTO list_id;
    END IF;
    RETURN list_id;
END $$;

CREATE TYPE weft.next_page AS (after bigint, given text, url text, host text, data text, page bigint);

-- A page that is fetched again may name another successor than before, which is then left out.
CREATE FUNCTION weft.add_next_pages(the_job integer, pages weft.next_page[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    new_requests bigint[];
    new_count bigint;
BEGIN
    PERFORM weft.add_hosts(the_job, ARRAY(SELECT host FROM unnest(pages)));
    WITH requested AS (
        INSERT INTO weft.requests (host, key, url, data)
        SELECT (SELECT id FROM weft.hosts WHERE key = weft.key_of(the_job, p.host)), weft.key_of(the_job, p.url), p.url,
            p.data
        FROM unnest(pages) p
        WHERE (SELECT true FROM weft.entries WHERE page = p.page AND first_page = (
            SELECT coalesce(first_page, id) FROM weft.entries WHERE request = p.after LIMIT 1)) IS NULL
        ON CONFLICT (key) DO NOTHING RETURNING id, url
    ), added AS (
        INSERT INTO weft.entries (job, list, line, request, url, input, page, first_page)
        SELECT the_job, e.list, e.line, p.request, p.given, e.input, p.page, coalesce(e.first_page, e.id)
        FROM (SELECT *, (ids ->> url)::bigint AS request FROM unnest(pages),
            (SELECT jsonb_object_agg(url, id) AS ids FROM requested) AS new) p,
            LATERAL (SELECT * FROM weft.entries WHERE request = p.after OFFSET 0) e
        WHERE p.request IS NOT NULL
        RETURNING request)
    SELECT count(*), coalesce(array_agg(DISTINCT request), '{}') INTO new_count, new_requests FROM added;
    PERFORM weft.make_pending(the_job, new_requests), weft.count_rows(the_job, 0, '{}', 1, new_count);
    -- A cursor may soon expire, so these go first, with the requests that were handed on.
    UPDATE weft.pending SET position = position - (1::bigint << 62) WHERE request = ANY (new_requests);
END $$;

-- Gives new entries the later pages that the first row of their request has. Returns the entries for those.
CREATE FUNCTION weft.copy_pages(entry_ids bigint[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    copies bigint[];
BEGIN
    WITH added AS (
        INSERT INTO weft.entries (job, list, line, request, url, input, page, first_page)
        SELECT own.job, own.list, own.line, later.request, later.url, own.input, later.page, own.id
        FROM weft.entries own, LATERAL (
            SELECT * FROM weft.entries WHERE first_page = (
                SELECT min(id) FROM (SELECT id FROM weft.entries WHERE request = own.request OFFSET 0) AS equal)
            ORDER BY page OFFSET 0) later
        WHERE own.id = ANY (entry_ids) RETURNING id)
    SELECT ARRAY(SELECT id FROM added) INTO copies;
    RETURN copies;
END $$;

-- `list` is an index into `list_ids`, from 0.
CREATE TYPE weft.new_row AS (list integer, line bigint, given text, input text, url text, host text, problem text,
    data text, page bigint, name text);

-- The nth row of a pass with some content is the job's nth row with that content. Each pass keeps its own count, so
-- several can be under way at once. Returns the new entries whose results are known already.
CREATE FUNCTION weft.add_rows(the_job integer, the_pass integer, list_ids bigint[], new_rows weft.new_row[])
RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    other_passes text[] := ARRAY(SELECT pass::text FROM weft.workers WHERE job = the_job AND pass <> the_pass);
    new_requests bigint[];
    new_count bigint;
    repeats bigint[];
    copies bigint[];
    known bigint[];
BEGIN
    PERFORM weft.add_hosts(the_job, ARRAY(SELECT host FROM unnest(new_rows)));
    WITH added AS (
        INSERT INTO weft.requests (host, key, url, data)
        SELECT (SELECT id FROM weft.hosts WHERE key = weft.key_of(the_job, r.host)), weft.key_of(the_job, r.url), r.url,
            r.data
        FROM unnest(new_rows) r WHERE r.url IS NOT NULL
        ON CONFLICT (key) DO NOTHING RETURNING id)
    SELECT ARRAY(SELECT id FROM added) INTO new_requests;

    WITH keyed AS MATERIALIZED (
        SELECT r.*, coalesce((SELECT id FROM weft.requests WHERE key = weft.key_of(the_job, r.url)), 0) AS request,
            weft.key_of(the_job, r.input || E'\n' || r.given) AS content, list_ids[r.list + 1] AS list_id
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
        SELECT r.*, old.id AS entry, old.list = r.list_id AND old.line <> r.line AS has_moved
        FROM numbered r LEFT JOIN LATERAL (
            SELECT id, list, line FROM weft.entries e
            WHERE (r.head IS NOT NULL OR r.request = 0) -- a first occurrence may have been removed as stale
                AND (e.request, e.content, e.occurrence) = (r.request, r.content, r.occurrence)
            LIMIT 1) old ON true
    ), changes AS (
        SELECT id, max(line) AS line, max(times_met) AS times_met
        FROM (SELECT entry, line, NULL::bigint FROM matched WHERE has_moved
            UNION ALL SELECT later.id, m.line, NULL FROM matched m, LATERAL (
                SELECT id FROM weft.entries WHERE m.has_moved AND m.page > 0 AND first_page = m.entry OFFSET 0) later
            UNION ALL SELECT head, NULL, times_met FROM matched WHERE head IS NOT NULL) AS c (id, line, times_met)
        GROUP BY id
    ), changed AS (
        UPDATE weft.entries e SET line = coalesce(c.line, e.line), met = CASE WHEN c.times_met IS NULL THEN e.met ELSE
            coalesce((SELECT jsonb_object_agg(key, value) FROM jsonb_each(e.met) WHERE key = ANY (other_passes)), '{}')
            || jsonb_build_object(the_pass, c.times_met) END
        FROM changes c WHERE e.id = c.id
    ), added AS (
        INSERT INTO weft.entries (job, list, line, request, url, input, problem, content, occurrence, met, page)
        SELECT the_job, list_id, line, request, given, input, problem, content, occurrence,
            CASE WHEN occurrence = 1 THEN jsonb_build_object(the_pass, times_met) END, page
        FROM matched WHERE entry IS NULL ORDER BY ordinality RETURNING id, request, page)
    SELECT count(*), array_agg(id) FILTER (
        WHERE request = 0 OR (SELECT true FROM weft.answers a WHERE a.request = added.request)),
        array_agg(id) FILTER (WHERE page > 0 AND (SELECT true FROM weft.answers a WHERE a.request = added.request))
    INTO new_count, known, repeats FROM added;
    IF repeats IS NOT NULL THEN
        copies := weft.copy_pages(repeats);
        new_count := new_count + cardinality(copies);
        known := known || ARRAY(SELECT id FROM weft.records WHERE id = ANY (copies) AND outcome <> 'pending');
    END IF;

    -- Last, because no other worker can lease a host while it is being changed.
    PERFORM weft.make_pending(the_job, new_requests), weft.count_rows(the_job, 0, '{}', 1, new_count);
    RETURN known;
END $$;

-- Removes the invalid rows that a pass has not met in the lists that it read again.
CREATE FUNCTION weft.remove_stale_rows(the_job integer, the_pass integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    list_ids bigint[] := ARRAY(SELECT id FROM weft.lists WHERE job = the_job AND pass = the_pass);
    stale bigint[] := ARRAY(
        SELECT id FROM weft.entries e
        WHERE list_ids <> '{}' AND request = 0 AND list = ANY (list_ids) AND occurrence > coalesce((
            SELECT (met ->> the_pass::text)::bigint FROM weft.entries
            WHERE (request, content, occurrence) = (0, e.content, 1)), 0));
BEGIN
    PERFORM weft.count_rows(the_job, 0, stale, -1, 0);
    DELETE FROM weft.entries WHERE id = ANY (stale);
END $$;

CREATE TYPE weft.progress AS (request bigint, host text, url text, attempts integer, redirects integer,
    spent_ms bigint, left_origin boolean, turned_to_get boolean, from_public boolean, chain text,
    has_restarted boolean);

CREATE FUNCTION weft.hand_on(the_job integer, moves weft.progress[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    request_ids bigint[] := ARRAY(SELECT request FROM unnest(moves));
    first_hosts bigint[] := ARRAY(
        SELECT (SELECT coalesce(first_host, host) FROM weft.pending WHERE request = m.request) FROM unnest(moves) m);
    host_ids bigint[];
BEGIN
    PERFORM weft.add_hosts(the_job, ARRAY(SELECT host FROM unnest(moves))), weft.dequeue(request_ids);
    WITH added AS (
        INSERT INTO weft.pending
        SELECT request, (SELECT id FROM weft.hosts WHERE key = weft.key_of(the_job, m.host)),
            nextval('weft.positions') - (1::bigint << 62), first_hosts[ordinality], url, attempts, redirects, spent_ms,
            left_origin, turned_to_get, from_public, chain, has_restarted
        FROM unnest(moves) WITH ORDINALITY m RETURNING host)
    SELECT ARRAY(SELECT host FROM added) INTO host_ids;
    PERFORM weft.note_work(the_job, host_ids);
END $$;

-- For a new run, when no host is leased: hosts get another chance, and requests begin again at their first URL.
CREATE FUNCTION weft.start_afresh(the_job integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    begun bigint[] := ARRAY(SELECT request FROM weft.pending
        WHERE first_host IS NOT NULL AND (SELECT job FROM weft.hosts WHERE id = first_host) = the_job);
BEGIN
    UPDATE weft.hosts SET set_aside = false WHERE job = the_job AND set_aside;
    PERFORM weft.dequeue(begun), weft.make_pending(the_job, begun);
END $$;

CREATE TYPE weft.reopening AS (request bigint, version bigint);

-- The version of a result is the transaction that stored it. One that another worker has renewed meanwhile stands.
CREATE FUNCTION weft.reopen(the_job integer, asked weft.reopening[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    request_ids bigint[] := ARRAY(SELECT request FROM unnest(asked) r
        WHERE version = (SELECT xmin::text::bigint FROM weft.answers WHERE request = r.request)
            AND (SELECT true FROM weft.pending WHERE request = r.request) IS NULL); -- as in a refresh
    entry_ids bigint[] := ARRAY(SELECT id FROM weft.entries WHERE request = ANY (request_ids));
BEGIN
    PERFORM weft.count_rows(the_job, 0, entry_ids, -1, cardinality(entry_ids));
    DELETE FROM weft.answers WHERE request = ANY (request_ids);
    PERFORM weft.make_pending(the_job, request_ids);
END $$;
