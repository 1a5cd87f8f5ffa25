#include "options/command_line.h"

#include "base/console.h"
#include "base/memory.h"
#include "base/secret.h"
#include "options/at_file.h"
#include "options/conflicts.h"
#include "options/pattern_file.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* getopt_long()'s code for an option is FIRST_LONG_CODE plus its index in the table. For --no-NAME it is FIRST_OFF_CODE
 * plus that index. */
enum { MAX_OPTIONS = 128, FIRST_LONG_CODE = 256, FIRST_OFF_CODE = FIRST_LONG_CODE + MAX_OPTIONS };

/* Records that the job has read this file, so that no later output overwrites it. */
static void note_input_file(option_list *list, const char *path)
{
    struct stat status;
    char *target = realpath(path, NULL);
    if (target && stat(target, &status) == 0 && S_ISREG(status.st_mode))
        option_list_add(list, option_named("input-file"), target, strlen(target));
    free(target);
}

/* Whether the value is the "..." that a suggested command shows in place of a secret. */
static bool is_masked(const char *secret)
{
    const char *colon = strrchr(secret, ':');
    return strview_is(strview_trim(strview_of(colon ? colon + 1 : secret)), "...");
}

static bool add_typed(command_line *line, const option_spec *spec, bool off, const char *value)
{
    if (!(spec->commands & line->command)) {
        say("--%s%s is not an option of weft %s", off ? "no-" : "", spec->name, line->name);
        return false;
    }
    option_list_add(&line->typed, spec, value, strlen(value))->off = off;
    if (off) {
        option_list_remove(&line->given, spec);
        return true;
    }
    if (spec == option_named("exclude-from")) {
        note_input_file(&line->given, value);
        if (!pattern_file_read(&line->given, value))
            return false;
    }
    if (spec->traits & OPTION_AT_FILE && value[0] == '@') {
        note_input_file(&line->given, value + 1);
        return at_file_read(&line->given, spec, value + 1);
    }
    if (spec->traits & OPTION_SECRET && is_masked(value)) {
        say("--%s: put the real value in place of the '...', since weft never stores or prints it", spec->name);
        return false;
    }
    size_t line_length = strcspn(value, "\r\n");
    /* "$(cat token)" keeps the CR of a file from Windows. */
    if (spec->traits & OPTION_SECRET && !value[line_length + strspn(value + line_length, "\r\n")]) {
        option_list_add(&line->given, spec, value, line_length);
        return true;
    }
    option_value *earlier = spec->traits & OPTION_COMMAS ? option_list_find(&line->given, spec) : NULL;
    if (earlier) {
        strbuf_printf(&earlier->value, ",%s", value);
        return true;
    }

    char *directory = spec->traits & OPTION_PATH && value[0] && value[0] != '/' ? get_current_dir_name() : NULL;
    char *full = directory ? formatted("%s/%s", directory, value) : copy_of(value);
    option_list_add(&line->given, spec, full, strlen(full));
    free(full);
    free(directory);
    return true;
}

static const option_spec *option_with_code(int code)
{
    code -= code >= FIRST_OFF_CODE ? MAX_OPTIONS : 0;
    for (const option_spec *spec = option_table; spec->name; spec++)
        if (code == FIRST_LONG_CODE + (spec - option_table) || (code && code == spec->letter))
            return spec;
    return NULL;
}

/* An abbreviation is unknown too: curl's --user is not --user-agent, and a later option could make one ambiguous. */
static bool is_unknown_long_option(const char *argument)
{
    char *name = formatted("%.*s", (int)strcspn(argument, "="), argument);
    const option_spec *switched = starts_with(name, "--no-") ? option_named(name + strlen("--no-")) : NULL;
    bool is_unknown = starts_with(name, "--") && !option_named(name + strlen("--")) &&
                      !(switched && option_can_be_switched_off(switched));
    free(name);
    return is_unknown;
}

static void explain_bad_option(const command_line *line, int code, const char *argument)
{
    const option_spec *spec = option_with_code(optopt);
    if (is_unknown_long_option(argument)) /* what follows "=" may be a secret */
        say("unknown option %.*s; see weft %s --help", (int)strcspn(argument, "="), argument, line->name);
    else if (spec)
        say("--%s%s %s", optopt >= FIRST_OFF_CODE ? "no-" : "", spec->name,
            code == ':' ? "needs a value" : "takes no value");
    else
        say("unknown option -%c; see weft %s --help", optopt, line->name);
}

static bool read_arguments(command_line *line, int argc, char **argv)
{
    struct option names[2 * MAX_OPTIONS] = {0};
    struct option *name = names;
    char off_names[MAX_OPTIONS][32];
    char letters[2 * MAX_OPTIONS] = "-:";
    char *letter = letters + strlen(letters);
    for (int i = 0; option_table[i].name; i++) {
        const option_spec *spec = &option_table[i];
        if (spec != option_of_command(spec->name, line->command))
            continue;
        *name++ = (struct option){spec->name, spec->value ? required_argument : no_argument, NULL, FIRST_LONG_CODE + i};
        snprintf(off_names[i], sizeof off_names[i], "no-%s", spec->name);
        if (option_can_be_switched_off(spec))
            *name++ = (struct option){off_names[i], no_argument, NULL, FIRST_OFF_CODE + i};
        if (spec->letter)
            *letter++ = spec->letter;
        if (spec->letter && spec->value)
            *letter++ = ':';
    }

    const char *argument = argv[optind];
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1; argument = argv[optind]) {
        const option_spec *spec = option_with_code(code);
        if (code == 1) {
            text_list_add(&line->settings.sources, optarg);
        } else if (!spec || is_unknown_long_option(argument)) {
            explain_bad_option(line, code, argument);
            return false;
        } else if (!add_typed(line, spec, code >= FIRST_OFF_CODE, optarg ? optarg : "")) {
            return false;
        }
    }
    while (optind < argc)
        text_list_add(&line->settings.sources, argv[optind++]);
    return true;
}

