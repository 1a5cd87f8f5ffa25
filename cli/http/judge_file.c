/* Whether the body of an ok answer becomes a file. */
#include "http/transfer.h"

#include "base/memory.h"

#include <stdlib.h>
#include <weft/weft.h>

/* Takes `detail`. An error status that --accept allows stays ok, without a file. */
static void refuse(reply *judged, outcome which, const char *cause, char *detail)
{
    if (judged->result.status / 100 == 2)
        reply_fail(judged, HOP_FINAL, which, cause, detail);
    else
        free(detail);
}

static bool expects_content(const transfer *done)
{
    const json_t *data = done->step->data;
    return done->client->settings->expected_types || json_object_get(data, "checksum") ||
           json_string_value(json_object_get(json_object_get(data, "old"), "path"));
}

static void explain_absence(const transfer *done, reply *judged)
{
    const char *type = judged->result.content_type;
    if (done->has_wrong_type)
        refuse(judged, OUTCOME_BROKEN, "wrong type",
               formatted("expected %s, got %s", done->client->settings->expected_types, type ? type : "none"));
    else if (done->name_error)
        refuse(judged, OUTCOME_UNVERIFIED, "cannot use the name",
               copy_of(done->name_error == -ENAMETOOLONG
                           ? "it is too long for the file system"
                           : "a symbolic link, a folder, or a file that must stay is in its way"));
    else if (expects_content(done))
        refuse(judged, OUTCOME_BROKEN, "no content", formatted("HTTP %d", done->status));
}

static int publish(transfer *done, reply *judged)
{
    const hop *step = done->step;
    partial *part = &done->resume.part;
    int err = 0;
    if (part->path) {
        partial_seal(part);
        err = whole_file_adopt(&done->saved.file, part->fd, part->path);
    }
    if (!err)
        err = saved_body_publish(&done->saved, hop_method(done->client, step), strcmp(step->url, step->first_url) != 0,
                                 &judged->result, step->may_be_login ? &judged->draft : NULL);
    partial_remove(part);
    return err;
}

void judge_file(transfer *done, reply *judged)
{
    if (!done->saved.digest) {
        explain_absence(done, judged);
        return;
    }
    char *mismatch = saved_body_verify(&done->saved);
    if (!mismatch) {
        weft_blocking_begin();
        done->save_error = publish(done, judged);
        weft_blocking_end();
    } else if (done->resume.is_resumed && !done->step->has_restarted) {
        /* The server may have changed the file, and not its validator. That is worth one new start. */
        resume_reject(&done->resume);
        reply_fail(judged, HOP_LOST, OUTCOME_UNVERIFIED, "wrong checksum", mismatch);
    } else {
        refuse(judged, OUTCOME_BROKEN, "wrong checksum", mismatch);
    }
}
