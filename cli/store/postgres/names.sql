-- Which request each name of a file belongs to. batch_add_row() has the rules. It needs the job's exclusive lock.

CREATE FUNCTION weft.remove_request(the_job integer, request_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM weft.count_rows(the_job, 0, ARRAY(SELECT id FROM weft.entries WHERE request = request_id), -1, 0);
    DELETE FROM weft.entries WHERE request = request_id;
    DELETE FROM weft.answers WHERE request = request_id;
    DELETE FROM weft.requests WHERE id = request_id;
END $$;

-- Returns whether the name is now that of the request with `the_key`.
CREATE FUNCTION weft.claim_name(the_job integer, the_pass integer, the_list bigint, the_name text, the_key uuid)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    holder weft.names;
    request_id bigint;
    parts text[] := string_to_array(the_name, '/');
BEGIN
    SELECT * INTO holder FROM weft.names WHERE job = the_job AND name = the_name;
    IF NOT FOUND THEN
        FOR n IN 1 .. cardinality(parts) - 1 LOOP
            IF EXISTS (SELECT FROM weft.names WHERE job = the_job AND name = array_to_string(parts[:n], '/')) THEN
                RETURN false;
            END IF;
        END LOOP;
        INSERT INTO weft.names SELECT the_job, the_name, the_key, the_pass WHERE NOT EXISTS ( -- '0' follows '/'
            SELECT FROM weft.names WHERE job = the_job AND name > the_name || '/' AND name < the_name || '0');
        RETURN FOUND;
    END IF;
    IF holder.key <> the_key THEN
        request_id := (SELECT id FROM weft.requests WHERE key = holder.key);
        IF holder.pass = the_pass
            OR NOT EXISTS (SELECT FROM weft.answers WHERE request = request_id AND outcome <> 'ok')
            OR EXISTS (SELECT FROM weft.entries WHERE request = request_id AND list <> the_list) THEN
            RETURN false;
        END IF;
        PERFORM weft.remove_request(the_job, request_id);
    END IF;
    UPDATE weft.names SET key = the_key, pass = the_pass WHERE job = the_job AND name = the_name;
    RETURN true;
END $$;

-- Returns the rows, of which those that did not get their names are now invalid.
CREATE FUNCTION weft.claim_names(the_job integer, the_pass integer, list_ids bigint[], new_rows weft.new_row[],
    problem text) RETURNS weft.new_row[] LANGUAGE plpgsql AS $$
DECLARE
    r weft.new_row;
    checked weft.new_row[] := '{}';
BEGIN
    FOREACH r IN ARRAY new_rows LOOP
        IF r.name IS NOT NULL AND
            NOT weft.claim_name(the_job, the_pass, list_ids[r.list + 1], r.name, weft.key_of(the_job, r.url)) THEN
            r.url := NULL;
            r.host := NULL;
            r.problem := problem;
        END IF;
        checked := array_append(checked, r);
    END LOOP;
    RETURN checked;
END $$;