/* The operands of crawl are stored like options, since every later run needs them for the scope. */
static bool take_starts(command_line *line)
{
    text_list *sources = &line->settings.sources;
    for (size_t i = 0; i < sources->count; i++) {
        const char *given = sources->items[i];
        struct stat status;
        clean_url url = {.problem = "weft crawl takes URLs, and weft fetch takes lists"};
        if ((!strstr(given, "://") && stat(given, &status) == 0 && S_ISREG(status.st_mode)) ||
            !url_clean(given, NULL, &url)) {
            strbuf shown = {0};
            say("cannot start from %s: %s", mask_passwords(given, &shown), url.problem);
            strbuf_free(&shown);
            return false;
        }
        option_list_add(&line->given, option_named("start"), url.text, strlen(url.text));
        url_free(&url);
    }
    sources->count = 0;
    return true;
}

static bool apply(settings *settings, const option_spec *spec, strview value)
{
    const char *expected = spec->parse((char *)settings + spec->field, value);
    if (expected && spec->traits & OPTION_SECRET)
        say("--%s needs %s", spec->name, expected);
    else if (expected)
        say("--%s needs %s, not '%s'", spec->name, expected, value.data);
    return !expected;
}

static bool apply_all(settings *settings, const option_list *list, unsigned except)
{
    for (size_t i = 0; i < list->count; i++) {
        const option_value *option = &list->items[i];
        if (!(option->spec->traits & except) &&
            !apply(settings, option->spec, (strview){option->value.data, option->value.length}))
            return false;
    }
    return true;
}

static void free_lists(settings *old)
{
    free(old->headers.items);
    free(old->host_headers.items);
    free(old->resolve.items);
    free(old->input.header_columns.items);
    free(old->kept_headers.items);
    free(old->allowed_addresses.items);
    free(old->denied_addresses.items);
    free(old->starts.items);
    free(old->allowed_hosts.items);
    free(old->include.items);
    free(old->exclude.items);
    free(old->filter.hosts.items);
    free(old->filter.causes.items);
    free(old->unwanted_headers.items);
    free(old->input_files.items);
}

bool command_line_apply(command_line *line)
{
    settings *chosen = &line->settings;
    free_lists(chosen);
    *chosen = (settings){.sources = chosen->sources,
                         .credential = chosen->credential,
                         .placeholders = chosen->placeholders,
                         .proxies = chosen->proxies};
    chosen->timeout = chosen->max_size = NOT_GIVEN;
    chosen->max_depth = chosen->max_pages = INT64_MAX;
    for (const option_spec *spec = option_table; spec->name; spec++)
        if (spec->default_value)
            apply(chosen, spec, (strview){spec->default_value, strlen(spec->default_value)});
    /* Only an option that takes a list can be both given and stored. The given values come first, since the first
     * matching --resolve wins. */
    if (!apply_all(chosen, &line->given, 0) || !apply_all(chosen, &line->stored, OPTION_SECRET))
        return false;
    if (!chosen->proxy && option_list_find(&line->typed, option_named("proxy")))
        chosen->proxy = ""; /* --no-proxy leaves out that of the environment too */
    const char *problem = chosen->help ? NULL : find_conflict(line->command, &line->settings);
    if (problem)
        say("%s", problem);
    return !problem;
}

static void note_standard_input(command_line *line)
{
    const text_list *sources = &line->settings.sources;
    bool is_read = sources->count == 0;
    for (size_t i = 0; i < sources->count; i++)
        is_read |= strcmp(sources->items[i], "-") == 0;
    if (is_read)
        note_input_file(&line->given, "/dev/stdin");
}

bool command_line_parse(command_line *line, command which, int argc, char **argv)
{
    *line = (command_line){.command = which, .name = argv[0]};
    if (!read_arguments(line, argc, argv) || (which == COMMAND_CRAWL && !take_starts(line)))
        return false;
    if (which == COMMAND_FETCH)
        note_standard_input(line);
    return command_line_apply(line);
}

char *command_line_again(const command_line *line, const char *name, const char *db)
{
    command which = command_named(name);
    const text_list *operands = which == COMMAND_CRAWL ? &line->settings.starts : &line->settings.sources;
    strbuf text = {0};
    strbuf_printf(&text, "weft %s", name);
    for (size_t i = 0; which & COMMANDS_THAT_START && i < operands->count; i++)
        add_shell_word(&text, operands->items[i]);
    strbuf_add_string(&text, " --db");
    add_shell_word(&text, db);
    bool job_has_them = line->command & COMMANDS_THAT_START && !(which & COMMANDS_THAT_START);
    for (size_t i = 0; i < line->typed.count; i++) {
        const option_value *option = &line->typed.items[i];
        bool is_stored =
            job_has_them && (option->spec->traits & OPTION_STORED || option->spec == option_named("exclude-from"));
        bool is_filter = option->spec->traits & OPTION_FILTER; /* advice is about the whole job */
        /* --retry-post must be given to weft retry itself, so a suggested command does not carry it over. */
        bool is_consent =
            option->spec == option_named("retry-post") && which == COMMAND_RETRY && line->command != which;
        if (option->spec->commands & which && !is_stored && !is_filter && !is_consent &&
            option->spec != option_named("db"))
            option_write(&text, option);
    }
    return text.data;
}

void command_line_free(command_line *line)
{
    free_lists(&line->settings);
    free(line->settings.sources.items);
    option_list_free(&line->typed);
    option_list_free(&line->given);
    option_list_free(&line->stored);
}
