#include "lib/cli/options.h"

#include "lib/io/output.h"

#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_LONG_CODE = 256, HELP_INDENT = 28 };

void set_flag(const Option *option, const char *value)
{
    (void)value;
    *(bool *)option->target = true;
}

void set_text(const Option *option, const char *value)
{
    *(const char **)option->target = value;
}

void set_number(const Option *option, const char *value)
{
    Figure plain;
    const Marks marks = {READS_DECIMAL, READS_AMBIGUOUS};
    if (number_respell(str_of(value), marks, &plain) != SPELT_NUMBER ||
        !parse_double(figure_str(&plain), option->target))
        die("--%s needs a number such as 12.5, not '%s'", option->name, value);
}

void set_above_zero(const Option *option, const char *value)
{
    set_number(option, value);
    if (*(const double *)option->target <= 0)
        die("--%s must be above 0", option->name);
}

void set_count(const Option *option, const char *value)
{
    int64_t *count = option->target;
    if (!parse_int64(str_of(value), count) || *count < 0)
        die("--%s needs a whole number from 0 up, not '%s'", option->name, value);
}

void set_list(const Option *option, const char *value)
{
    TextList *list = option->target;
    list->each = reallocate(list->each, list->count + 1, sizeof *list->each);
    list->each[list->count++] = value;
}

size_t option_choice(const char *name, const char *value, const char *choices)
{
    size_t index = 0;
    for (Str rest = str_of(choices); rest.n; index++)
        if (str_is(str_cut(&rest, '|'), value))
            return index;
    die("--%s takes %s, not '%s'", name, choices, value);
}

static void add_condition(const Option *option, const char *value)
{
    where_add(option->target, value);
}

static void add_tag(const Option *option, const char *value)
{
    Common *common = option->target;
    Tag tag = {.value = str_of(value)};
    tag.key = str_cut(&tag.value, '=');
    bool valid = tag.key.n && !is_digit(*value) && value[tag.key.n] == '=';
    for (size_t i = 0; i < tag.key.n; i++)
        valid &= is_letter(value[i]) || is_digit(value[i]) || value[i] == '_' || value[i] & 0x80;
    if (!valid || str_is(tag.key, "extra"))
        die("--tag '%s': write KEY=VALUE, with a key of letters, digits and _ (not 'extra')",
            value);
    common->tags = reallocate(common->tags, common->tag_count + 1, sizeof tag);
    common->tags[common->tag_count++] = tag;
}

static void spell_as_csv(Buf *out, const Message *message)
{
    const Figure line = figure_count(message->line);
    const Str cells[] = {str_of(reason_names[message->reason]),
                         str_of(message->source ? message->source : ""),
                         message->line ? figure_str(&line) : STR(""), message->text};
    csv_write(out, cells, COUNT_OF(cells));
}

static void set_messages(const Option *option, const char *value)
{
    if (option_choice(option->name, value, "text|csv"))
        messages_spell("reason,source,line,text\n", spell_as_csv);
}

static void set_kinds(const Option *option, const char *value)
{
    (void)value;
    Common *common = option->target;
    common->detect = common->kinds = true;
}

static void describe(Buf *out, const Option *option)
{
    const size_t start = out->n;
    if (option->letter)
        buf_printf(out, "  -%c, --%s", option->letter, option->name);
    else
        buf_printf(out, "      --%s", option->name);
    if (option->value)
        buf_printf(out, " %s", option->value);
    size_t column = out->n - start;
    if (column + 2 > HELP_INDENT) {
        buf_char(out, '\n');
        column = 0;
    }
    for (Str rest = str_of(option->help); rest.n; column = 0) {
        buf_repeat(out, ' ', HELP_INDENT - column);
        buf_add(out, str_line(&rest));
        buf_char(out, '\n');
    }
}

static const char *help_text(Buf *out, const Command *command, const Option *options, size_t count)
{
    buf_printf(out, "Usage: %s [OPTION]... [FILE]...\n%s\n\n", command->name, command->about);
    for (size_t i = 0; i < count; i++)
        if (options[i].help)
            describe(out, &options[i]);
    buf_printf(out,
               "\nExamples:\n%s\nExit status: 0 for success, 1 when a requested check fails, 2 for "
               "bad usage or\ninput. See also: man %s\n",
               command->examples, command->name);
    return buf_text(out);
}

static _Noreturn void answer(const char *text)
{
    Output *output = output_open(NULL);
    output_write(output, str_of(text));
    output_close(output);
    _exit(STATUS_OK);
}

