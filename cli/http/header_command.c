#include "http/header_command.h"

#include "base/json.h"
#include "base/memory.h"
#include "options/values.h"

#include <stdlib.h>
#include <string.h>
#include <weft/process.h>
#include <weft/weft.h>

#define FRESH WEFT_SECOND                   /* a token that is refused at this age has not just expired */
#define RENEWAL_HOLD_OFF (10 * WEFT_SECOND) /* after a renewal that did not help, the next is put off for this long */
#define MIN_WAIT (50 * WEFT_MS) /* These two bound the wait to see whether the token still serves other requests. */
#define MAX_WAIT (2 * WEFT_SECOND)
#define POLL_INTERVAL (5 * WEFT_MS) /* between two checks in that wait; short beside its least length */

enum {
    MAX_OUTPUT = 64 << 10, /* far more than servers accept as headers */
    MAX_UNPROVEN = 3,      /* tokens in a row that serve nothing; this and the next keep renewals from looping */
    MAX_RENEWALS = 3,      /* renewals caused by one request */
};

struct header_command {
    const char *text;
    weft_sem *run_permit; /* held by whoever runs the command */
    weft_mutex lock;      /* for the rest, and never held for long */
    token current;        /* without headers while a run is due */
    char *failure;
    weft_time issued, served, last_useless_renewal;
    unsigned proven; /* the serial of the latest token that has served a request */
};

header_command *header_command_new(const char *text)
{
    if (!text)
        return NULL;
    header_command *command = allocate(sizeof *command);
    command->text = text;
    command->run_permit = allocated(weft_sem_new(1));
    return command;
}

void header_command_free(header_command *command)
{
    if (!command)
        return;
    json_decref(command->current.headers);
    weft_sem_free(command->run_permit);
    free(command->failure);
    free(command);
}

/* Returns NULL, or what is wrong. No message quotes the output, which is a secret. */
static char *read_headers(char *output, json_t *headers)
{
    static const char *const empty[] = {"", "Bearer", "Basic", "Bearer null", NULL}; /* as from a $(...) that failed */
    size_t number = 1;
    for (char *rest = output, *text; (text = strsep(&rest, "\n")); number++) {
        strview line = strview_trim(strview_of(text));
        if (!line.length)
            continue;
        text[line.data + line.length - text] = '\0';
        text_list parsed = {0};
        bool is_header = !parse_header(&parsed, line) && is_utf8(line);
        free(parsed.items);
        if (!is_header)
            return formatted("printed a line (%zu) that is not of the form 'Name: value'", number);
        size_t name = strcspn(line.data, ":");
        if (strview_is_one_of(strview_trim(strview_of(line.data + name + 1)), empty))
            return formatted("printed %.*s without a value", (int)name, line.data);
        json_array_append_new(headers, allocated(json_string(line.data)));
    }
    return json_array_size(headers) ? NULL : copy_of("printed no header");
}

static char *run(weft_ctx *ctx, const char *text, weft_duration limit, json_t *headers)
{
    weft_ctx *bounded = weft_ctx_with_timeout(ctx, limit);
    weft_capture output = {0};
    int status = 0;
    weft_process_options options = {.capture_out = &output, .capture_limit = MAX_OUTPUT, .grace = 200 * WEFT_MS};
    int err = weft_process_run(bounded, (const char *const[]){"/bin/sh", "-c", text, NULL}, &options, &status);
    char *problem;
    if (err && weft_ctx_err(bounded))
        problem = formatted("did not end within %g s", (double)limit / WEFT_SECOND);
    else if (err == -EMSGSIZE || (!err && strlen(output.data) != output.size))
        problem = copy_of("printed binary data, or more than 64 KiB");
    else if (err)
        problem = formatted("could not be run: %s", weft_strerror(err));
    else if (WIFSIGNALED(status))
        problem = formatted("was ended by signal %d", WTERMSIG(status));
    else if (WEXITSTATUS(status))
        problem = formatted("failed with exit status %d", WEXITSTATUS(status));
    else
        problem = read_headers(output.data, headers);
    weft_ctx_free(bounded);
    free(output.data);
    return problem;
}

/* Each request gets its own headers, since Jansson's reference counts do not order threads. */
static token copy_of_token(const token *original)
{
    return (token){original->headers ? allocated(json_deep_copy(original->headers)) : NULL, original->serial};
}

