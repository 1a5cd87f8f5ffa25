-- A batch is one statement, which starts only once all of it has arrived and answers in a few bytes. So a worker that
-- freezes or is cut off never leaves a transaction open. Locks are taken in this order: job, worker, the rest.
--
-- The batch comes as JSON, and its binary values as slices of one more parameter.

CREATE TYPE weft.named_bytes AS (name text, start integer, size integer);

CREATE TYPE weft.result AS (request bigint, outcome text, status integer, attempts integer, bytes bigint,
    elapsed_ms bigint, final_url text, content_type text, cause text, error text, path text, sha256 text,
    start integer, size integer);

CREATE TYPE weft.host_note AS (host bigint, answered boolean, pause_us bigint, gap_us bigint, released boolean,
    set_aside boolean);

CREATE TYPE weft.batch AS (
    replaces_settings boolean, settings weft.named_bytes[], retries boolean,
    begins_pass boolean, new_rows weft.new_row[], ends_pass boolean, abandons_pass boolean,
    starts weft.link[], max_depth bigint, max_pages bigint,
    -- These need the token.
    results weft.result[], trails weft.trail[], host_notes weft.host_note[],
    links weft.link[], redirects weft.redirect[], robots weft.named_bytes[]
);

CREATE FUNCTION weft.record_results(results weft.result[], data bytea) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    ended bigint[] := ARRAY(SELECT request FROM unnest(results));
BEGIN
    DELETE FROM weft.pending WHERE request = ANY (ended);
    INSERT INTO weft.answers
    SELECT request, outcome, nullif(status, 0), attempts, bytes, elapsed_ms, final_url, content_type, cause, error,
        path, sha256, substr(data, start, size)
    FROM unnest(results);
    RETURN ended || weft.pass_on(ended);
END $$;

-- Returns how many hosts were released. The next holder waits out the pause, and the gap after the last request.
CREATE FUNCTION weft.note_hosts(the_token bigint, notes weft.host_note[]) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    note weft.host_note;
    work_is_left boolean;
    is_stuck boolean; -- behind hosts that are set aside
    released integer := 0;
BEGIN
    FOREACH note IN ARRAY notes LOOP
        work_is_left := NOT note.released OR EXISTS (SELECT FROM weft.pending WHERE host = note.host);
        is_stuck := note.released AND work_is_left AND weft.most_handed_on() <= (
            SELECT count(*) FROM weft.pending p
            WHERE first_host = note.host AND (SELECT set_aside FROM weft.hosts WHERE id = p.host));
        UPDATE weft.hosts
        SET answered = answered OR note.answered, gap = note.gap_us * interval '1 us',
            not_before = greatest(not_before,
                clock_timestamp() + greatest(note.pause_us, note.gap_us) * interval '1 us'),
            token = CASE WHEN NOT note.released THEN token END,
            has_work = work_is_left, set_aside = note.released AND work_is_left AND (note.set_aside OR is_stuck)
        WHERE id = note.host AND token IS NOT DISTINCT FROM the_token;
        released := released + (FOUND AND note.released)::integer;
    END LOOP;
    RETURN released;
END $$;

