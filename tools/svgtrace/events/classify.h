/* Sorts the names of kernels and calls into MAGMA's classes. Safe to call from several threads. */
#ifndef SVGTRACE_EVENTS_CLASSIFY_H
#define SVGTRACE_EVENTS_CLASSIFY_H

#include "lib/csv/where.h"

typedef struct {
    Pattern *pattern;
    Str class;
} ClassRule;

/* The user's --class rules. Start from {0}. */
typedef struct {
    ClassRule *each;
    size_t count, capacity;
} ClassRules;

/* `text` is REGEX=CLASS, and must outlive the rules. Bad syntax ends the program. */
void class_rules_add(ClassRules *rules, const char *text);
void class_rules_free(ClassRules *rules);

/* The class from the first rule that matches; else `given`, if the input has one; else MAGMA's;
 * else the short name less any serial number. Never empty. It may lie in `scratch`. */
Str classify(const ClassRules *rules, Str name, Str given, Buf *scratch);

/* A C++ signature without its return type, templates, arguments and outer namespaces. Other names
 * stay as they are. The result may lie in `scratch`. */
Str short_name(Str name, Buf *scratch);

#endif
