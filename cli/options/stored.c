#include "options/stored.h"

#include "base/console.h"
#include "base/memory.h"
#include "base/secret.h"
#include "store/postgres/url.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

static void load_option(void *arg, const char *name, const char *value, size_t size)
{
    const option_spec *spec = option_named(name);
    if (spec && spec->traits & (OPTION_STORED | OPTION_SECRET))
        option_list_add(arg, spec, value, size);
}

static option_list load_options(store *store)
{
    option_list loaded = {0};
    store_each_setting(store, load_option, &loaded);
    return loaded;
}

/* The header's name in the value of -H or --host-header, or in the label of one. */
static strview header_name(const option_value *secret)
{
    const char *text = secret->value.data;
    size_t start = secret->spec->parse == parse_host_header ? strcspn(text, "=") + 1 : 0;
    return (strview){text + start, option_label(secret).length - start};
}

static bool is_same_text(strview left, strview right)
{
    return left.length == right.length && strncasecmp(left.data, right.data, left.length) == 0;
}

/* Whether `given` supplies the secret that the job has stored as `label`. -H, --host-header and a wildcard host can
 * supply each other's headers, but the header of one host cannot supply that of another. --header-command supplies any
 * credential. */
static bool supplies(const option_value *given, const option_value *label)
{
    if (given->spec == option_named("header-command") && option_is_header(label))
        return header_name_is_credential(header_name(label));
    if (!option_is_header(given) || !option_is_header(label))
        return given->spec == label->spec;
    if (given->spec != label->spec || given->value.data[0] == '*' || label->value.data[0] == '*')
        return is_same_text(header_name(given), header_name(label));
    return is_same_text(option_label(given), option_label(label));
}

static bool is_supplied(const command_line *line, const option_value *label)
{
    const text_list *unwanted = &line->settings.unwanted_headers;
    for (size_t i = 0; option_is_header(label) && i < unwanted->count; i++)
        if (strview_is(header_name(label), unwanted->items[i]))
            return true;
    for (size_t i = 0; i < line->given.count; i++)
        if (line->given.items[i].spec->traits & OPTION_SECRET && supplies(&line->given.items[i], label))
            return true;
    return false;
}

static bool is_repeated(const command_line *line, const option_value *stored)
{
    for (size_t i = 0; i < line->given.count; i++) {
        const option_value *given = &line->given.items[i];
        if (given->spec == stored->spec && given->value.length == stored->value.length &&
            memcmp(given->value.data, stored->value.data, given->value.length) == 0)
            return true;
    }
    return false;
}

static bool is_about_body(const option_spec *spec)
{
    return spec == option_named("data") || spec == option_named("json") || spec == option_named("data-column");
}

static bool is_overridden(const command_line *line, const option_spec *spec)
{
    const settings *given = &line->settings;
    if (spec == option_named("skip-body") && (given->save || given->keep_body))
        return true;
    if ((spec == option_named("save") || spec == option_named("body")) && given->skip_body)
        return true;
    if (is_about_body(spec) && settings_has_body(given))
        return true;
    /* An option of work or retry lasts for one run, so it adds to a stored list and does not replace it. Starts and
     * input files are never replaced. */
    if (!spec->commands || (spec->traits & OPTION_LIST && !(line->command & COMMANDS_THAT_START)))
        return false;
    for (size_t i = 0; i < line->given.count; i++)
        if (line->given.items[i].spec->field == spec->field)
            return true;
    return false;
}

static bool is_switched_off(const command_line *line, const option_spec *spec)
{
    for (size_t i = 0; i < line->typed.count; i++)
        if (line->typed.items[i].off && line->typed.items[i].spec == spec)
            return true;
    return false;
}

static bool same_bytes(strview before, strview now)
{
    return before.length == now.length && (!now.length || memcmp(before.data, now.data, now.length) == 0);
}

static bool same_text(const char *before, const char *now)
{
    return before && now ? strcmp(before, now) == 0 : before == now;
}

static bool same_texts(const text_list *before, const text_list *now)
{
    bool same = before->count == now->count;
    for (size_t i = 0; same && i < now->count; i++)
        same = same_text(before->items[i], now->items[i]);
    return same;
}

/* Names the option whose change would alter the job's requests, or returns NULL. */
static const char *change_of_requests(const settings *before, const settings *now)
{
    if (!same_text(settings_method(before), settings_method(now)) || !same_bytes(before->data, now->data) ||
        !same_bytes(before->input.json, now->input.json) ||
        !same_text(before->input.data_column, now->input.data_column))
        return "method or request body";
    if (!same_texts(&before->input.header_columns, &now->input.header_columns))
        return "--header-column";
    if (!same_text(before->input.file_name, now->input.file_name) ||
        !same_text(before->input.checksum, now->input.checksum))
        return "--name or --checksum";
    return same_text(before->next, now->next) && same_text(before->cursor, now->cursor) ? NULL : "--next or --cursor";
}

