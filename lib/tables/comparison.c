#include "lib/tables/comparison.h"

const char *const verdict_names[VERDICTS] = {"slower",  "faster", "same",    "failed",
                                             "missing", "new",    "unknown", "suspect"};

const TableKind comparison_table = {.name = "comparison",
                                    .needs = {"old", "new", "ratio"},
                                    .figures =
                                        "old new ratio verdict at_most unit old_events new_events",
                                    .labels = "function routine class name source verdict"};
