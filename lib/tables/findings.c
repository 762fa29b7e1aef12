#include "lib/tables/findings.h"

const Str finding_columns[FINDING_COLUMNS] = {
    STR_INIT("source"), STR_INIT("topic"), STR_INIT("tone"), STR_INIT("weight"), STR_INIT("text")};

const char *const tone_names[TONES] = {"info", "warn", "bad"};

const TableKind findings_table = {.name = "findings",
                                  .needs = {"topic", "tone", "text"},
                                  .columns = {finding_columns, FINDING_COLUMNS},
                                  .labels = "text topic source"};