/* Fills `line->stored`, and `replaced` with the options that give way to others. */
static void inherit_options(command_line *line, const option_list *earlier, strbuf *replaced)
{
    for (size_t i = 0; i < earlier->count; i++) {
        const option_value *stored = &earlier->items[i];
        bool is_secret = stored->spec->traits & OPTION_SECRET;
        bool is_gone = stored->spec == option_named("input-file") && access(stored->value.data, F_OK) != 0;
        if (is_gone || is_switched_off(line, stored->spec) || (is_secret ? is_supplied : is_repeated)(line, stored))
            continue;
        if (!is_secret && is_overridden(line, stored->spec))
            option_describe(replaced, stored);
        else
            option_list_add(&line->stored, stored->spec, stored->value.data, stored->value.length);
    }
}

static void name_inherited(const command_line *line, const strbuf *replaced)
{
    strbuf inherited = {0};
    for (size_t i = 0; i < line->stored.count; i++) {
        const option_value *stored = &line->stored.items[i];
        if (stored->spec->commands && !(stored->spec->traits & OPTION_SECRET))
            option_describe(&inherited, stored);
    }
    if (inherited.length)
        say("using the job's stored options:%s", inherited.data);
    if (replaced->length)
        say("the command line overrides the job's%s", replaced->data);
    strbuf_free(&inherited);
}

bool command_line_inherit(command_line *line, store *store)
{
    command_line earlier = {.command = COMMAND_FETCH, .stored = load_options(store)};
    bool was_crawl = option_list_find(&earlier.stored, option_named("start")) != NULL;
    bool is_other_kind = line->command & COMMANDS_THAT_START && was_crawl != (line->command == COMMAND_CRAWL);
    strbuf replaced = {0};
    if (!is_other_kind)
        inherit_options(line, &earlier.stored, &replaced);
    bool fits = command_line_apply(&earlier) && command_line_apply(line);

    const char *change = fits ? change_of_requests(&earlier.settings, &line->settings) : NULL;
    totals rows = store_totals(store);
    if (fits && (is_other_kind ? rows.rows > 0 : change && rows.rows > rows.by_outcome[OUTCOME_INVALID])) {
        const char *other = is_postgres_url(line->settings.db) ? "--job" : "--db";
        if (is_other_kind)
            say("the job was started by weft %s; choose another %s", was_crawl ? "crawl" : "fetch", other);
        else
            say("the job holds the results of another %s; choose another %s", change, other);
        fits = false;
    }
    if (fits)
        name_inherited(line, &replaced);
    strbuf_free(&replaced);
    command_line_free(&earlier);
    return fits;
}

bool command_line_has_secrets(const command_line *line)
{
    bool complete = true;
    for (size_t i = 0; i < line->stored.count; i++) {
        const option_value *label = &line->stored.items[i];
        if (!(label->spec->traits & OPTION_SECRET))
            continue;
        complete = false;
        if (option_is_header(label))
            say("this job needs --%s '%s: ...', which is never stored; give it again, or add --without-header %s",
                label->spec->name, label->value.data, header_name(label).data);
        else
            say("this job needs --%s '...', which is never stored; give it again, or add --no-%s", label->spec->name,
                label->spec->name);
    }
    return complete;
}

static void save_options(batch *changes, const option_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const option_value *option = &list->items[i];
        if (option->spec->traits & OPTION_SECRET)
            batch_add_setting(changes, option->spec->name, option->value.data, option_label(option).length);
        else if (option->spec->traits & OPTION_STORED)
            batch_add_setting(changes, option->spec->name, option->value.data, option->value.length);
    }
}

void command_line_save(const command_line *line, store *store)
{
    batch *changes = store_new_batch(store);
    batch_clear_settings(changes);
    save_options(changes, &line->given);
    save_options(changes, &line->stored);
    store_commit(store, changes, (record_sink){0});
    batch_free(changes);
}

bool job_has_option(store *store, const char *name)
{
    option_list stored = load_options(store);
    bool found = option_list_find(&stored, option_named(name)) != NULL;
    option_list_free(&stored);
    return found;
}

bool job_is_crawl(store *store)
{
    return job_has_option(store, "start");
}

void job_each_input_file(store *store, void (*visit)(void *arg, const char *path), void *arg)
{
    static const char *const files[] = {"input-file", "cacert", "cookies", NULL};
    option_list stored = load_options(store);
    for (size_t i = 0; i < stored.count; i++)
        if (strview_is_one_of(strview_of(stored.items[i].spec->name), files))
            visit(arg, stored.items[i].value.data);
    option_list_free(&stored);
}
