#include "model/request.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

request *request_new(claim_id id, const char *url, const request_progress *progress)
{
    size_t length = (size_t)(strchrnul(url, '#') - url);
    request *request = allocate(sizeof *request + length + 1);
    request->id = id;
    request->progress.url = memcpy(request->url, url, length);
    if (progress) {
        request->progress = *progress;
        request->was_sent = progress->redirects || progress->attempts;
        request->progress.url = request->redirected_to = copy_of(progress->url);
        request->progress.chain = request->chain = copy_of(progress->chain);
    }
    return request;
}

void request_free(request *request)
{
    result_clear(&request->result);
    outlinks_free(&request->outlinks);
    strbuf_free(&request->text);
    weft_cookies_free(request->cookies);
    free(request->redirected_to);
    free(request->chain);
    json_decref(request->data);
    if (request->next_page.url.text) {
        url_free(&request->next_page.url);
        free(request->next_page.data);
        free(request->next_page.identity);
    }
    free(request->next_host);
    free(request);
}

request *request_list_pop(request_list *requests)
{
    request *first = STAILQ_FIRST(requests);
    if (first)
        STAILQ_REMOVE_HEAD(requests, link);
    return first;
}
