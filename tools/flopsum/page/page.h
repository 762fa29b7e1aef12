/* --page: flopsum's part in the pipelines. Most jobs read a manifest, with a line for each input
 * and for each question that was asked of them, and the files that those lines name. */
#ifndef FLOPSUM_PAGE_H
#define FLOPSUM_PAGE_H

#include "tools/flopsum/report.h"

/* `job` is the value of --page. */
void page_run(const Request *request, const char *job);

/* The rest is for the files of this folder. Nothing here is ever freed. */

/* A manifest's tab-separated columns. A backslash, tab or line end is written as \\, \t or \n. */
typedef enum {
    ITEM_ID,
    ITEM_ROLE,
    ITEM_KIND, /* its section of the page */
    ITEM_FORMAT,
    ITEM_NAME,
    ITEM_TIME,     /* of its last change */
    ITEM_ORIGINAL, /* the name of the input that it is a copy of */
    /* Paths from the page's folder. One that leads to no file reads as empty. */
    ITEM_INPUT,
    ITEM_TABLE,
    ITEM_CHART,
    ITEM_SUMMARY,
    ITEM_OUTLINE,
    ITEM_VERBATIM,
    ITEM_VIEW,     /* a second chart, which only the HTML shows */
    ITEM_MESSAGES, /* from --messages csv. The reason `check` stands for a status of 1 */
    ITEM_COLUMNS
} ItemColumn;

typedef enum {
    ROLE_INPUT,
    ROLE_OLD,    /* an input of the baseline: only its errors show */
    ROLE_TOTAL,  /* its warnings would repeat the inputs' */
    ROLE_ANSWER, /* shown only if the inputs allow it, so it has no errors */
    ROLE_CHECK,  /* a comparison that must succeed */
    ROLE_PAIR,   /* a comparison whose failure is a finding: two profiles may share no measure */
    ROLES
} Role;

typedef struct {
    Str cell[ITEM_COLUMNS]; /* each ends in a NUL */
    Role role;
    Str error, warning; /* the first of each */
    bool failed_check;
    /* The page sets these. */
    Str headline;
    Buf topics;
    size_t rank;
    bool shown;
} Item;

typedef struct {
    Item *item;
    Str topic, text;
    Tone tone;
    double weight;
    size_t order; /* as read; once the page has chosen, within its topic */
} Finding;

typedef struct {
    Item *items;
    Finding *findings; /* what matters most comes first */
    size_t item_count, finding_count, item_capacity, finding_capacity;
} Manifest;

/* Reads the items alone. */
Manifest *manifest_read(const char *path);
/* Adds what their messages and outlines say. */
void manifest_gather_findings(Manifest *manifest);
/* Adds a file to `report`, by the end of its name: .outline (see report.h), .svg (to HTML alone),
 * .faults (a finding on each line), or else lines as they are. The empty path adds nothing. */
void show_part(Report *report, Str path);

/* Prints "ID, ID of its original" for each input that repeats another's measurements. */
void print_copies(const Manifest *manifest, Output *output);

#endif
