-- A crawl, as store/crawl.h describes it. All but pass_on() runs under the job's exclusive lock.

-- `source` is a request, or 0 for a start.
CREATE TYPE weft.link AS (source bigint, url text, host text, verdict text, cause text);

-- A link is one step, and a redirect or a start none.
CREATE FUNCTION weft.add_links(the_job integer, new_links weft.link[], the_steps integer) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    nearer bigint[];
BEGIN
    WITH given AS MATERIALIZED (
        SELECT l.*, weft.key_of(the_job, l.url) AS key, coalesce(page.id, 0) AS page,
            coalesce(page.depth + the_steps, 0) AS depth,
            CASE WHEN the_steps = 0 THEN coalesce(page.hops + 1, 0) ELSE 0 END AS hops
        FROM unnest(new_links) WITH ORDINALITY l
            LEFT JOIN LATERAL (SELECT id, depth, hops FROM weft.pages WHERE request = l.source LIMIT 1) page ON true
    ), targets AS MATERIALIZED (
        SELECT t.*, old.id, old.depth AS old_depth
        FROM (SELECT DISTINCT ON (key) *, min(depth) OVER (PARTITION BY key) AS least_depth,
                array_agg(page) OVER (PARTITION BY key) AS sources
            FROM given ORDER BY key, ordinality) t
            LEFT JOIN LATERAL (SELECT id, depth FROM weft.pages WHERE key = t.key LIMIT 1) old ON true
    ), numbered AS MATERIALIZED (
        SELECT t.*, coalesce(t.id, nextval('weft.pages_id_seq')) AS target
        FROM (SELECT * FROM targets ORDER BY ordinality) t
    ), added AS (
        INSERT INTO weft.pages (id, job, key, url, host, depth, hops, referrer, verdict, cause, is_start)
        OVERRIDING SYSTEM VALUE
        SELECT target, the_job, key, url, host, least_depth, hops, page, verdict, cause, 0 = ANY (sources)
        FROM numbered WHERE id IS NULL
    ), linked AS (
        INSERT INTO weft.links SELECT origin, target, the_steps FROM numbered, unnest(sources) AS origin
        WHERE origin <> 0 ON CONFLICT DO NOTHING
    ), moved AS (
        UPDATE weft.pages p SET depth = least(p.depth, t.least_depth), is_start = p.is_start OR 0 = ANY (t.sources)
        FROM numbered t WHERE p.id = t.id AND (t.least_depth < t.old_depth OR 0 = ANY (t.sources)) RETURNING p.id)
    SELECT ARRAY(SELECT id FROM moved) INTO nearer;

    WHILE nearer <> '{}' LOOP
        WITH moved AS (
            UPDATE weft.pages p SET depth = t.depth
            FROM (SELECT target, min((SELECT depth FROM weft.pages WHERE id = source) + steps) AS depth
                FROM weft.links WHERE source = ANY (nearer) GROUP BY target) t
            WHERE p.id = t.target AND p.depth > t.depth RETURNING p.id)
        SELECT ARRAY(SELECT id FROM moved) INTO nearer;
    END LOOP;
END $$;

-- Makes rows of pages that are none yet, in the order given. Returns the requests that a verdict has ended.
CREATE FUNCTION weft.admit_pages(the_job integer, page_ids bigint[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    page weft.pages;
    page_id bigint;
    request_id bigint;
    the_line bigint := (SELECT last_line FROM weft.jobs WHERE id = the_job);
    wanted bigint[] := '{}';
    ended bigint[] := '{}';
BEGIN
    PERFORM weft.add_hosts(the_job, ARRAY(SELECT host FROM weft.pages WHERE id = ANY (page_ids)));
    FOREACH page_id IN ARRAY page_ids LOOP
        SELECT * INTO page FROM weft.pages WHERE id = page_id;
        the_line := the_line + 1;
        INSERT INTO weft.requests (host, key, url)
        VALUES ((SELECT id FROM weft.hosts WHERE key = weft.key_of(the_job, page.host)), page.key, page.url)
        RETURNING id INTO request_id;
        INSERT INTO weft.entries (job, list, line, request, url, input, referrer)
        VALUES (the_job, 0, the_line, request_id, page.url, '{}',
            coalesce((SELECT url FROM weft.pages WHERE id = page.referrer), ''));
        UPDATE weft.pages SET request = request_id WHERE id = page_id;
        IF page.verdict = 'pending' THEN
            wanted := wanted || request_id;
        ELSE
            INSERT INTO weft.answers (request, outcome, attempts, bytes, elapsed_ms, cause, error)
            VALUES (request_id, page.verdict, 0, 0, 0, page.cause, page.cause);
            ended := ended || request_id;
        END IF;
    END LOOP;
    UPDATE weft.jobs SET last_line = the_line WHERE id = the_job;
    PERFORM weft.make_pending(the_job, wanted), weft.count_as_pending(the_job, cardinality(page_ids));
    RETURN ended;
END $$;

CREATE FUNCTION weft.admit(the_job integer, max_depth bigint, max_pages bigint) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    admitted bigint := (SELECT pages FROM weft.jobs WHERE id = the_job);
    page record;
    chosen bigint[] := '{}';
BEGIN
    FOR page IN SELECT id, verdict FROM weft.pages
        WHERE job = the_job AND request IS NULL AND depth <= max_depth AND admitted < max_pages ORDER BY depth, id
    LOOP
        EXIT WHEN admitted >= max_pages;
        chosen := chosen || page.id;
        admitted := admitted + (page.verdict = 'pending')::integer;
    END LOOP;
    IF chosen = '{}' THEN
        RETURN chosen;
    END IF;
    UPDATE weft.jobs SET pages = admitted WHERE id = the_job;
    RETURN weft.admit_pages(the_job, chosen);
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
                path, sha256, body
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
    DELETE FROM weft.pending WHERE request = l.source;
    IF (SELECT hops FROM weft.pages WHERE request = l.source) < r.max_hops
        OR EXISTS (SELECT FROM weft.pages WHERE key = target_key)
    THEN
        PERFORM weft.add_links(the_job, ARRAY[l], 0);
        IF (SELECT request FROM weft.pages WHERE key = target_key) IS NULL THEN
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
