/* Gives a target its dictionary, and long inputs from the start: left to itself, libFuzzer lengthens them only when it
 * finds nothing new, which in a large parser takes hours. Flags on the command line come later, and so win. */
#include "fuzz.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    static char *const defaults[] = {"-len_control=0", "-max_len=4096", ("-dict=" DICTIONARY)};
    enum { DEFAULTS = sizeof defaults / sizeof *defaults };
    static char **all;
    all = calloc((size_t)*argc + DEFAULTS + 1, sizeof *all);
    assert(all);
    all[0] = **argv;
    memcpy(all + 1, defaults, sizeof defaults);
    memcpy(all + 1 + DEFAULTS, *argv + 1, ((size_t)*argc - 1) * sizeof *all);
    *argc += DEFAULTS;
    *argv = all;
    return 0;
}
