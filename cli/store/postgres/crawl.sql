-- A crawl, as store/batch.h describes it. All but pass_on() runs under the job's exclusive lock.

-- `source` is a request, or 0 for a start.
CREATE TYPE weft.link AS (source bigint, url text, host text, verdict text, cause text, roles integer);

-- A link is one step, and a redirect or a start none.
CREATE FUNCTION weft.add_links(the_job integer, new_links weft.link[], the_steps integer) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    WITH given AS MATERIALIZED (
        SELECT l.*, weft.key_of(the_job, l.url) AS key, coalesce(page.id, 0) AS page,
            coalesce(page.depth + the_steps, 0) AS depth,
            CASE WHEN the_steps = 0 THEN coalesce(page.hops + 1, 0) ELSE 0 END AS hops
        FROM unnest(new_links) WITH ORDINALITY l
            LEFT JOIN LATERAL (SELECT id, depth, hops FROM weft.pages WHERE request = l.source LIMIT 1) page ON true
    ), targets AS MATERIALIZED (
        SELECT t.*, old.id, old.depth AS old_depth, old.roles AS old_roles
        FROM (SELECT DISTINCT ON (key) *, min(depth) OVER (PARTITION BY key) AS least_depth,
                array_agg(page) OVER (PARTITION BY key) AS sources, bit_or(roles) OVER (PARTITION BY key) AS all_roles
            FROM given ORDER BY key, ordinality) t
            LEFT JOIN LATERAL (SELECT id, depth, roles FROM weft.pages WHERE key = t.key LIMIT 1) old ON true
    ), numbered AS MATERIALIZED (
        SELECT t.*, coalesce(t.id, nextval('weft.pages_id_seq')) AS target
        FROM (SELECT * FROM targets ORDER BY ordinality) t
    ), added AS (
        INSERT INTO weft.pages (id, job, key, url, host, depth, hops, referrer, verdict, cause, is_start, roles)
        OVERRIDING SYSTEM VALUE
        SELECT target, the_job, key, url, host, least_depth, hops, page, verdict, cause, 0 = ANY (sources), all_roles
        FROM numbered WHERE id IS NULL
    ), linked AS (
        INSERT INTO weft.links SELECT origin, target, the_steps FROM numbered, unnest(sources) AS origin
        WHERE origin <> 0 ON CONFLICT DO NOTHING
    )
    -- Only an admitted page can have links, to pass its new depth on to.
    UPDATE weft.pages p SET depth = least(p.depth, t.least_depth), is_start = p.is_start OR 0 = ANY (t.sources),
        roles = p.roles | t.all_roles, has_moved = p.has_moved OR (t.least_depth < p.depth AND p.request IS NOT NULL)
    FROM numbered t
    WHERE p.id = t.id AND (t.least_depth < t.old_depth OR 0 = ANY (t.sources) OR t.all_roles & ~t.old_roles <> 0);
END $$;

-- Passes new depths on, nearest first, for about a tenth of a second. Returns whether every depth is now right.
CREATE FUNCTION weft.spread_depths(the_job integer) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    moved record;
    stop_at timestamptz := clock_timestamp() + interval '100 ms';
BEGIN
    WHILE clock_timestamp() < stop_at LOOP
        UPDATE weft.pages SET has_moved = false
        WHERE id = (SELECT id FROM weft.pages WHERE job = the_job AND has_moved ORDER BY depth LIMIT 1)
        RETURNING id, depth INTO moved;
        IF NOT FOUND THEN
            RETURN true;
        END IF;
        UPDATE weft.pages SET depth = moved.depth + steps, has_moved = request IS NOT NULL
        FROM weft.links WHERE source = moved.id AND id = target AND depth > moved.depth + steps;
    END LOOP;
    RETURN false;
END $$;

