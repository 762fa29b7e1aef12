#include "lib/io/output.h"

#include "lib/base/escape.h"
#include "lib/base/intern.h"
#include "lib/base/memory.h"
#include "lib/base/message.h"
#include "lib/base/number.h"
#include "lib/io/blocks.h"
#include "lib/io/gzip.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WRITE_BLOCK = 64 * 1024, PIPE_SIZE = 1024 * 1024, MOST_LINKS = 40 };

struct Output {
    const char *name;
    int descriptor;
    bool terminal;
    Buf pending;
    Buf target, temporary; /* empty where the descriptor is written in place */
    Packer *packer;        /* for a name that ends in .gz */
    Output *next_unfinished;
};

static Output *volatile unfinished;

static void remove_unfinished(void)
{
    for (const Output *output = unfinished; output; output = output->next_unfinished)
        unlink(output->temporary.p);
}

static void require(const Output *output, bool done)
{
    if (!done)
        die("%s: cannot write: %s", output->name, strerror(errno));
}

/* The file that an Output is to replace, and the files that were read before it was opened. */
static struct stat doomed;
static const char *doomed_name;
static Interner spared;

static Str identity(const struct stat *file, uint64_t words[2])
{
    words[0] = file->st_dev;
    words[1] = file->st_ino;
    return (Str){(const char *)words, 2 * sizeof *words};
}

static _Noreturn void refuse_to_replace(const char *path)
{
    die("%s: is also an input, which -o never replaces: write to another file", path);
}

void output_spare(int descriptor)
{
    struct stat file;
    uint64_t words[2];
    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode))
        return;
    if (doomed_name && file.st_dev == doomed.st_dev && file.st_ino == doomed.st_ino)
        refuse_to_replace(doomed_name);
#pragma omp critical(spared)
    intern(&spared, identity(&file, words));
}

static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* Replaces a symbolic link by what it names. False on reaching a link to an open descriptor,
 * such as /dev/stdout, whose file must be written in place. */
static bool follow_links(Buf *path)
{
    char link[4096];
    for (size_t i = 0; i < MOST_LINKS; i++) {
        const ssize_t n = readlink(buf_text(path), link, sizeof link);
        if (n <= 0)
            return true;
        if (str_starts(buf_str(path), "/proc/") || str_starts(buf_str(path), "/dev/fd/"))
            return false;
        path->n = link[0] == '/' ? 0 : folder_length(path->p);
        buf_add(path, (Str){link, (size_t)n});
    }
    return false;
}

static void open_file(Output *output, const char *path)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    buf_put(&output->target, path);
    if ((exists && !S_ISREG(old.st_mode)) || !follow_links(&output->target)) {
        output->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        require(output, output->descriptor >= 0);
        return;
    }
    uint64_t words[2];
    if (exists && intern_find(&spared, identity(&old, words)) != NOT_INTERNED)
        refuse_to_replace(path);
    if (exists) {
        doomed = old;
        doomed_name = path;
    }
    require(output, !exists || access(path, W_OK) == 0);
    const char *target = buf_text(&output->target);
    buf_printf(&output->temporary, "%.*s.flopkit-XXXXXX", (int)folder_length(target), target);
    on_death(remove_unfinished);
    output->descriptor = mkostemp(output->temporary.p, O_CLOEXEC);
    require(output, output->descriptor >= 0);
    output->next_unfinished = unfinished;
    unfinished = output;
    const mode_t mask = umask(0);
    umask(mask);
    /* The new file is shared as the old one was: with its group, or else with no group. */
    const bool same_group = exists && fchown(output->descriptor, (uid_t)-1, old.st_gid) == 0;
    fchmod(output->descriptor, exists ? old.st_mode & (same_group ? 0777 : 0707) : 0666 & ~mask);
}

static void write_all(void *sink, Str bytes)
{
    const Output *output = sink;
    while (bytes.n) {
        const ssize_t n = write(output->descriptor, bytes.p, bytes.n);
        require(output, n >= 0 || errno == EINTR);
        bytes = str_from(bytes, n > 0 ? (size_t)n : 0);
    }
}

Output *output_open(const char *path)
{
    Output *output = allocate(1, sizeof *output);
    output->name = "standard output";
    output->descriptor = STDOUT_FILENO;
    if (path && strcmp(path, "-") != 0) {
        output->name = path;
        open_file(output, path);
        if (str_ends(str_of(path), ".gz"))
            output->packer = packer_open(thread_count(), write_all, output);
    }
    output->terminal = isatty(output->descriptor);
#ifdef F_SETPIPE_SZ
    fcntl(output->descriptor, F_SETPIPE_SZ, PIPE_SIZE);
#endif
    return output;
}

static void write_to_terminal(Output *output, Str text)
{
    Buf safe = {0};
    size_t start = 0;
    for (size_t i = 0; i < text.n; i++) {
        if (text.p[i] == '\n' || text.p[i] == '\t') {
            escape_terminal(&safe, (Str){text.p + start, i - start});
            buf_char(&safe, text.p[i]);
            start = i + 1;
        }
    }
    escape_terminal(&safe, str_from(text, start));
    progress_erase();
    write_all(output, buf_str(&safe));
    buf_free(&safe);
}

static void pass_on(Output *output, Str text)
{
    if (output->packer)
        packer_add(output->packer, text);
    else if (output->terminal)
        write_to_terminal(output, text);
    else
        write_all(output, text);
}

void output_flush(Output *output)
{
    pass_on(output, buf_str(&output->pending));
    output->pending.n = 0;
}

void output_write(Output *output, Str text)
{
    if (output->pending.n + text.n > WRITE_BLOCK)
        output_flush(output);
    if (text.n > WRITE_BLOCK)
        pass_on(output, text);
    else
        buf_add(&output->pending, text);
}

static void publish(Output *output)
{
    require(output, fsync(output->descriptor) == 0 || errno == EINVAL);
    require(output, close(output->descriptor) == 0);
    require(output, rename(output->temporary.p, output->target.p) == 0);
    const int folder = open(dirname(output->target.p), O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

void output_close(Output *output)
{
    output_flush(output);
    if (output->packer)
        packer_close(output->packer);
    if (!output->temporary.n) {
        /* Closing a duplicate shows a delayed error, and leaves standard output usable. */
        require(output, close(output->descriptor == STDOUT_FILENO ? dup(STDOUT_FILENO)
                                                                  : output->descriptor) == 0);
    } else if (exit_status() == STATUS_BAD_INPUT) {
        close(output->descriptor);
        unlink(output->temporary.p);
    } else {
        publish(output);
    }
    for (Output *volatile *link = &unfinished; *link; link = &(*link)->next_unfinished) {
        if (*link == output) {
            *link = output->next_unfinished;
            break;
        }
    }
    progress_erase();
    buf_free(&output->pending);
    buf_free(&output->target);
    buf_free(&output->temporary);
    free(output);
}

bool output_is_terminal(const Output *output)
{
    return output->terminal;
}

size_t output_width(const Output *output)
{
    struct winsize window;
    if (output->terminal && ioctl(output->descriptor, TIOCGWINSZ, &window) == 0 && window.ws_col)
        return window.ws_col;
    const char *setting = getenv("COLUMNS");
    int64_t columns;
    if (setting && parse_int64(str_of(setting), &columns) && columns > 0)
        return (size_t)columns;
    return output->terminal ? 80 : 0;
}
