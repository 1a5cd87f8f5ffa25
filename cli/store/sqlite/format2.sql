-- Makes format 2 of format 1.

-- A request waits at a position, which is drawn from a counter, so that it can be moved behind the others.
ALTER TABLE job ADD positions INTEGER NOT NULL DEFAULT 0;
UPDATE job SET positions = (SELECT coalesce(max(id), 0) FROM entries);
ALTER TABLE pending RENAME request TO position;
ALTER TABLE pending ADD request INTEGER; -- NULL if it is the position, as it mostly is

-- A host's pause was `rest` milliseconds long, and ends at a Unix time in milliseconds, or 0 if it is over.
ALTER TABLE hosts ADD backlog INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hosts ADD rest INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hosts ADD rest_ends INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hosts ADD refusals INTEGER NOT NULL DEFAULT 0;
DROP INDEX hosts_by_state;
UPDATE hosts SET backlog = (SELECT count(*) FROM pending WHERE host = hosts.id) WHERE state > 0;
CREATE INDEX hosts_by_state ON hosts (state, rest_ends, backlog DESC) WHERE state > 0;
CREATE INDEX hosts_resting ON hosts (rest_ends) WHERE rest_ends > 0;

-- See spellings.h.
ALTER TABLE job ADD has_old_spellings INTEGER NOT NULL DEFAULT 0;
UPDATE job SET has_old_spellings = EXISTS (SELECT 1 FROM entries) OR EXISTS (SELECT 1 FROM pages);

-- The latest pass that read the list again.
ALTER TABLE lists ADD pass INTEGER;

-- A problem that names an option is now its own cause.
DELETE FROM tally WHERE outcome = 'invalid' AND cause = 'not a usable URL';
INSERT INTO tally SELECT 'invalid', iif(instr(problem, ' --'), problem, 'not a usable URL'), count(*)
FROM entries WHERE repeats = 0 GROUP BY 2;

-- A page has moved while its depth has yet to be passed on to the pages that it links to.
ALTER TABLE pages ADD roles INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pages ADD has_moved INTEGER NOT NULL DEFAULT 0;
UPDATE pages SET roles = 1 WHERE depth = 0;
CREATE INDEX pages_moved ON pages (depth) WHERE has_moved;
CREATE INDEX pages_starts ON pages (request) WHERE roles & 1;

-- A request's data is as in input/request_template.h. An entry for a later page names its row's own in `first_page`.
ALTER TABLE entries ADD data TEXT;
ALTER TABLE entries ADD page INTEGER;
ALTER TABLE entries ADD first_page INTEGER;
CREATE INDEX entries_by_page ON entries (first_page, page) WHERE first_page IS NOT NULL;
ALTER TABLE answers ADD details TEXT;

ALTER TABLE answers ADD etag TEXT;
ALTER TABLE answers ADD last_modified TEXT;

-- The name of a file, the URL of its request, and the latest pass that met it.
CREATE TABLE names (name TEXT PRIMARY KEY, url TEXT NOT NULL, pass INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE refreshes (request INTEGER PRIMARY KEY, verdict TEXT, error TEXT);

-- See crawl/anchors.h.
CREATE TABLE anchors (request INTEGER PRIMARY KEY, text TEXT NOT NULL);

CREATE TABLE sites (origin TEXT PRIMARY KEY);

CREATE TABLE timeline (time INTEGER PRIMARY KEY, finished INTEGER NOT NULL, failed INTEGER NOT NULL);