static void read_options(const Option *options, size_t count, int argc, char **argv)
{
    struct option *longs = allocate(count + 1, sizeof *longs);
    char *letters = allocate(2 * count + 2, 1), *next = letters;
    *next++ = ':';
    for (size_t i = 0; i < count; i++) {
        const Option *option = &options[i];
        longs[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                   NULL, FIRST_LONG_CODE + (int)i};
        if (option->letter)
            *next++ = option->letter;
        if (option->letter && option->value)
            *next++ = ':';
    }
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
        if (code == ':')
            die("%s needs a value; see %s --help", argv[optind - 1], tool_name);
        if (code == '?' && optopt && optopt < FIRST_LONG_CODE)
            die("unknown option '-%c'; see %s --help", optopt, tool_name);
        if (code == '?')
            die("unknown or ambiguous option '%s'; see %s --help", argv[optind - 1], tool_name);
        for (size_t i = 0; i < count; i++)
            if (code == FIRST_LONG_CODE + (int)i || code == options[i].letter)
                options[i].set(&options[i], optarg);
    }
    free(letters);
    free(longs);
}

/* The tool's own options, then the common ones that it takes. The caller frees the array. */
static Option *all_options(const Command *command, Common *common, bool *help, bool *version,
                           size_t *count)
{
    const struct {
        unsigned needs;
        Option option;
    } shared[] = {
        {TAKES_WHERE,
         {"where", 0, "'COL<op>VALUE'", add_condition, &common->where,
          "keep rows where it holds; repeatable; op is one of\n= != < <= > >= or ~ for a regular "
          "expression"}},
        {TAKES_SHAPING,
         {"columns", 0, "COL,...", set_text, &common->columns, "print only these columns"}},
        {TAKES_SHAPING,
         {"sort", 0, "COL,...", set_text, &common->sort,
          "sort by these columns; -COL puts the largest first"}},
        {TAKES_SHAPING, {"top", 0, "N", set_count, &common->top, "keep the first N rows"}},
        {TAKES_TAG, {"tag", 0, "KEY=VALUE", add_tag, common, "add a constant column; repeatable"}},
        {0, {"format", 0, "FORMAT", set_text, &common->format, command->formats}},
        {0,
         {"output", 'o', "FILE", set_text, &common->output,
          "write FILE, whole or not at all; gzipped if *.gz"}},
        {0,
         {"messages", 0, "text|csv", set_messages, NULL,
          "errors as a table, with the reason for each"}},
        {TAKES_DETECT,
         {"detect", 0, NULL, set_flag, &common->detect,
          "print the format and path of each file recognised"}},
        {TAKES_DETECT,
         {"kinds", 0, NULL, set_kinds, common, "the same, after the kind of table that it gives"}},
        {0, {"help", 'h', NULL, set_flag, help, "print this help"}},
        {0, {"version", 0, NULL, set_flag, version, "print the version"}},
    };
    Option *options = allocate(command->option_count + COUNT_OF(shared), sizeof *options);
    for (*count = 0; *count < command->option_count; ++*count)
        options[*count] = command->options[*count];
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if ((command->takes & shared[i].needs) == shared[i].needs)
            options[(*count)++] = shared[i].option;
    return options;
}

/* OpenMP calls exit(1) when it cannot get a thread or memory, and 1 would mean a failed check. */
static bool running;

static void catch_early_exit(void)
{
    if (running)
        die_reported();
}

void options_parse(const Command *command, int argc, char **argv, Common *common)
{
    static const char *const standard_input[] = {"-"};
    tool_name = command->name;
    memory_tune();
    running = atexit(catch_early_exit) == 0;
    progress_due();           /* starts its clock */
    signal(SIGXFSZ, SIG_IGN); /* so that a file size limit is a failed write like any other */
    *common = (Common){.top = -1, .files = standard_input, .file_count = 1};
    bool help = false, version = false;
    size_t count;
    Option *options = all_options(command, common, &help, &version, &count);
    read_options(options, count, argc, argv);
    Buf text = {0};
    if (help)
        answer(help_text(&text, command, options, count));
    if (version) {
        buf_printf(&text, "%s (flopkit) %s\n", command->name, FLOPKIT_VERSION);
        answer(buf_text(&text));
    }
    if (common->format)
        option_choice("format", common->format, command->formats);
    if (optind < argc) {
        common->files = (const char *const *)argv + optind;
        common->file_count = (size_t)(argc - optind);
    } else if (!command->input_optional && isatty(STDIN_FILENO)) {
        fputs(help_text(&text, command, options, count), stderr);
        _exit(STATUS_BAD_INPUT);
    }
    free(options);
}

void common_free(Common *common)
{
    running = false;
    where_free(&common->where);
    free(common->tags);
}
