#include "lib/base/message.h"

#include "lib/base/escape.h"

#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

const char *tool_name = "flopkit";

static atomic_bool bad_input, failed_check, progress_shown;
static _Thread_local Buf *held_messages;
static void (*death_clean_up)(void);

const char *const reason_names[REASONS] = {"invalid",        "cut-off", "empty",  "unreadable",
                                           "unknown-format", "fatal",   "warning"};

static void spell_for_people(Buf *out, const Message *message)
{
    Buf raw = {0};
    buf_printf(&raw, "%s: ", tool_name);
    if (message->source && message->line)
        buf_printf(&raw, "%s:%" PRIu64 ": ", message->source, message->line);
    else if (message->source)
        buf_printf(&raw, "%s: ", message->source);
    buf_add(&raw, message->text);
    escape_terminal(out, buf_str(&raw));
    buf_char(out, '\n');
    buf_free(&raw);
}

static void (*spell_message)(Buf *out, const Message *message) = spell_for_people;
static const char *_Atomic header_due;

void messages_spell(const char *header, void (*spell)(Buf *out, const Message *message))
{
    header_due = header;
    spell_message = spell;
}

static void deliver(Str text)
{
    if (held_messages) {
        buf_add(held_messages, text);
    } else if (text.n) {
        progress_erase();
        const char *header = atomic_exchange(&header_due, NULL);
        if (header)
            fputs(header, stderr);
        fwrite(text.p, 1, text.n, stderr);
    }
}

__attribute__((format(printf, 2, 0))) static void say(Message message, const char *format,
                                                      va_list arguments)
{
    Buf text = {0}, spelt = {0};
    buf_vprintf(&text, format, arguments);
    message.text = buf_str(&text);
    spell_message(&spelt, &message);
    deliver(buf_str(&spelt));
    buf_free(&spelt);
    buf_free(&text);
}

bool fail_as(Reason reason, const char *source, uint64_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say((Message){reason, source, line, {0}}, format, arguments);
    va_end(arguments);
    bad_input = true;
    return false;
}

void warn_at(const char *source, uint64_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say((Message){REASON_WARNING, source, line, {0}}, format, arguments);
    va_end(arguments);
}

void die(const char *format, ...)
{
    /* Composing allocates, so a second death on this thread can only be for lack of memory. */
    static _Thread_local bool dying;
    static atomic_flag claimed = ATOMIC_FLAG_INIT;
    if (dying) {
        held_messages = NULL;
        fprintf(stderr, "%s: out of memory\n", tool_name);
    } else {
        dying = true;
        while (atomic_flag_test_and_set(&claimed))
            pause();
        held_messages = NULL;
        va_list arguments;
        va_start(arguments, format);
        say((Message){.reason = REASON_FATAL}, format, arguments);
        va_end(arguments);
    }
    die_reported();
}

void die_reported(void)
{
    if (held_messages)
        messages_release(messages_hold(NULL));
    if (death_clean_up)
        death_clean_up();
    /* Not exit(): other threads may still be running. */
    _exit(STATUS_BAD_INPUT);
}

static void die_of_signal(int number)
{
    death_clean_up();
    raise(number);
}

void on_death(void (*clean_up)(void))
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE, SIGXCPU};
    death_clean_up = clean_up;
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction old;
        const struct sigaction action = {.sa_handler = die_of_signal,
                                         .sa_flags = (int)SA_RESETHAND};
        if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(fatal[i], &action, NULL);
    }
}

void note_failed_check(void)
{
    failed_check = true;
}

int exit_status(void)
{
    return bad_input ? STATUS_BAD_INPUT : failed_check ? STATUS_CHECK_FAILED : STATUS_OK;
}

Buf *messages_hold(Buf *held)
{
    Buf *before = held_messages;
    held_messages = held;
    return before;
}

void messages_release(Buf *held)
{
    deliver(buf_str(held));
    held->n = 0;
}

bool progress_due(void)
{
    static _Atomic int64_t next_ms; /* 0 before the first call, INT64_MAX with no terminal */
    int64_t due = next_ms;
    if (due == INT64_MAX)
        return false;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const int64_t now = clock.tv_sec * 1000 + clock.tv_nsec / 1000000;
    if (due == 0) {
        next_ms = isatty(STDERR_FILENO) ? now + 1000 : INT64_MAX;
        return false;
    }
    return now >= due && atomic_compare_exchange_strong(&next_ms, &due, now + 200);
}

void progress_show(const char *format, ...)
{
    Buf raw = {0}, text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&raw, format, arguments);
    va_end(arguments);
    escape_terminal(&text, buf_str(&raw));
    /* With wrapping off, a long line is clipped and one carriage return undoes it. */
    fprintf(stderr, "\r\033[?7l%s: %s\033[K\033[?7h\r", tool_name, buf_text(&text));
    progress_shown = true;
    buf_free(&raw);
    buf_free(&text);
}

void progress_erase(void)
{
    if (progress_shown && atomic_exchange(&progress_shown, false))
        fputs("\r\033[K", stderr);
}
