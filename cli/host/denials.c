#include "host/denials.h"

#include "base/hash.h"

#include <string.h>

enum { UNAUTHORIZED = 1, LOGIN_FORM = 1 }; /* Stand in for hashes. A real hash is assumed never to be 1. */

void denials_init(denials *empty)
{
    *empty = (denials){0};
    STAILQ_INIT(&empty->held);
}

denial denial_by_status(void)
{
    return (denial){.location_hash = UNAUTHORIZED};
}

static bool has_password_field(const char *html)
{
    for (const char *at = html; (at = strcasestr(at, "type")); at++) {
        const char *value = at + strlen("type") + strspn(at + strlen("type"), " \t\r\n");
        if (*value == '=' && starts_with(value + 1 + strspn(value + 1, " \t\r\n\"'"), "password"))
            return true;
    }
    return false;
}

denial denial_by_redirect(const char *url, const strbuf *page)
{
    denial made = {.location_hash = hash_bytes(HASH_START, url, strcspn(url, "?;"))};
    if (page)
        made.body_hash =
            has_password_field(strbuf_string(page)) ? LOGIN_FORM : hash_bytes(HASH_START, page->data, page->length);
    return made;
}

static bool are_alike(denial a, denial b)
{
    return a.location_hash == b.location_hash && (a.body_hash == b.body_hash || !a.body_hash || !b.body_hash);
}

static bool is_real_answer(const request *request)
{
    const result *result = &request->result;
    return result->status && (result->outcome == OUTCOME_OK || result->outcome == OUTCOME_BROKEN);
}

bool denials_are_a_streak(const denials *denials)
{
    return denials->streak >= DENIAL_STREAK;
}

void denials_release(denials *denials, request_list *freed)
{
    STAILQ_CONCAT(freed, &denials->held);
    denials->held_count = 0;
    denials->released = denials->streak;
}

/* Whether `later` shows that the credential still worked after the denial. A request that was sent before the denial
 * arrived shows nothing, since the credential may have expired in between. */
static bool explains(const request *later, const request *denied)
{
    return is_real_answer(later) && later->sent > denied->answered && !are_alike(later->denial, denied->denial);
}

void denials_take(denials *denials, request *finished, request_list *freed)
{
    if (!are_alike(finished->denial, denials->latest) && (finished->denial.location_hash || is_real_answer(finished)))
        denials->released = 0;
    if (finished->denial.location_hash && !denials_are_a_streak(denials))
        denials->latest = finished->denial;

    request_list all = STAILQ_HEAD_INITIALIZER(all);
    STAILQ_CONCAT(&all, &denials->held);
    STAILQ_INSERT_TAIL(&all, finished, link);
    denials->held_count = 0;
    denials->streak = denials->released;
    for (request *each; (each = request_list_pop(&all));) {
        bool is_held = each->denial.location_hash && !explains(finished, each);
        STAILQ_INSERT_TAIL(is_held ? &denials->held : freed, each, link);
        denials->held_count += is_held;
        denials->streak += is_held && are_alike(each->denial, denials->latest);
    }
}
