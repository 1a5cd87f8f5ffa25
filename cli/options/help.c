#include "options/help.h"

#include <string.h>

static const char examples[] =
    "\nExamples:\n"
    "  weft fetch urls.txt --db job.db > results.jsonl\n"
    "  weft fetch links.csv --skip-body -o report.csv\n"
    "  weft fetch images.txt --db job.db --save images/\n"
    "  weft fetch ids.csv --url 'https://api.example.com/orders/{id}' --body \\\n"
    "      -H \"Authorization: Bearer $TOKEN\" --rate-per-host 600/m --db job.db\n"
    "  weft crawl https://example.com/ --check-outside --check-anchors --skip-body --db site.db\n"
    "  weft export --db site.db --broken-links -o broken.csv\n"
    "  weft retry --db job.db --cause timeout --timeout 2m\n"
    "\nExit status: 0 all ok or skipped; 1 bad usage or a fatal error; 2 finished, some not ok; "
    "3 stopped with work left.\n";

static void print_options(FILE *out, command which)
{
    const char *heading = "";
    for (const option_spec *spec = option_table; spec->name; spec++) {
        if (!(spec->commands & which))
            continue;
        if (strcmp(heading, spec->heading) != 0)
            fprintf(out, "\n%s:\n", spec->heading);
        heading = spec->heading;
        char letter[] = {'-', spec->letter, ',', ' ', '\0'};
        char usage[64];
        snprintf(usage, sizeof usage, "%s--%s %s", spec->letter ? letter : "", spec->name,
                 spec->value ? spec->value : "");
        fprintf(out, "  %-32s  %s", usage, spec->help);
        fprintf(out, spec->default_value ? " [%s]\n" : "\n", spec->default_value);
    }
}

static void print_switches(FILE *out, command which)
{
    enum { WIDTH = 100 };
    int column = WIDTH;
    fputs("\nA job keeps its options for later runs, unless they are given anew, or switched off with", out);
    for (const option_spec *spec = option_table; spec->name; spec++) {
        if (!(spec->commands & which) || !option_can_be_switched_off(spec))
            continue;
        column = column < WIDTH ? column : fprintf(out, "\n   ");
        column += fprintf(out, " --no-%s", spec->name);
    }
    fputs("\n", out);
}

void print_help(FILE *out, command which)
{
    fputs("Usage:\n", out);
    for (const command_spec *spec = command_table; spec->name; spec++)
        if (!which || spec->which == which)
            fprintf(out, "  weft %-7s %-21s %s\n", spec->name, spec->operands, spec->purpose);
    if (which)
        print_options(out, which);
    else
        fputs("\nweft COMMAND --help lists a command's options, and weft --version names this release.\n", out);
    if (which & (command)COMMANDS_THAT_RUN)
        print_switches(out, which);
    if (!which || which & COMMANDS_THAT_START)
        fputs(examples, out);
}