token header_command_token(header_command *command)
{
    weft_mutex_lock(&command->lock);
    token copy = copy_of_token(&command->current);
    weft_mutex_unlock(&command->lock);
    return copy;
}

bool header_command_run(weft_ctx *ctx, header_command *command, weft_duration limit)
{
    if (weft_sem_acquire(ctx, command->run_permit, 1) != 0)
        return false;
    weft_mutex_lock(&command->lock);
    bool is_due = !command->current.headers && !command->failure;
    weft_mutex_unlock(&command->lock);
    if (is_due) {
        json_t *headers = allocated(json_array());
        char *problem = run(ctx, command->text, limit, headers);
        weft_mutex_lock(&command->lock);
        if (!problem) {
            command->current = copy_of_token(&(token){headers, command->current.serial + 1});
            command->issued = weft_now();
        } else if (!weft_ctx_err(ctx)) {
            command->failure = copy_of(problem);
        }
        weft_mutex_unlock(&command->lock);
        json_decref(headers);
        free(problem);
    }
    weft_sem_release(command->run_permit, 1);
    return is_due;
}

const char *header_command_failure(header_command *command)
{
    weft_mutex_lock(&command->lock);
    const char *failure = command->failure;
    weft_mutex_unlock(&command->lock);
    return failure;
}

void header_command_note_served(header_command *command, const token *used, weft_time sent)
{
    weft_mutex_lock(&command->lock);
    command->proven = used->serial > command->proven ? used->serial : command->proven;
    command->served = sent > command->served ? sent : command->served;
    weft_mutex_unlock(&command->lock);
}

static bool is_current(const header_command *command, const token *used)
{
    return command->current.headers && command->current.serial == used->serial;
}

/* The first token may have come from a cache, and any may have expired during a pause. */
static bool is_worth_renewing(const header_command *command, weft_time sent)
{
    unsigned serial = command->current.serial;
    return command->proven == serial || serial == 1 ||
           (sent - command->issued > FRESH && serial - command->proven < MAX_UNPROVEN);
}

refusal_verdict header_command_judge(weft_ctx *ctx, header_command *command, const token *used, weft_time sent,
                                     token_history *request)
{
    weft_time refused = weft_now();
    weft_duration wait = MIN_WAIT + 2 * (refused - sent);
    weft_time deadline = refused + (wait < MAX_WAIT ? wait : MAX_WAIT);
    bool is_again = request->refusals++ > 0;
    request->serial = used->serial;
    request->first_sent = is_again ? request->first_sent : sent;

    weft_mutex_lock(&command->lock);
    bool may_be_genuine =
        is_again || (command->last_useless_renewal && refused - command->last_useless_renewal < RENEWAL_HOLD_OFF);
    bool must_see = may_be_genuine || !is_worth_renewing(command, sent);
    while (must_see && is_current(command, used) && command->served <= refused && weft_now() < deadline) {
        weft_mutex_unlock(&command->lock);
        must_see = weft_sleep(ctx, POLL_INTERVAL) == 0;
        weft_mutex_lock(&command->lock);
    }
    refusal_verdict verdict;
    if (!is_current(command, used) || weft_ctx_err(ctx)) {
        verdict = REFUSAL_RESEND; /* however often, since the renewals themselves are bounded */
    } else if (may_be_genuine && command->served > refused) {
        verdict = REFUSAL_GENUINE;
    } else if (is_worth_renewing(command, sent) && request->renewals < MAX_RENEWALS) {
        request->renewals++;
        json_decref(command->current.headers);
        command->current.headers = NULL;
        verdict = REFUSAL_RESEND;
    } else {
        verdict = command->proven == used->serial ? REFUSAL_GENUINE : REFUSAL_DOUBTFUL;
    }
    if (verdict != REFUSAL_RESEND && is_again)
        command->last_useless_renewal = refused;
    weft_mutex_unlock(&command->lock);
    return verdict;
}

token_status header_command_status(header_command *command)
{
    weft_mutex_lock(&command->lock);
    token_status status = {command->proven, command->proven == command->current.serial, command->served};
    weft_mutex_unlock(&command->lock);
    return status;
}
