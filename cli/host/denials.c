#include "host/denials.h"

#include "base/hash.h"

#include <string.h>

enum { UNAUTHORIZED = 1, LOGIN_FORM = 1 }; /* Stand in for hashes. A real hash is assumed never to be 1. */

void denials_init(denials *seen)
{
    *seen = (denials){0};
    STAILQ_INIT(&seen->held);
}

denial denial_by_status(void)
{
    return (denial){.place = UNAUTHORIZED};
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
    denial made = {.place = hash_bytes(HASH_START, url, strcspn(url, "?;"))};
    if (page)
        made.page =
            has_password_field(strbuf_string(page)) ? LOGIN_FORM : hash_bytes(HASH_START, page->data, page->length);
    return made;
}

static bool are_alike(denial a, denial b)
{
    return a.place == b.place && (a.page == b.page || !a.page || !b.page);
}

static bool is_real_answer(const request *back)
{
    const result *ending = &back->result;
    return ending->status && (ending->outcome == OUTCOME_OK || ending->outcome == OUTCOME_BROKEN);
}

bool denials_are_a_run(const denials *seen)
{
    return seen->run >= DENIALS_IN_A_RUN;
}

void denials_release(denials *seen, request_list *freed)
{
    STAILQ_CONCAT(freed, &seen->held);
    seen->held_count = 0;
    seen->released = seen->run;
}

/* Whether `later` shows that the credential still worked after the denial. A request that was sent before the denial
 * arrived shows nothing, since the credential may have expired in between. */
static bool explains(const request *later, const request *denied)
{
    return is_real_answer(later) && later->sent > denied->answered && !are_alike(later->denial, denied->denial);
}

void denials_take(denials *seen, request *back, request_list *freed)
{
    if (!are_alike(back->denial, seen->latest) && (back->denial.place || is_real_answer(back)))
        seen->released = 0;
    if (back->denial.place && !denials_are_a_run(seen))
        seen->latest = back->denial;

    request_list all = STAILQ_HEAD_INITIALIZER(all);
    STAILQ_CONCAT(&all, &seen->held);
    STAILQ_INSERT_TAIL(&all, back, link);
    seen->held_count = 0;
    seen->run = seen->released;
    for (request *each; (each = request_list_pop(&all));) {
        bool is_held = each->denial.place && !explains(back, each);
        STAILQ_INSERT_TAIL(is_held ? &seen->held : freed, each, link);
        seen->held_count += is_held;
        seen->run += is_held && are_alike(each->denial, seen->latest);
    }
}
