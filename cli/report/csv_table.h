/* Records as a table for spreadsheets. It must see every record once before it can name its columns. */
#ifndef WEFT_CLI_REPORT_CSV_TABLE_H
#define WEFT_CLI_REPORT_CSV_TABLE_H

#include "base/strbuf.h"
#include "model/result.h"

typedef struct csv_table csv_table;

csv_table *csv_table_new(void);
void csv_table_free(csv_table *table);

/** Takes note of the columns that `row` needs. It fits a record_sink. */
bool csv_table_collect_columns(void *arg, const record *row);

void csv_table_header(const csv_table *table, strbuf *to);
void csv_table_row(const csv_table *table, strbuf *to, const record *row);

#endif