-- Makes rows of pages that are none yet, in the order given. Returns the requests that a verdict has ended.
CREATE FUNCTION weft.admit_pages(the_job integer, page_ids bigint[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    lines_before bigint;
    wanted bigint[];
    ended bigint[];
BEGIN
    PERFORM weft.add_hosts(the_job, ARRAY(SELECT host FROM weft.pages WHERE id = ANY (page_ids)));
    UPDATE weft.jobs SET last_line = last_line + cardinality(page_ids) WHERE id = the_job
    RETURNING last_line - cardinality(page_ids) INTO lines_before;
    WITH chosen AS MATERIALIZED (
        SELECT p.*, place, nextval('weft.requests_id_seq') AS new_request
        FROM unnest(page_ids) WITH ORDINALITY AS given (page, place),
            LATERAL (SELECT * FROM weft.pages WHERE id = page LIMIT 1) p
    ), requested AS (
        INSERT INTO weft.requests (id, host, key, url) OVERRIDING SYSTEM VALUE
        SELECT new_request, (SELECT id FROM weft.hosts WHERE key = weft.key_of(the_job, c.host)), key, url FROM chosen c
    ), entered AS (
        INSERT INTO weft.entries (job, list, line, request, url, input, referrer)
        SELECT the_job, 0, lines_before + place, new_request, url, '{}',
            coalesce((SELECT url FROM weft.pages WHERE id = c.referrer), '')
        FROM chosen c
    ), marked AS (
        UPDATE weft.pages p SET request = new_request FROM chosen c WHERE p.id = c.id
    ), answered AS (
        INSERT INTO weft.answers (request, outcome, attempts, bytes, elapsed_ms, cause, error)
        SELECT new_request, verdict, 0, 0, 0, cause, cause FROM chosen WHERE verdict <> 'pending' RETURNING request)
    SELECT ARRAY(SELECT new_request FROM chosen WHERE verdict = 'pending'), ARRAY(SELECT request FROM answered)
    INTO wanted, ended;
    PERFORM weft.make_pending(the_job, wanted), weft.count_rows(the_job, 0, '{}', 1, cardinality(page_ids));
    RETURN ended;
END $$;

-- Takes the verdict from a page that was outside, if it is on the host of a site. Returns whether it did.
CREATE FUNCTION weft.include_if_site_has_moved(the_job integer, page_id bigint) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    UPDATE weft.pages SET verdict = 'pending', cause = NULL
    WHERE id = page_id AND cause = 'out of scope: another host'
        AND split_part(url, '/', 3) IN (SELECT split_part(origin, '/', 3) FROM weft.sites WHERE job = the_job);
    RETURN FOUND;
END $$;

-- One step of an admission. Returns as admit_pages() does.
CREATE FUNCTION weft.admit(the_job integer, max_depth bigint, max_pages bigint) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    pages_per_step CONSTANT integer := 2048; -- about a tenth of a second
    admitted bigint := (SELECT pages FROM weft.jobs WHERE id = the_job);
    is_cut_short boolean := NOT weft.spread_depths(the_job);
    page record;
    chosen bigint[] := '{}';
    may_move boolean;
BEGIN
    -- The roles are those of model/link.h: 1 for a start, 4 for a sibling, and 16 for an internal link.
    FOR page IN SELECT id, verdict, roles FROM weft.pages
        WHERE job = the_job AND request IS NULL AND depth <= max_depth AND NOT is_cut_short ORDER BY depth, id
    LOOP
        EXIT WHEN admitted >= max_pages;
        IF page.roles & ~16 <> 0 AND page.roles & 1 = 0 THEN
            may_move := coalesce(may_move, EXISTS (
                SELECT FROM weft.pages p, LATERAL (SELECT FROM weft.pending WHERE request = p.request LIMIT 1) AS waiting
                WHERE job = the_job AND roles & 1 > 0));
            CONTINUE WHEN may_move;
        END IF;
        is_cut_short := cardinality(chosen) = pages_per_step;
        EXIT WHEN is_cut_short;
        IF page.roles & 4 > 0 AND weft.include_if_site_has_moved(the_job, page.id) THEN
            page.verdict := 'pending';
        END IF;
        chosen := chosen || page.id;
        admitted := admitted + (page.verdict = 'pending')::integer;
    END LOOP;
    UPDATE weft.jobs SET pages = admitted, more_to_admit = is_cut_short
    WHERE id = the_job AND (pages, more_to_admit) <> (admitted, is_cut_short);
    RETURN CASE WHEN chosen = '{}' THEN chosen ELSE weft.admit_pages(the_job, chosen) END;
END $$;

-- Copies the results of requests to those that wait for them, and returns the latter.
CREATE FUNCTION weft.pass_on(ended bigint[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    passed bigint[] := '{}';
BEGIN
    WHILE ended <> '{}' LOOP
        WITH waiting AS (DELETE FROM weft.redirects WHERE target = ANY (ended) RETURNING request, target),
        copied AS (
            INSERT INTO weft.answers
            SELECT w.request, outcome, status, attempts, bytes, elapsed_ms,
                coalesce(final_url, (SELECT url FROM weft.requests WHERE id = w.target)), content_type, cause, error,
                path, sha256, body, details
            FROM waiting w, LATERAL (SELECT * FROM weft.answers WHERE request = w.target LIMIT 1) a RETURNING request)
        SELECT ARRAY(SELECT request FROM copied) INTO ended;
        passed := passed || ended;
    END LOOP;
    RETURN passed;
END $$;

CREATE TYPE weft.redirect AS (link weft.link, max_hops integer, loop_cause text, loop_error text);

-- Returns the requests that have ended by it.
CREATE FUNCTION weft.add_redirect(the_job integer, r weft.redirect) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    l weft.link := r.link;
    target_key uuid := weft.key_of(the_job, l.url);
    target_id bigint;
    awaited bigint;
    ended bigint[] := '{}';
BEGIN
    PERFORM weft.dequeue(ARRAY[l.source]);
    IF (SELECT hops FROM weft.pages WHERE request = l.source) < r.max_hops
        OR EXISTS (SELECT FROM weft.pages WHERE key = target_key)
    THEN
        PERFORM weft.add_links(the_job, ARRAY[l], 0);
        IF (SELECT request FROM weft.pages WHERE key = target_key) IS NULL THEN
            PERFORM weft.include_if_site_has_moved(the_job, (SELECT id FROM weft.pages WHERE key = target_key));
            ended := weft.admit_pages(the_job, ARRAY(SELECT id FROM weft.pages WHERE key = target_key));
        END IF;
        SELECT request INTO target_id FROM weft.pages WHERE key = target_key;
    END IF;

    awaited := target_id;
    WHILE awaited <> l.source LOOP
        awaited := (SELECT target FROM weft.redirects WHERE request = awaited);
    END LOOP;
    IF target_id IS NULL OR awaited = l.source THEN
        INSERT INTO weft.answers (request, outcome, attempts, bytes, elapsed_ms, final_url, cause, error)
        VALUES (l.source, 'broken', 1, 0, 0, l.url, r.loop_cause, r.loop_error);
        RETURN ended || l.source || weft.pass_on(ARRAY[l.source]);
    END IF;
    INSERT INTO weft.redirects VALUES (l.source, target_id);
    RETURN ended || weft.pass_on(ARRAY(SELECT request FROM weft.answers WHERE request = target_id));
END $$;

CREATE TYPE weft.page_anchors AS (request bigint, text text);

-- Returns the requests that have got a result, or another one.
CREATE FUNCTION weft.judge_anchors(the_job integer, verdicts weft.link[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    new_pages bigint[];
    changed bigint[];
    entry_ids bigint[];
    by_request jsonb;
BEGIN
    PERFORM weft.add_links(the_job, ARRAY(SELECT v FROM unnest(verdicts) v WHERE source <> 0), 1);
    SELECT array_agg(DISTINCT p.id) FILTER (WHERE p.request IS NULL),
        coalesce(array_agg(DISTINCT p.request) FILTER (WHERE p.outcome <> v.verdict), '{}'),
        jsonb_object_agg(p.request, ARRAY[v.verdict, v.cause]) FILTER (WHERE p.outcome <> v.verdict)
    INTO new_pages, changed, by_request
    FROM unnest(verdicts) v, LATERAL (
        SELECT id, request, (SELECT outcome FROM weft.answers a WHERE a.request = page.request)
        FROM weft.pages page WHERE key = weft.key_of(the_job, v.url) LIMIT 1) p;
    entry_ids := ARRAY(SELECT id FROM weft.entries WHERE request = ANY (changed));
    PERFORM weft.count_rows(the_job, 0, entry_ids, -1, cardinality(entry_ids));
    UPDATE weft.answers SET outcome = by_request -> request::text ->> 0, cause = by_request -> request::text ->> 1,
        error = by_request -> request::text ->> 1
    WHERE request = ANY (changed);
    RETURN CASE WHEN new_pages IS NULL THEN changed ELSE changed || weft.admit_pages(the_job, new_pages) END;
END $$;
