/* The program's exit statuses. */
#ifndef WEFT_CLI_BASE_EXIT_STATUS_H
#define WEFT_CLI_BASE_EXIT_STATUS_H

enum { EXIT_ALL_OK = 0, EXIT_FATAL = 1, EXIT_SOME_NOT_OK = 2, EXIT_WORK_LEFT = 3 };

#endif
