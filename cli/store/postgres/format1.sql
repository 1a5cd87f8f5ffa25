-- Format 1, which is released and never changes. A new database is set up by this file and each later one, as an old
-- one is upgraded by those that it lacks. docs/many-machines.md explains the tables.
--
-- Look-ups go by an id or by a key that has the job in it, never by (job, ...): statistics know nothing of a new job,
-- and would have the planner scan all of it for each batch. There are no foreign keys, which would double the cost.

CREATE TABLE weft.format (product text NOT NULL, version integer NOT NULL);
INSERT INTO weft.format VALUES ('weft', 1);

CREATE TABLE weft.jobs (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    is_started boolean NOT NULL DEFAULT false, -- it has its settings, so workers may join
    pass integer NOT NULL DEFAULT 0, -- readings of lists begun so far
    pass_is_open boolean NOT NULL DEFAULT true,
    additions bigint NOT NULL DEFAULT 0, -- changes whenever a host gains a request
    pages bigint NOT NULL DEFAULT 0, -- of a crawl, admitted to be fetched
    last_line bigint NOT NULL DEFAULT 0 -- of a crawl
);

CREATE TABLE weft.settings (job integer, position integer, name text NOT NULL, value bytea NOT NULL,
    PRIMARY KEY (job, position));

CREATE TABLE weft.lists (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, job integer NOT NULL, name text);

CREATE SEQUENCE weft.tokens;

CREATE TABLE weft.workers (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job integer NOT NULL,
    name text NOT NULL,
    token bigint, -- the fencing token of its leases; NULL while it may hold none
    expires timestamptz,
    lease interval, -- by which it renews them
    capacity integer NOT NULL DEFAULT 1, -- its concurrency
    wanted integer NOT NULL DEFAULT 0, -- hosts that it could keep busy
    held integer NOT NULL DEFAULT 0,
    rate_share float8 NOT NULL DEFAULT 0,
    pass integer, -- that it is reading
    serial bigint NOT NULL DEFAULT 0, -- of its latest call that must not take effect twice,
    receipt bigint[] NOT NULL DEFAULT '{}' -- and the answer to that
) WITH (fillfactor = 30);

CREATE TABLE weft.hosts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job integer NOT NULL,
    key uuid NOT NULL UNIQUE,
    name text NOT NULL,
    has_work boolean NOT NULL DEFAULT false, -- stays true for as long as it is leased
    answered boolean NOT NULL DEFAULT false,
    set_aside boolean NOT NULL DEFAULT false,
    token bigint,
    not_before timestamptz NOT NULL DEFAULT now(),
    gap interval NOT NULL DEFAULT '0' -- between its requests
);
CREATE INDEX hosts_ready ON weft.hosts (job, not_before, id) WHERE has_work AND token IS NULL AND NOT set_aside;
CREATE INDEX hosts_leased ON weft.hosts (token) WHERE token IS NOT NULL;
CREATE INDEX hosts_set_aside ON weft.hosts (job) WHERE set_aside;

CREATE TABLE weft.requests (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    host bigint NOT NULL,
    key uuid NOT NULL UNIQUE,
    url text NOT NULL
);

-- Positions are drawn under the job's exclusive lock, so they appear in order, and a holder can claim by a cursor.
-- Requests that were handed on have negative ones, and go first.
CREATE SEQUENCE weft.positions;

CREATE TABLE weft.pending (
    request bigint PRIMARY KEY,
    host bigint NOT NULL, -- of its next hop
    position bigint NOT NULL DEFAULT nextval('weft.positions'),
    -- How far it had come when it was handed on; all NULL if it never was.
    first_host bigint, url text, attempts integer, redirects integer, spent_ms bigint, left_origin boolean,
    turned_to_get boolean
);
CREATE INDEX pending_handed_on ON weft.pending (first_host) WHERE first_host IS NOT NULL;
CREATE INDEX pending_by_host ON weft.pending (host, position);

CREATE TABLE weft.answers (
    request bigint PRIMARY KEY,
    outcome text NOT NULL, status integer, attempts integer NOT NULL, bytes bigint NOT NULL, elapsed_ms bigint NOT NULL,
    final_url text, content_type text, cause text, error text, path text, sha256 text, body bytea
);

CREATE TABLE weft.entries (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job integer NOT NULL,
    list bigint NOT NULL, -- 0 in a crawl
    line bigint NOT NULL,
    request bigint NOT NULL, -- 0 if there is a problem
    url text NOT NULL, input text NOT NULL, problem text, referrer text,
    content uuid, occurrence bigint,
    met jsonb -- on a first occurrence: how many times each pass has met this content
);
CREATE UNIQUE INDEX entries_by_content ON weft.entries (request, content, occurrence);
CREATE INDEX entries_in_order ON weft.entries (job, list, line, id);

-- Each count is the sum over its shards, so that workers do not queue for one row.
CREATE TABLE weft.tally (job integer, shard integer, outcome text, cause text, count bigint NOT NULL,
    PRIMARY KEY (job, shard, outcome, cause)) WITH (fillfactor = 30);

CREATE TABLE weft.pages (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job integer NOT NULL,
    key uuid NOT NULL UNIQUE,
    url text NOT NULL, host text NOT NULL, depth bigint NOT NULL, hops integer NOT NULL,
    referrer bigint NOT NULL, -- 0 for a start
    verdict text NOT NULL, cause text,
    is_start boolean NOT NULL DEFAULT false,
    request bigint -- NULL until it is admitted
);
CREATE UNIQUE INDEX pages_by_request ON weft.pages (request) WHERE request IS NOT NULL;
CREATE INDEX pages_to_admit ON weft.pages (job, depth, id) WHERE request IS NULL;

CREATE TABLE weft.links (source bigint, target bigint, steps smallint NOT NULL, PRIMARY KEY (source, target));

CREATE TABLE weft.redirects (request bigint PRIMARY KEY, target bigint NOT NULL);
CREATE INDEX redirects_by_target ON weft.redirects (target);

CREATE TABLE weft.robots (job integer, origin text, saved timestamptz NOT NULL, text bytea NOT NULL,
    PRIMARY KEY (job, origin));
