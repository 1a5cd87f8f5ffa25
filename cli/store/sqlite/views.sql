-- Made anew after each upgrade.

DROP VIEW IF EXISTS results;
CREATE VIEW results AS
SELECT lists.name AS list, entry.line AS line, coalesce(entry.given, entry.url) AS url, hosts.name AS host,
    iif(entry.problem IS NULL, coalesce(outcome, 'pending'), 'invalid') AS outcome, status,
    iif(final_url = '', request.url, final_url) AS final_url,
    iif(entry.problem IS NULL, cause, iif(instr(entry.problem, ' --'), entry.problem, 'not a usable URL')) AS cause,
    coalesce(entry.problem, error) AS error, coalesce(attempts, 0) AS attempts, bytes, content_type, elapsed_ms,
    entry.input AS input, path, sha256, body, nullif(entry.referrer, '') AS referrer
FROM entries AS entry LEFT JOIN lists ON lists.id = entry.list
    LEFT JOIN entries AS request ON request.id = coalesce(entry.repeats, entry.id)
    LEFT JOIN hosts ON hosts.id = request.host LEFT JOIN answers ON answers.request = request.id;
