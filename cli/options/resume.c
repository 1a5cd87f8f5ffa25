/* Carrying options from one run of a job to the next, without its secrets. */
#include "options/command_line.h"

#include "base/console.h"
#include "base/memory.h"
#include "store/postgres/url.h"
#include "store/sharing.h"

#include <string.h>
#include <strings.h>

/* The length of the part of a secret that only names it: a header up to its colon, and nothing of a proxy. */
static size_t label_length(const choice *secret)
{
    const char *text = secret->value.data;
    if (secret->spec->parse == parse_proxy)
        return 0;
    size_t host = secret->spec->parse == parse_host_header ? strcspn(text, "=") : 0;
    return host + strcspn(text + host, ":");
}

static void load_choice(void *arg, const char *name, const char *value, size_t size)
{
    const option_spec *spec = option_named(name);
    if (spec && spec->traits & (OPTION_STORED | OPTION_SECRET))
        choice_add(arg, spec, value, size);
}

static bool same_requests(const settings *before, const settings *now)
{
    bool same_method = strcmp(settings_method(before), settings_method(now)) == 0;
    return same_method && before->data.length == now->data.length &&
           (!now->data.length || memcmp(before->data.data, now->data.data, now->data.length) == 0);
}

/* A crawl that gets further starts keeps the hosts of its earlier ones in scope. */
static bool keep_starts(command_line *line, const text_list *earlier)
{
    const text_list *now = &line->settings.starts;
    for (size_t i = 0; i < earlier->count; i++) {
        size_t same = 0;
        while (same < now->count && strcmp(now->items[same], earlier->items[i]) != 0)
            same++;
        if (same == now->count)
            choice_add(&line->given, option_named("start"), earlier->items[i], strlen(earlier->items[i]));
    }
    return command_line_apply(line);
}

static bool fits_job(command_line *line, const settings *earlier)
{
    const char *choice_of_job = is_postgres_url(line->settings.db ? line->settings.db : "") ? "--job" : "--db";
    if (settings_is_crawl(earlier) != settings_is_crawl(&line->settings))
        say("the job was started by weft %s; choose another %s", settings_is_crawl(earlier) ? "crawl" : "fetch",
            choice_of_job);
    else if (!same_requests(earlier, &line->settings))
        say("the job holds the results of another method or request body; choose another %s", choice_of_job);
    else
        return keep_starts(line, &earlier->starts);
    return false;
}

bool command_line_save(command_line *line, store *job)
{
    command_line earlier = {.command = COMMAND_FETCH};
    store_each_setting(job, load_choice, &earlier.stored);
    bool fits = store_totals(job).rows == 0 || (command_line_apply(&earlier) && fits_job(line, &earlier.settings));
    command_line_free(&earlier);
    if (!fits)
        return false;

    store_clear_settings(job);
    for (size_t i = 0; i < line->given.count; i++) {
        const choice *made = &line->given.items[i];
        if (made->spec->traits & OPTION_SECRET)
            store_add_setting(job, made->spec->name, made->value.data, label_length(made));
        else if (made->spec->traits & OPTION_STORED)
            store_add_setting(job, made->spec->name, made->value.data, made->value.length);
    }
    return true;
}

static bool is_given(const command_line *line, const choice *label)
{
    for (size_t i = 0; i < line->given.count; i++) {
        const choice *made = &line->given.items[i];
        if (made->spec == label->spec && label_length(made) == label->value.length &&
            strncasecmp(made->value.data, label->value.data, label->value.length) == 0)
            return true;
    }
    return false;
}

bool command_line_restore(command_line *line, store *job)
{
    store_each_setting(job, load_choice, &line->stored);
    bool complete = true;
    /* Another process can add work to a shared job at any moment. */
    bool has_work = store_is_shared(job) || store_totals(job).by_outcome[OUTCOME_PENDING] > 0;
    for (size_t i = 0; has_work && i < line->stored.count; i++) {
        const choice *label = &line->stored.items[i];
        if (label->spec->traits & OPTION_SECRET && !is_given(line, label)) {
            say("this job needs --%s '%s%s...', which is never stored; give it again", label->spec->name,
                label->value.data, label->value.length ? ": " : "");
            complete = false;
        }
    }
    return complete && command_line_apply(line);
}

bool job_is_crawl(store *job)
{
    command_line earlier = {0};
    store_each_setting(job, load_choice, &earlier.stored);
    bool has_start = choice_find(&earlier.stored, option_named("start")) != NULL;
    command_line_free(&earlier);
    return has_start;
}

static void add_word(strbuf *text, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:,@%+=";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    strbuf_printf(text, " %s", quote);
    for (; *word; word++)
        strbuf_add(text, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    strbuf_add_string(text, quote);
}

static void add_choice(strbuf *text, const choice *made)
{
    if (made->spec->letter)
        strbuf_printf(text, " -%c", made->spec->letter);
    else
        strbuf_printf(text, " --%s", made->spec->name);

    strbuf value = {0};
    bool hidden = made->spec->traits & OPTION_SECRET && made->value.data[0] != '@';
    strbuf_add(&value, made->value.data, hidden ? label_length(made) : made->value.length);
    if (hidden)
        strbuf_add_string(&value, value.length ? ": ..." : "...");
    if (made->spec->value)
        add_word(text, value.data);
    strbuf_free(&value);
}

char *command_line_again(const command_line *line, const char *name, const char *db)
{
    command which = command_named(name);
    strbuf text = {0};
    strbuf_printf(&text, "weft %s", name);
    for (size_t i = 0; which == COMMAND_FETCH && i < line->settings.sources.count; i++)
        add_word(&text, line->settings.sources.items[i]);
    strbuf_add_string(&text, " --db");
    add_word(&text, db);
    for (size_t i = 0; i < line->typed.count; i++) {
        const choice *made = &line->typed.items[i];
        bool stored =
            made->spec->traits & OPTION_STORED && line->command & COMMANDS_THAT_START && which != COMMAND_FETCH;
        if (made->spec->commands & which && !stored && made->spec != option_named("db"))
            add_choice(&text, made);
    }
    return text.data;
}
