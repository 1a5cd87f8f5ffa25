-- Refreshing. A request of a refresh keeps its answer while it is pending, and is tallied once as pending in place of
-- ok. Its verdict in weft.refreshes is NULL until then.

CREATE FUNCTION weft.count_as_waiting(the_job integer, the_shard integer, requests bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO weft.tally AS t
    VALUES (the_job, the_shard, 'ok', '', -requests), (the_job, the_shard, 'pending', '', requests)
    ON CONFLICT (job, shard, outcome, cause) DO UPDATE SET count = t.count + excluded.count;
END $$;

CREATE FUNCTION weft.begin_refresh(the_job integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM weft.refreshes WHERE job = the_job AND verdict IS NULL) THEN
        DELETE FROM weft.refreshes WHERE job = the_job;
    END IF;
END $$;

CREATE FUNCTION weft.refresh(the_job integer, asked weft.reopening[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    request_ids bigint[];
BEGIN
    WITH added AS (
        INSERT INTO weft.refreshes (request, job) SELECT request, the_job FROM unnest(asked) r
        WHERE version = (SELECT xmin::text::bigint FROM weft.answers WHERE request = r.request)
        ON CONFLICT DO NOTHING RETURNING request)
    SELECT ARRAY(SELECT request FROM added) INTO request_ids;
    PERFORM weft.count_as_waiting(the_job, 0, cardinality(request_ids)), weft.make_pending(the_job, request_ids);
END $$;

-- Gives the verdicts on those of the results that belong to a refresh, and removes the answers that they replace.
-- Returns the requests whose answers stay. The rows of all are left tallied as pending, as those of any result are.
CREATE FUNCTION weft.end_refresh(the_job integer, the_shard integer, results weft.result[], data bytea)
RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    ended bigint[];
    replaced bigint[];
    kept bigint[];
    row_count bigint;
BEGIN
    WITH judged AS (
        UPDATE weft.refreshes f SET error = r.error, verdict = CASE
            WHEN r.outcome <> 'ok' THEN 'failed'
            WHEN r.status <> 304 AND (SELECT a.status <> r.status OR a.bytes <> r.bytes OR coalesce(
                    a.sha256 <> r.sha256, a.body <> substr(data, r.start, r.size), a.etag <> r.etag,
                    a.last_modified <> r.last_modified)
                FROM weft.answers a WHERE a.request = r.request) THEN 'changed'
            ELSE 'unchanged' END
        FROM unnest(results) r
        WHERE f.request = r.request AND f.verdict IS NULL
        RETURNING f.request, r.outcome <> 'ok' OR r.status = 304 AS stays)
    SELECT array_agg(request), array_agg(request) FILTER (WHERE NOT stays), array_agg(request) FILTER (WHERE stays)
    INTO ended, replaced, kept FROM judged;
    IF ended IS NULL THEN
        RETURN '{}';
    END IF;
    row_count := (SELECT count(*) FROM weft.entries WHERE request = ANY (ended));
    PERFORM weft.count_as_waiting(the_job, the_shard, row_count - cardinality(ended));
    DELETE FROM weft.answers WHERE request = ANY (replaced);
    RETURN coalesce(kept, '{}');
END $$;

CREATE FUNCTION weft.data_with_old(data text, a weft.answers) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT (coalesce(data, '{}')::jsonb || jsonb_build_object('old', jsonb_build_object('etag', a.etag,
        'last_modified', a.last_modified, 'final_url', a.final_url, 'content_type', a.content_type, 'path', a.path,
        'bytes', a.bytes, 'has_body', a.body IS NOT NULL)))::text
$$;
