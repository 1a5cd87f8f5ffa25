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
        RAISE 'the job has been dropped';
    END IF;
    RETURN me;
END $$;

-- Takes a worker's token away, and frees the hosts that it did not release.
CREATE FUNCTION weft.leave(the_worker bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    me weft.workers := weft.lock_worker(the_worker);
BEGIN
    UPDATE weft.hosts SET token = NULL, not_before = greatest(not_before, least(me.expires, clock_timestamp()) + gap)
    WHERE token = me.token;
    UPDATE weft.workers SET token = NULL, expires = NULL, wanted = 0, held = 0, rate_share = 0 WHERE id = the_worker;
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
        SELECT FROM weft.hosts
        WHERE job = me.job AND has_work AND token IS NULL AND NOT set_aside AND not_before <= now()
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

-- Whether no worker has anything left to fetch or to read.
CREATE FUNCTION weft.is_finished(the_job integer) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN NOT EXISTS (
        SELECT FROM weft.workers WHERE job = the_job AND token IS NOT NULL AND (held > 0 OR pass IS NOT NULL))
    AND NOT EXISTS (SELECT FROM weft.hosts WHERE job = the_job AND has_work AND token IS NULL AND NOT set_aside);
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
        chosen := ARRAY(
            SELECT id FROM weft.hosts
            WHERE job = me.job AND has_work AND token IS NULL AND NOT set_aside AND not_before <= now()
            ORDER BY not_before, id LIMIT greatest(0, least(allowed, hosts_wanted) - me.held) FOR UPDATE SKIP LOCKED);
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

-- Up to counts[i] of the requests that wait at host_ids[i]: those handed on, behind early[i], and then the others,
-- behind late[i]. `place` is i.
CREATE FUNCTION weft.claim(host_ids bigint[], early bigint[], late bigint[], counts bigint[])
RETURNS TABLE (place bigint, "position" bigint, request bigint, first_url text, url text, attempts integer,
    redirects integer, spent_ms bigint, left_origin boolean, turned_to_get boolean)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT asked.place, p.position, p.request, (SELECT q.url FROM weft.requests q WHERE q.id = p.request), p.url,
        p.attempts, p.redirects, p.spent_ms, p.left_origin, p.turned_to_get
    FROM unnest(host_ids, early, late, counts) WITH ORDINALITY AS asked (host, behind, far_behind, most, place),
    LATERAL (
        (SELECT * FROM weft.pending n WHERE n.host = asked.host AND n.position > asked.behind AND n.position < 0
            ORDER BY n.position LIMIT asked.most)
        UNION ALL
        (SELECT * FROM weft.pending n WHERE n.host = asked.host AND n.position > asked.far_behind
            ORDER BY n.position LIMIT CASE WHEN weft.most_handed_on() >
                (SELECT count(*) FROM weft.pending away WHERE away.first_host = asked.host) THEN asked.most ELSE 0 END)
        ORDER BY 3 LIMIT asked.most) p
    ORDER BY asked.place, p.position;
END $$;
