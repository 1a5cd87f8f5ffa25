-- A batch is one statement, which starts only once all of it has arrived and answers in a few bytes. So a worker that
-- freezes or is cut off never leaves a transaction open. Locks are taken in this order: job, worker, the rest.
--
-- The batch comes as JSON, and its binary values as slices of one more parameter.

CREATE TYPE weft.named_bytes AS (name text, start integer, size integer);

CREATE TYPE weft.result AS (request bigint, outcome text, status integer, attempts integer, bytes bigint,
    elapsed_ms bigint, final_url text, content_type text, cause text, error text, path text, sha256 text,
    start integer, size integer, details text, etag text, last_modified text);

CREATE TYPE weft.named AS (name text);

CREATE TYPE weft.claimed AS (request bigint);

CREATE TYPE weft.batch AS (
    replaces_settings boolean, settings weft.named_bytes[], reopened weft.reopening[], sites weft.named[],
    begins_refresh boolean, refreshed weft.reopening[], starts weft.link[], max_depth bigint, max_pages bigint,
    anchor_verdicts weft.link[],
    name_problem text, -- if rows have names
    begins_pass boolean, lists weft.named[], rows weft.new_row[], ends_pass boolean, abandons_pass boolean,
    -- These need the token.
    links weft.link[], results weft.result[], redirects weft.redirect[], handed_on weft.progress[],
    postponed weft.claimed[], robots weft.named_bytes[], notes weft.host_note[], next_pages weft.next_page[],
    anchors weft.page_anchors[]
);

CREATE FUNCTION weft.record_results(the_job integer, results weft.result[], data bytea) RETURNS bigint[]
LANGUAGE plpgsql AS $$
DECLARE
    ended bigint[] := ARRAY(SELECT request FROM unnest(results));
    kept bigint[] := '{}';
BEGIN
    -- Its shards are apart from those that the commit takes later, which keeps the order of their locks.
    IF EXISTS (SELECT FROM weft.refreshes WHERE job = the_job) THEN
        kept := weft.end_refresh(the_job, 16 + pg_backend_pid() % 16, results, data);
    END IF;
    PERFORM weft.dequeue(ended);
    INSERT INTO weft.answers
    SELECT request, outcome, nullif(status, 0), attempts, bytes, elapsed_ms, final_url, content_type, cause, error,
        path, sha256, substr(data, start, size), details, etag, last_modified
    FROM unnest(results) WHERE request <> ALL (kept);
    RETURN ended || weft.pass_on(ended);
END $$;

-- The changes that need a lease, but for its end. Returns the requests that have got their results.
CREATE FUNCTION weft.record_work(the_job integer, b weft.batch, data bytea) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    r weft.redirect;
    request_id bigint;
    ended bigint[] := '{}';
BEGIN
    IF b.links IS NOT NULL THEN
        PERFORM weft.add_links(the_job, b.links, 1);
    END IF;
    IF b.results IS NOT NULL THEN
        ended := weft.record_results(the_job, b.results, data);
    END IF;
    IF b.next_pages IS NOT NULL THEN
        PERFORM weft.add_next_pages(the_job, b.next_pages);
    END IF;
    FOREACH r IN ARRAY coalesce(b.redirects, '{}') LOOP
        ended := ended || weft.add_redirect(the_job, r);
    END LOOP;
    IF b.handed_on IS NOT NULL THEN
        PERFORM weft.hand_on(the_job, b.handed_on);
    END IF;
    FOR request_id IN SELECT request FROM unnest(b.postponed) LOOP
        UPDATE weft.pending SET position = nextval('weft.positions') WHERE request = request_id;
    END LOOP;
    IF b.anchors IS NOT NULL THEN
        INSERT INTO weft.anchors SELECT * FROM unnest(b.anchors)
        ON CONFLICT (request) DO UPDATE SET text = excluded.text;
    END IF;
    INSERT INTO weft.robots
    SELECT DISTINCT ON (name) the_job, name, now(), substr(data, start, size) FROM unnest(b.robots)
    ORDER BY name, start DESC
    ON CONFLICT (job, origin) DO UPDATE SET saved = excluded.saved, text = excluded.text;
    RETURN ended;
END $$;

-- The changes to passes, lists and rows. Returns the worker as they leave it, with more in its receipt.
CREATE FUNCTION weft.read_lists(me weft.workers, b weft.batch) RETURNS weft.workers LANGUAGE plpgsql AS $$
DECLARE
    list_ids bigint[] := ARRAY[me.list];
    list_name text;
BEGIN
    IF b.begins_pass THEN
        UPDATE weft.jobs SET pass = pass + 1, pass_is_open = true WHERE id = me.job RETURNING pass INTO me.pass;
    END IF;
    FOR list_name IN SELECT name FROM unnest(b.lists) LOOP
        me.list := weft.begin_list(me.job, me.pass, list_name);
        list_ids := list_ids || me.list;
    END LOOP;
    IF b.name_problem IS NOT NULL THEN
        b.rows := weft.claim_names(me.job, me.pass, list_ids, b.rows, b.name_problem);
    END IF;
    IF b.rows IS NOT NULL THEN
        me.receipt := me.receipt || weft.add_rows(me.job, me.pass, list_ids, b.rows);
    END IF;
    IF b.ends_pass THEN
        PERFORM weft.remove_stale_rows(me.job, me.pass);
        UPDATE weft.jobs SET pass_is_open = false WHERE id = me.job AND pass = coalesce(me.pass, pass);
    END IF;
    IF b.ends_pass OR b.abandons_pass THEN
        me.pass := NULL;
    END IF;
    RETURN me;
