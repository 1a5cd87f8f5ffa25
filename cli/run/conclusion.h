/* What a run says at its end: the counts, what to do next, and the exit status. */
#ifndef WEFT_CLI_RUN_CONCLUSION_H
#define WEFT_CLI_RUN_CONCLUSION_H

#include "options/command_line.h"
#include "run/pipeline.h"

typedef struct {
    const command_line *line;
    store *store;
    const char *db;
    bool temporary;
    totals before;
    run_report report;
    weft_duration took;
    bool printed_earlier; /**< Standard output also got the records of earlier runs. */
    bool output_lost;
    bool refreshes; /**< It is a refresh, or goes on with one. */
} finished_run;

/** Prints the summary and the advice, and returns the exit status. */
int conclude(const finished_run *run);

/** Whether a temporary job is still of use after a run that ended with `status`. */
bool job_is_worth_keeping(const finished_run *run, int status);

/** The lines for memory_set_way_to_resume(), which the caller frees. */
char *way_to_resume(const finished_run *run);

#endif
