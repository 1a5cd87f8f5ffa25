#include "model/request.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

request *request_new(claim_id id, const char *url, const request_progress *progress)
{
    size_t length = (size_t)(strchrnul(url, '#') - url);
    request *made = allocate(sizeof *made + length + 1);
    made->id = id;
    made->progress.url = memcpy(made->url, url, length);
    if (progress) {
        made->progress = *progress;
        made->was_sent = progress->redirects || progress->attempts;
        made->progress.url = made->redirected_to = copy_of(progress->url);
        made->progress.chain = made->chain = copy_of(progress->chain);
    }
    return made;
}

void request_free(request *old)
{
    result_clear(&old->result);
    leads_free(&old->leads);
    strbuf_free(&old->text);
    weft_cookies_free(old->cookies);
    free(old->redirected_to);
    free(old->chain);
    json_decref(old->data);
    if (old->next_page.url.text) {
        url_free(&old->next_page.url);
        free(old->next_page.data);
        free(old->next_page.identity);
    }
    free(old->next_host);
    free(old);
}

request *request_list_pop(request_list *requests)
{
    request *first = STAILQ_FIRST(requests);
    if (first)
        STAILQ_REMOVE_HEAD(requests, link);
    return first;
}
