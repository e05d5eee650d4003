// A table of state as columns of a saved game, one for each field, named "table.field".
#pragma once

#include "fight/save/columns.h"
#include "state/simulation.h"

void ef_write_table(ef_column_writer *writer, const ef_table *table);

// The rows that the saved game has of a table: 0 if it has none.
size_t ef_count_saved_rows(ef_column_reader *reader, const ef_layout *layout);

// Reads a table's persistent fields, and its plans if asked to. The others stay as they are. The
// simulation has the tables that a field may index.
bool ef_read_table(ef_column_reader *reader, ef_table *table, const ef_simulation *simulation,
                   bool with_plans);

// A column that must be there, with this type and width. NULL with the error set if it is not.
const ef_saved_column *ef_require_column(ef_column_reader *reader, const char *name,
                                         ef_saved_type type, size_t width);
