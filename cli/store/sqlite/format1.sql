-- Format 1, which is released and never changes. A new job is made by this file and each later one, as an old job is
-- upgraded by those that it lacks. docs/job-database.md explains the tables.

CREATE TABLE job (pass INTEGER NOT NULL, pass_is_open INTEGER NOT NULL, pages INTEGER NOT NULL);
INSERT INTO job VALUES (0, 1, 0);

CREATE TABLE settings (name TEXT NOT NULL, value BLOB NOT NULL);

CREATE TABLE lists (id INTEGER PRIMARY KEY, name TEXT UNIQUE);

CREATE TABLE hosts (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, state INTEGER NOT NULL,
    answered INTEGER NOT NULL DEFAULT 0);
CREATE INDEX hosts_by_state ON hosts (state) WHERE state > 0;

CREATE TABLE entries (id INTEGER PRIMARY KEY, url TEXT UNIQUE, host INTEGER, given TEXT, list INTEGER NOT NULL,
    line INTEGER NOT NULL, input TEXT NOT NULL, referrer TEXT, repeats INTEGER, problem TEXT, digest INTEGER,
    occurrence INTEGER NOT NULL DEFAULT 1, pass INTEGER NOT NULL DEFAULT 0, met INTEGER NOT NULL DEFAULT 1);
CREATE INDEX entries_by_content ON entries (repeats, digest, occurrence) WHERE repeats IS NOT NULL;

CREATE TABLE pending (host INTEGER, request INTEGER, PRIMARY KEY (host, request)) WITHOUT ROWID;

CREATE TABLE answers (request INTEGER PRIMARY KEY, outcome TEXT NOT NULL, status INTEGER, attempts INTEGER NOT NULL,
    bytes INTEGER NOT NULL, elapsed_ms INTEGER NOT NULL, final_url TEXT, content_type TEXT, cause TEXT, error TEXT,
    path TEXT, sha256 TEXT, body BLOB);

CREATE TABLE tally (outcome TEXT, cause TEXT, count INTEGER NOT NULL, PRIMARY KEY (outcome, cause)) WITHOUT ROWID;

CREATE TABLE pages (id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, host TEXT NOT NULL, depth INTEGER NOT NULL,
    hops INTEGER NOT NULL, referrer INTEGER NOT NULL, verdict TEXT NOT NULL, cause TEXT, request INTEGER);
CREATE UNIQUE INDEX pages_by_request ON pages (request) WHERE request IS NOT NULL;
CREATE INDEX pages_to_admit ON pages (depth) WHERE request IS NULL;

CREATE TABLE links (source INTEGER, target INTEGER, steps INTEGER NOT NULL, PRIMARY KEY (source, target)) WITHOUT ROWID;

CREATE TABLE redirects (request INTEGER PRIMARY KEY, target INTEGER NOT NULL);
CREATE INDEX redirects_by_target ON redirects (target);

CREATE TABLE robots (origin TEXT PRIMARY KEY, saved INTEGER NOT NULL, text BLOB NOT NULL);
