#include "report/format.h"

#include "base/json.h"
#include "base/printable.h"
#include "base/secret.h"

#include <openssl/evp.h>

enum { MAX_SHOWN = 300 }; /* bytes of a URL or an error, so that one failure takes a few lines at most */

void format_base64(strbuf *to, const result *result)
{
    unsigned char *scratch = (unsigned char *)strbuf_room(to, (result->body_size + 2) / 3 * 4);
    int length = EVP_EncodeBlock(scratch, (const unsigned char *)result->body, (int)result->body_size);
    strbuf_resize(to, to->length + (size_t)length);
}

static void add_body(strbuf *to, const result *result)
{
    add_json_name(to, "body");
    if (add_json_string(to, (strview){result->body, result->body_size}))
        return;
    strbuf_add_string(to, "null,\"body_base64\":\"");
    format_base64(to, result);
    strbuf_add_string(to, "\"");
}

void format_json(strbuf *to, const record *row)
{
    const result *result = row->result;
    strbuf scratch = {0};
    strbuf_add_string(to, "{");
    add_json_text(to, "url", mask_passwords(row->url, &scratch));
    add_json_number(to, "line", row->line);
    if (row->page)
        add_json_number(to, "page", row->page);
    add_json_text(to, "outcome", outcome_name(result->outcome));
    if (result->status)
        add_json_number(to, "status", result->status);
    else
        add_json_text(to, "status", NULL);
    add_json_text(to, "final_url", mask_passwords(result->final_url, &scratch));
    add_json_text(to, "error", mask_passwords(result->error, &scratch));
    add_json_number(to, "attempts", result->attempts);
    add_json_number(to, "bytes", result->bytes);
    add_json_text(to, "content_type", result->content_type);
    add_json_number(to, "elapsed_ms", result->elapsed_ms);
    add_json_name(to, "input");
    strbuf_add_string(to, mask_passwords_in_json(row->input, &scratch));
    if (row->referrer)
        add_json_text(to, "referrer", *row->referrer ? mask_passwords(row->referrer, &scratch) : NULL);
    if (result->path) {
        add_json_text(to, "path", result->path);
        add_json_text(to, "sha256", result->sha256);
    }
    if (result->details) {
        const char *members = mask_passwords_in_json(result->details, &scratch) + 1;
        strbuf_add_string(to, ",");
        strbuf_add(to, members, strlen(members) - 1);
    }
    if (result->body)
        add_body(to, result);
    strbuf_add_string(to, "}\n");
    strbuf_free(&scratch);
}

void format_failure(strbuf *to, const record *row, bool in_color)
{
    outcome which = row->result->outcome;
    const char *color = which == OUTCOME_UNVERIFIED ? "\033[33m" : "\033[31m";
    strbuf_printf(to, "%s%-10s%s ", in_color ? color : "", outcome_name(which), in_color ? "\033[0m" : "");
    if (!row->referrer)
        strbuf_printf(to, "line %lld: ", (long long)row->line);
    strbuf_add_printable(to, row->url, MAX_SHOWN);
    strbuf_add_string(to, "  ");
    strbuf_add_printable(to, row->result->error ? row->result->error : "", MAX_SHOWN);
    strbuf_add_string(to, "\n");
}
