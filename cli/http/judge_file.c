/* Whether the body of an ok answer becomes a file. */
#include "http/transfer.h"

#include "base/memory.h"
#include "http/client.h"
#include "http/resume.h"

#include <stdlib.h>
#include <weft/weft.h>

/* Takes `detail`. An error status that --accept allows stays ok, without a file. */
static void refuse(reply *reply, outcome which, const char *cause, char *detail)
{
    if (reply->result.status / 100 == 2)
        reply_fail(reply, HOP_FINAL, which, cause, detail);
    else
        free(detail);
}

static bool expects_content(const transfer *transfer)
{
    const json_t *data = transfer->hop->data;
    return transfer->client->settings->expected_types || json_object_get(data, "checksum") ||
           json_string_value(json_object_get(json_object_get(data, "old"), "path"));
}

static void explain_absence(const transfer *transfer, reply *reply)
{
    const char *type = reply->result.content_type;
    if (transfer->has_wrong_type)
        refuse(reply, OUTCOME_BROKEN, "wrong type",
               formatted("expected %s, got %s", transfer->client->settings->expected_types, type ? type : "none"));
    else if (transfer->name_error)
        refuse(reply, OUTCOME_UNVERIFIED, "cannot use the name",
               copy_of(transfer->name_error == -ENAMETOOLONG
                           ? "it is too long for the file system"
                           : "a symbolic link, a folder, or a file that must stay is in its way"));
    else if (expects_content(transfer))
        refuse(reply, OUTCOME_BROKEN, "no content", formatted("HTTP %d", transfer->status));
}

static int publish(transfer *transfer, reply *reply)
{
    const hop *hop = transfer->hop;
    partial *part = &transfer->resume.part;
    int err = 0;
    if (part->path) {
        partial_seal(part);
        err = whole_file_adopt(&transfer->saved.file, part->fd, part->path);
    }
    if (!err)
        err = saved_body_publish(&transfer->saved, hop_method(transfer->client, hop),
                                 strcmp(hop->url, hop->first_url) != 0, &reply->result,
                                 hop->may_be_login ? &reply->draft : NULL);
    partial_remove(part);
    return err;
}

void judge_file(transfer *transfer, reply *reply)
{
    if (!transfer->saved.digest) {
        explain_absence(transfer, reply);
        return;
    }
    char *mismatch = saved_body_verify(&transfer->saved);
    if (!mismatch) {
        weft_blocking_begin();
        transfer->save_error = publish(transfer, reply);
        weft_blocking_end();
    } else if (transfer->resume.is_resumed && !transfer->hop->has_restarted) {
        /* The server may have changed the file, and not its validator. That is worth one new start. */
        resume_reject(&transfer->resume);
        reply_fail(reply, HOP_LOST, OUTCOME_UNVERIFIED, "wrong checksum", mismatch);
    } else {
        refuse(reply, OUTCOME_BROKEN, "wrong checksum", mismatch);
    }
}
