-- Makes format 2 of format 1.

DROP FUNCTION IF EXISTS weft.most_handed_on, weft.key_of, weft.lock_job, weft.add_hosts, weft.note_work,
    weft.make_pending, weft.count_as_pending, weft.list, weft.add_rows, weft.hand_on, weft.start_afresh, weft.retry,
    weft.add_links, weft.admit_pages, weft.admit, weft.pass_on, weft.add_redirect, weft.lock_worker, weft.leave,
    weft.expel_expired, weft.enter, weft.renew, weft.allowance, weft.share_rate, weft.is_finished, weft.look,
    weft.claim, weft.record_results, weft.note_hosts, weft.count_as_ended, weft.commit, weft.produced;
DROP TYPE IF EXISTS weft.batch, weft.new_row, weft.trail, weft.redirect, weft.link, weft.named_bytes, weft.result,
    weft.host_note;

ALTER TABLE weft.jobs ADD more_to_admit boolean NOT NULL DEFAULT false;

ALTER TABLE weft.jobs ADD has_old_spellings boolean NOT NULL DEFAULT false; -- see spellings.h
UPDATE weft.jobs SET has_old_spellings = true;

ALTER TABLE weft.lists ADD pass integer; -- the latest that read it again

ALTER TABLE weft.workers
    ADD format integer NOT NULL, -- that it writes; a release that does not say cannot join
    ADD list bigint; -- that it is reading

DROP INDEX weft.hosts_ready;
ALTER TABLE weft.hosts SET (fillfactor = 70),
    ALTER not_before DROP NOT NULL, ALTER not_before DROP DEFAULT, -- NULL once its pause is over
    ADD backlog bigint NOT NULL DEFAULT 0, -- its pending requests
    ADD refusals bigint NOT NULL DEFAULT 0,
    ADD priority smallint NOT NULL DEFAULT 0,
    ADD refilled bigint NOT NULL DEFAULT 0; -- the job's additions when it last gained one
UPDATE weft.hosts SET not_before = CASE WHEN not_before > now() THEN not_before END,
    (backlog, priority) = (SELECT count(*), floor(log(2, greatest(count(*), 1))) FROM weft.pending WHERE host = id);
CREATE INDEX hosts_ready ON weft.hosts (job, not_before NULLS FIRST, priority DESC, id)
    WHERE has_work AND token IS NULL AND NOT set_aside;
CREATE INDEX hosts_resting ON weft.hosts (job, not_before) WHERE not_before IS NOT NULL;
CREATE INDEX hosts_answered ON weft.hosts (job) WHERE answered;

-- A problem that names an option is now its own cause.
DELETE FROM weft.tally WHERE outcome = 'invalid' AND cause = 'not a usable URL';
INSERT INTO weft.tally
SELECT job, 0, 'invalid', CASE WHEN strpos(problem, ' --') > 0 THEN problem ELSE 'not a usable URL' END, count(*)
FROM weft.entries WHERE request = 0 GROUP BY 1, 4;

ALTER TABLE weft.pages
    ADD roles integer NOT NULL DEFAULT 0,
    ADD has_moved boolean NOT NULL DEFAULT false; -- its depth has yet to be passed on to the pages that it links to
UPDATE weft.pages SET roles = 1 WHERE depth = 0;
CREATE INDEX pages_moved ON weft.pages (job, depth) WHERE has_moved;
CREATE INDEX pages_starts ON weft.pages (job, request) WHERE roles & 1 > 0;

ALTER TABLE weft.pending ADD from_public boolean; -- of a request that was handed on

ALTER TABLE weft.pending ADD chain text, ADD has_restarted boolean; -- likewise

ALTER TABLE weft.requests ADD data text; -- as in input/request_template.h
ALTER TABLE weft.entries ADD page bigint, ADD first_page bigint; -- a later page names its row's own entry
CREATE INDEX entries_by_page ON weft.entries (first_page, page) WHERE first_page IS NOT NULL;
ALTER TABLE weft.answers ADD details text;

ALTER TABLE weft.answers ADD etag text, ADD last_modified text;

-- The name of a file, the key of its request, and the latest pass that met it.
CREATE TABLE weft.names (job integer, name text COLLATE "C", key uuid NOT NULL, pass integer, PRIMARY KEY (job, name))
    WITH (fillfactor = 70);

CREATE TABLE weft.refreshes (request bigint PRIMARY KEY, job integer NOT NULL, verdict text, error text);
CREATE INDEX refreshes_by_job ON weft.refreshes (job);

CREATE TABLE weft.anchors (request bigint PRIMARY KEY, text text NOT NULL); -- see crawl/anchors.h

CREATE TABLE weft.sites (job integer, origin text, PRIMARY KEY (job, origin));

CREATE TABLE weft.timeline (job integer, time timestamptz, finished bigint NOT NULL, failed bigint NOT NULL,
    PRIMARY KEY (job, time));

UPDATE weft.format SET version = 2;
