-- A worker holds all its hosts under one token, so renewing them is a change to one row. The token is good until
-- another worker finds it expired and takes it away, which it can do only between the owner's calls.

-- Not a lock on the row, which would keep the token from being renewed during a long call.
CREATE FUNCTION weft.lock_worker(the_worker bigint) RETURNS weft.workers LANGUAGE plpgsql AS $$
DECLARE
    me weft.workers;
BEGIN
    PERFORM pg_advisory_xact_lock(1464157781, the_worker::integer);
    SELECT * INTO me FROM weft.workers WHERE id = the_worker;
    IF NOT FOUND THEN
        RAISE 'the job has been dropped, or upgraded by a later release of weft';
    END IF;
    RETURN me;
END $$;

-- Takes a worker's token away, and frees the hosts that it did not release.
CREATE FUNCTION weft.leave(the_worker bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    me weft.workers := weft.lock_worker(the_worker);
BEGIN
    UPDATE weft.hosts SET token = NULL, priority = weft.priority_of(backlog), gap = '0',
        not_before = greatest(not_before, least(me.expires, clock_timestamp()) + nullif(gap, '0'))
    WHERE token = me.token;
    UPDATE weft.workers SET token = NULL, expires = NULL, wanted = 0, held = 0, rate_share = 0 WHERE id = the_worker;
END $$;

CREATE FUNCTION weft.is_held_back(the_host bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN weft.most_handed_on() <= (SELECT count(*) FROM weft.pending WHERE first_host = the_host);
END $$;

CREATE TYPE weft.host_note AS (host bigint, name text, answered boolean, pause_us bigint, gap_us bigint,
    refusals bigint, released boolean, set_aside boolean);

-- Returns how many hosts were released. The next holder waits out the pause, and the gap after the last request.
CREATE FUNCTION weft.note_hosts(me weft.workers, notes weft.host_note[]) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    note weft.host_note;
    rest_us bigint;
    work_is_left boolean;
    released integer := 0;
BEGIN
    PERFORM weft.add_hosts(me.job, ARRAY(SELECT name FROM unnest(notes)));
    FOREACH note IN ARRAY notes LOOP
        rest_us := nullif(greatest(note.pause_us, note.gap_us), 0);
        IF note.host = 0 THEN
            UPDATE weft.hosts SET answered = answered OR note.answered, refusals = refusals + note.refusals,
                not_before = greatest(not_before, clock_timestamp() + rest_us * interval '1 us')
            WHERE key = weft.key_of(me.job, note.name);
            CONTINUE;
        END IF;
        work_is_left := NOT note.released OR EXISTS (SELECT FROM weft.pending WHERE host = note.host);
        IF note.released AND work_is_left AND weft.is_held_back(note.host) THEN
            -- It would be leased again at once, with nothing to claim; for ever, if it waits for hosts set aside.
            rest_us := greatest(rest_us, 80000);
            note.set_aside := note.set_aside OR weft.most_handed_on() <= (
                SELECT count(*) FROM weft.pending p
                WHERE first_host = note.host AND (SELECT set_aside FROM weft.hosts WHERE id = p.host));
        END IF;
        UPDATE weft.hosts
        SET answered = answered OR note.answered, refusals = refusals + note.refusals,
            gap = CASE WHEN note.released THEN 0 ELSE note.gap_us END * interval '1 us', -- it ends with the lease
            not_before = greatest(not_before, clock_timestamp() + rest_us * interval '1 us'),
            token = CASE WHEN NOT note.released THEN token END, priority = weft.priority_of(backlog),
            has_work = work_is_left, set_aside = note.released AND work_is_left AND note.set_aside
        WHERE id = note.host AND token = me.token;
        released := released + (FOUND AND note.released)::integer;
    END LOOP;
    RETURN released;
END $$;

-- After a restart every token looks expired. Their owners get the length of a lease to come back with their results.
CREATE FUNCTION weft.expel_expired(me weft.workers) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    other bigint;
BEGIN
    FOR other IN SELECT id FROM weft.workers
        WHERE job = me.job AND id <> me.id AND expires < now() AND pg_postmaster_start_time() + lease < now()
    LOOP
        CONTINUE WHEN NOT pg_try_advisory_xact_lock(1464157781, other::integer);
        PERFORM weft.leave(id) FROM (SELECT id FROM weft.workers WHERE id = other AND expires < now() FOR UPDATE) still;
    END LOOP;
END $$;

-- Gives a worker a new token. Its first begins a new run, unless another worker is at the job.
CREATE FUNCTION weft.enter(the_worker bigint, lease_ms bigint, the_capacity integer) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    me weft.workers;
    new_token bigint := nextval('weft.tokens');
BEGIN
    PERFORM weft.lock_job(job, true) FROM weft.workers WHERE id = the_worker;
    me := weft.lock_worker(the_worker);
    PERFORM weft.leave(the_worker), weft.expel_expired(me);
    IF me.lease IS NULL AND NOT EXISTS (SELECT FROM weft.workers WHERE job = me.job AND token IS NOT NULL) THEN
        PERFORM weft.start_afresh(me.job);
    END IF;
    UPDATE weft.workers SET token = new_token, capacity = the_capacity, lease = lease_ms * interval '1 ms',
        expires = clock_timestamp() + lease_ms * interval '1 ms'
    WHERE id = the_worker;
    RETURN new_token;
END $$;

-- A worker that is stuck, as behind a full pipe, gives way if the others can finish without it.
CREATE FUNCTION weft.renew(the_worker bigint, the_token bigint, is_stuck boolean) RETURNS boolean LANGUAGE sql AS $$
    WITH renewed AS (
        UPDATE weft.workers me SET expires = clock_timestamp() + lease
        WHERE id = the_worker AND token = the_token AND NOT (is_stuck AND pass IS NULL
            AND EXISTS (SELECT FROM weft.workers WHERE job = me.job AND id <> me.id AND expires > now()))
        RETURNING id)
    SELECT EXISTS (SELECT FROM renewed)
$$;

-- How many hosts a worker may hold. It is entitled to a part of those that have work, in proportion to its capacity,
-- and may also have whatever no other worker both wants and is entitled to.
CREATE FUNCTION weft.allowance(me weft.workers) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    crew record;
    ready bigint;
BEGIN
    SELECT sum(capacity) AS capacity, sum(held) AS held, sum(greatest(wanted - held, 0)) AS lacking INTO crew
    FROM weft.workers WHERE job = me.job AND token IS NOT NULL;
    SELECT count(*) INTO ready FROM (
        SELECT FROM weft.hosts WHERE job = me.job AND has_work AND token IS NULL AND NOT set_aside
        LIMIT crew.lacking) AS enough;
    RETURN greatest(1, (crew.held + ready) * me.capacity / crew.capacity, me.held + ready - (
        SELECT coalesce(sum(greatest(0,
            least(wanted, greatest(1, (crew.held + ready) * capacity / crew.capacity)) - held)), 0)
        FROM weft.workers WHERE job = me.job AND token IS NOT NULL AND id <> me.id));
END $$;

-- The job's rate is divided as its hosts are. A share is booked before it is used, and stays booked until its worker
-- reports that it uses less, so the shares in use never add up to more than 1.
CREATE FUNCTION weft.share_rate(me weft.workers, in_use float8) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
    granted float8;
BEGIN
    PERFORM pg_advisory_xact_lock(1464157780, -me.job);
    SELECT greatest(0, least(me.held::float8 / greatest(sum(held), 1), 1 - sum(rate_share) + me.rate_share))
    INTO granted FROM weft.workers WHERE job = me.job;
    UPDATE weft.workers SET rate_share = greatest(granted, in_use)
    WHERE id = me.id AND rate_share <> greatest(granted, in_use);
    RETURN granted;
END $$;

-- Whether no worker has anything left to fetch, to read or to admit.
CREATE FUNCTION weft.is_finished(the_job integer) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN NOT EXISTS (
        SELECT FROM weft.workers WHERE job = the_job AND token IS NOT NULL AND (held > 0 OR pass IS NOT NULL))
    AND NOT EXISTS (SELECT FROM weft.hosts WHERE job = the_job AND has_work AND token IS NULL AND NOT set_aside)
    AND NOT (SELECT more_to_admit FROM weft.jobs WHERE id = the_job);
END $$;

-- Takes over from expired workers, leases hosts, and tells the worker where it stands. Its receipt then lists the hosts
-- that it has gained, if any. `share_in_use` is NULL if the job has no rate.
CREATE FUNCTION weft.look(the_worker bigint, the_token bigint, the_serial bigint, hosts_wanted bigint,
    share_in_use float8, OUT fenced boolean, OUT finished boolean, OUT surplus bigint, OUT share float8,
    OUT additions bigint, OUT hosts_set_aside bigint, OUT gained integer, OUT now_held integer)
LANGUAGE plpgsql AS $$
DECLARE
    me weft.workers := weft.lock_worker(the_worker);
    allowed bigint;
    chosen bigint[];
BEGIN
    fenced := me.token IS DISTINCT FROM the_token;
    IF fenced OR me.serial > the_serial THEN
        RETURN;
    END IF;
    PERFORM weft.expel_expired(me);
    UPDATE weft.workers SET wanted = hosts_wanted WHERE id = me.id AND wanted <> hosts_wanted;
    allowed := weft.allowance(me);
    surplus := greatest(0, me.held - allowed);

    IF me.serial = the_serial THEN
        gained := cardinality(me.receipt);
    ELSE
        UPDATE weft.hosts SET not_before = NULL WHERE id = ANY (ARRAY(
            SELECT id FROM weft.hosts WHERE job = me.job AND not_before <= now() AND token IS NULL
            FOR UPDATE SKIP LOCKED));
        chosen := ARRAY(
            SELECT id FROM weft.hosts
            WHERE job = me.job AND has_work AND token IS NULL AND NOT set_aside
                AND (not_before IS NULL OR NOT weft.is_held_back(id))
            ORDER BY not_before NULLS FIRST, priority DESC, id
            LIMIT greatest(0, least(allowed, hosts_wanted) - me.held) FOR UPDATE SKIP LOCKED);
        UPDATE weft.hosts SET token = the_token WHERE id = ANY (chosen);
        gained := cardinality(chosen);
        me.held := me.held + gained;
        UPDATE weft.workers SET held = me.held, serial = the_serial, receipt = chosen WHERE id = me.id AND gained > 0;
    END IF;

    now_held := me.held;
    share := CASE WHEN share_in_use IS NOT NULL THEN weft.share_rate(me, share_in_use) END;
    SELECT j.additions, weft.is_finished(j.id) INTO additions, finished FROM weft.jobs j WHERE j.id = me.job;
    hosts_set_aside := (SELECT count(*) FROM weft.hosts WHERE finished AND job = me.job AND set_aside);
END $$;

-- The hosts that the latest look has gained, if it did, and the others of the worker that may have gained requests
-- since the job's `additions` were `seen`.
CREATE FUNCTION weft.news(the_worker bigint, has_gained boolean, seen bigint)
RETURNS TABLE (is_gained boolean, id bigint, name text, backlog bigint, pause_us bigint, answered boolean)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    me weft.workers := (SELECT w FROM weft.workers w WHERE w.id = the_worker);
BEGIN
    RETURN QUERY
    SELECT false, h.id, NULL, 0::bigint, 0::bigint, false FROM weft.hosts h
    WHERE seen IS NOT NULL AND h.token = me.token AND h.refilled > seen AND NOT (has_gained AND h.id = ANY (me.receipt));
    RETURN QUERY
    SELECT true, h.id, h.name, greatest(h.backlog, 1),
        ceil(1e6 * greatest(extract(epoch FROM h.not_before - now()), 0))::bigint, h.answered
    FROM unnest(me.receipt) AS gained, LATERAL (SELECT * FROM weft.hosts WHERE hosts.id = gained LIMIT 1) h
    WHERE has_gained;
END $$;

-- Up to counts[i] of the requests that wait at host_ids[i]: those handed on, behind early[i], and then the others,
-- behind late[i]. `place` is i.
CREATE FUNCTION weft.claim(host_ids bigint[], early bigint[], late bigint[], counts bigint[])
RETURNS TABLE (place bigint, "position" bigint, request bigint, first_url text, url text, attempts integer,
    redirects integer, spent_ms bigint, left_origin boolean, turned_to_get boolean, from_public boolean, roles integer,
    data text, chain text, has_restarted boolean)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT asked.place, p.position, p.request, q.url, p.url,
        p.attempts, p.redirects, p.spent_ms, p.left_origin, p.turned_to_get, coalesce(p.from_public, p.redirects > 0),
        (SELECT page.roles FROM weft.pages page WHERE page.request = p.request),
        -- Only a refresh leaves a pending request its answer.
        coalesce((SELECT weft.data_with_old(q.data, a) FROM weft.answers a WHERE a.request = p.request), q.data),
        p.chain, p.has_restarted
    FROM unnest(host_ids, early, late, counts) WITH ORDINALITY AS asked (host, behind, far_behind, most, place),
    LATERAL (
        (SELECT * FROM weft.pending n WHERE n.host = asked.host AND n.position > asked.behind AND n.position < 0
            ORDER BY n.position LIMIT asked.most)
        UNION ALL
        (SELECT * FROM weft.pending n WHERE n.host = asked.host AND n.position > asked.far_behind
            ORDER BY n.position LIMIT CASE WHEN weft.is_held_back(asked.host) THEN 0 ELSE asked.most END)
        ORDER BY 3 LIMIT asked.most) p,
    LATERAL (SELECT own.url, own.data FROM weft.requests own WHERE own.id = p.request LIMIT 1) q
    ORDER BY asked.place, p.position;
END $$;