END $$;

-- Applies a batch, unless this serial has been applied before. What needs a lease is dropped unless `the_token` is
-- still the worker's. The worker's receipt then lists the entries that have got their results; returns their number.
CREATE FUNCTION weft.commit(the_worker bigint, the_token bigint, the_serial bigint, packed jsonb, data bytea)
RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    b weft.batch := jsonb_populate_record(NULL::weft.batch, packed);
    the_job integer := (SELECT job FROM weft.workers WHERE id = the_worker);
    me weft.workers;
    ended bigint[] := '{}';
BEGIN
    PERFORM weft.lock_job(the_job,
        EXISTS (SELECT FROM jsonb_object_keys(packed) AS part WHERE part NOT IN ('results', 'notes', 'robots')));
    me := weft.lock_worker(the_worker);
    IF me.serial >= the_serial THEN
        RETURN cardinality(me.receipt);
    END IF;

    IF b.replaces_settings THEN
        UPDATE weft.jobs SET is_started = true WHERE id = the_job;
        DELETE FROM weft.settings WHERE job = the_job;
    END IF;
    IF b.settings IS NOT NULL THEN
        INSERT INTO weft.settings
        SELECT the_job, ordinality + (SELECT count(*) FROM weft.settings WHERE job = the_job), name,
            substr(data, start, size)
        FROM unnest(b.settings) WITH ORDINALITY;
    END IF;
    IF b.begins_refresh THEN
        PERFORM weft.begin_refresh(the_job);
    END IF;
    IF b.refreshed IS NOT NULL THEN
        PERFORM weft.refresh(the_job, b.refreshed);
    END IF;
    IF b.reopened IS NOT NULL THEN
        PERFORM weft.reopen(the_job, b.reopened);
    END IF;
    IF b.sites IS NOT NULL THEN
        INSERT INTO weft.sites SELECT the_job, name FROM unnest(b.sites) ON CONFLICT DO NOTHING;
    END IF;
    IF b.starts IS NOT NULL THEN
        PERFORM weft.add_links(the_job, b.starts, 0);
    END IF;
    IF me.token = the_token THEN
        ended := weft.record_work(the_job, b, data);
    END IF;
    IF b.anchor_verdicts IS NOT NULL THEN
        ended := ended || weft.judge_anchors(the_job, b.anchor_verdicts);
    END IF;
    IF b.max_pages IS NOT NULL THEN
        ended := ended || weft.admit(the_job, b.max_depth, b.max_pages);
    END IF;
    me.receipt := ARRAY(SELECT id FROM weft.entries WHERE request = ANY (ended));
    me := weft.read_lists(me, b);
    IF me.token = the_token AND b.notes IS NOT NULL THEN
        me.held := me.held - weft.note_hosts(me, b.notes);
    END IF;
    IF me.receipt <> '{}' THEN
        PERFORM weft.count_rows(the_job, (the_worker % 16)::integer, me.receipt, 1, -cardinality(me.receipt));
    END IF;
    IF me.receipt <> '{}' OR b.rows IS NOT NULL OR b.starts IS NOT NULL OR b.reopened IS NOT NULL THEN
        INSERT INTO weft.timeline
        SELECT the_job, clock_timestamp(), coalesce(sum(count), 0),
            coalesce(sum(count) FILTER (WHERE outcome IN ('broken', 'unverified', 'invalid')), 0)
        FROM weft.tally WHERE job = the_job AND outcome <> 'pending' ON CONFLICT DO NOTHING;
    END IF;
    UPDATE weft.workers SET serial = the_serial, receipt = me.receipt, pass = me.pass, list = me.list, held = me.held
    WHERE id = the_worker;
    RETURN cardinality(me.receipt);
END $$;

CREATE FUNCTION weft.produced(the_worker bigint) RETURNS SETOF weft.records LANGUAGE plpgsql STABLE AS $$
DECLARE
    entry_ids bigint[] := (SELECT receipt FROM weft.workers WHERE id = the_worker);
BEGIN
    RETURN QUERY SELECT * FROM weft.records WHERE id = ANY (entry_ids) AND outcome <> 'pending' ORDER BY id;
END $$;

-- The tables grow far faster than their statistics are renewed, and every look-up here has an index made for it.
DO $$
DECLARE
    entrance text;
BEGIN
    FOREACH entrance IN ARRAY ARRAY['commit', 'produced', 'look', 'news', 'claim', 'enter', 'leave'] LOOP
        EXECUTE format('ALTER FUNCTION weft.%I SET enable_seqscan = off SET enable_bitmapscan = off
            SET enable_hashjoin = off SET enable_mergejoin = off SET enable_material = off SET jit = off
            SET plan_cache_mode = force_generic_plan SET work_mem = ''32MB''', entrance);
    END LOOP;
END $$;