-- Moves entries from pending to their outcomes. One sorted statement, so that workers cannot deadlock over a shard.
CREATE FUNCTION weft.count_as_ended(the_job integer, the_shard integer, entry_ids bigint[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO weft.tally AS t
    SELECT the_job, the_shard, outcome, coalesce(cause, ''), count(*) FROM weft.records WHERE id = ANY (entry_ids)
    GROUP BY 3, 4
    UNION ALL SELECT the_job, the_shard, 'pending', '', -cardinality(entry_ids) ORDER BY 3, 4
    ON CONFLICT (job, shard, outcome, cause) DO UPDATE SET count = t.count + excluded.count;
END $$;

-- Applies a batch, unless this serial has been applied before. What needs a lease is dropped unless `the_token` is
-- still the worker's. The worker's receipt then lists the entries that have got their results; returns their number.
CREATE FUNCTION weft.commit(the_worker bigint, the_token bigint, the_serial bigint, packed jsonb, data bytea)
RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    b weft.batch := jsonb_populate_record(NULL::weft.batch, packed);
    the_job integer := (SELECT job FROM weft.workers WHERE id = the_worker);
    me weft.workers;
    r weft.redirect;
    ended bigint[] := '{}';
BEGIN
    PERFORM weft.lock_job(the_job, packed - ARRAY['results', 'host_notes', 'robots'] <> '{}');
    me := weft.lock_worker(the_worker);
    IF me.serial >= the_serial THEN
        RETURN cardinality(me.receipt);
    END IF;

    IF b.replaces_settings THEN
        UPDATE weft.jobs SET is_started = true WHERE id = the_job;
        DELETE FROM weft.settings WHERE job = the_job;
        INSERT INTO weft.settings
        SELECT the_job, ordinality, name, substr(data, start, size) FROM unnest(b.settings) WITH ORDINALITY;
    END IF;
    IF b.retries THEN
        PERFORM weft.retry(the_job);
    END IF;
    IF b.begins_pass THEN
        UPDATE weft.jobs SET pass = pass + 1, pass_is_open = true WHERE id = the_job RETURNING pass INTO me.pass;
    END IF;
    IF b.starts IS NOT NULL THEN
        PERFORM weft.add_links(the_job, b.starts, 0);
    END IF;

    IF me.token = the_token THEN
        IF b.links IS NOT NULL THEN
            PERFORM weft.add_links(the_job, b.links, 1);
        END IF;
        IF b.results IS NOT NULL THEN
            ended := weft.record_results(b.results, data);
        END IF;
        FOREACH r IN ARRAY coalesce(b.redirects, '{}') LOOP
            ended := ended || weft.add_redirect(the_job, r);
        END LOOP;
        IF b.trails IS NOT NULL THEN
            PERFORM weft.hand_on(the_job, b.trails);
        END IF;
        INSERT INTO weft.robots
        SELECT DISTINCT ON (name) the_job, name, now(), substr(data, start, size) FROM unnest(b.robots)
        ORDER BY name, start DESC
        ON CONFLICT (job, origin) DO UPDATE SET saved = excluded.saved, text = excluded.text;
        me.held := me.held - weft.note_hosts(the_token, coalesce(b.host_notes, '{}'));
    END IF;

    IF b.max_pages IS NOT NULL THEN
        ended := ended || weft.admit(the_job, b.max_depth, b.max_pages);
    END IF;
    me.receipt := ARRAY(SELECT id FROM weft.entries WHERE request = ANY (ended));
    IF b.new_rows IS NOT NULL THEN
        me.receipt := me.receipt || weft.add_rows(the_job, me.pass, b.new_rows);
    END IF;
    IF b.ends_pass THEN
        UPDATE weft.jobs SET pass_is_open = false WHERE id = the_job AND pass = coalesce(me.pass, pass);
    END IF;
    IF b.ends_pass OR b.abandons_pass THEN
        me.pass := NULL;
    END IF;
    IF me.receipt <> '{}' THEN
        PERFORM weft.count_as_ended(the_job, (the_worker % 16)::integer, me.receipt);
    END IF;
    UPDATE weft.workers SET serial = the_serial, receipt = me.receipt, pass = me.pass, held = me.held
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
    FOREACH entrance IN ARRAY ARRAY['commit', 'produced', 'look', 'claim', 'enter', 'leave'] LOOP
        EXECUTE format('ALTER FUNCTION weft.%I SET enable_seqscan = off SET enable_bitmapscan = off
            SET enable_hashjoin = off SET enable_mergejoin = off SET enable_material = off SET jit = off
            SET plan_cache_mode = force_generic_plan SET work_mem = ''32MB''', entrance);
    END LOOP;
END $$;
