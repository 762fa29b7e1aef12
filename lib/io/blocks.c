#include "lib/io/blocks.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { DEFAULT_THREADS = 8, BLOCKS_ALONE = 4, HEADROOM = 4096, YIELDS = 4000 };

/* Admits blocks to a stage one by one, in the order of their numbers. */
typedef struct {
    _Alignas(CACHE_LINE) _Atomic uint64_t next;
    pthread_mutex_t lock;
    pthread_cond_t moved;
    bool slow; /* waits here are long, so sleep at once */
} Turnstile;

#define TURNSTILE                                                     \
    {                                                                 \
        0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false \
    }

typedef struct {
    Turnstile reading, framing, committing;
    _Atomic uint64_t tickets;
    Input *input;
    const Stages *stages;
    void *job;
    atomic_bool failed; /* set under `committing` */
    bool read_all;      /* under `reading` */
    bool framing_over;  /* under `framing`, as are the next two */
    Buf carry;
    uint64_t line;
} Run;

typedef struct {
    Buf bytes;  /* HEADROOM for the carry, then what was read */
    Buf member; /* what was read, if it is still to be inflated */
    Buf read_messages, frame_messages, work_messages;
    Block block;
} Worker;

size_t thread_count(void)
{
    static atomic_size_t count;
    if (!count) {
        const size_t allowed = (size_t)omp_get_max_threads();
        count = allowed > DEFAULT_THREADS && !getenv("OMP_NUM_THREADS") ? DEFAULT_THREADS : allowed;
    }
    return count;
}

/* Most waits are shorter than a sleep and its wake-up, so stay awake for about a millisecond.
 * Yielding gives that time to the other end of a pipe, where there is one. */
static void enter(Turnstile *turnstile, uint64_t number)
{
    for (size_t i = 0; !turnstile->slow && i < YIELDS; i++) {
        if (turnstile->next == number)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&turnstile->lock);
    while (turnstile->next != number)
        pthread_cond_wait(&turnstile->moved, &turnstile->lock);
    pthread_mutex_unlock(&turnstile->lock);
}

static void leave(Turnstile *turnstile)
{
    pthread_mutex_lock(&turnstile->lock);
    turnstile->next++;
    pthread_mutex_unlock(&turnstile->lock);
    pthread_cond_broadcast(&turnstile->moved);
}

static bool read_block(Run *run, Worker *worker)
{
    Buf *bytes = &worker->bytes;
    bytes->n = 0;
    char *to = buf_room(bytes, HEADROOM + INPUT_BLOCK) + HEADROOM;
    bytes->n = HEADROOM + input_take(run->input, to, &worker->member);
    run->read_all = input_ended(run->input);
    worker->block.last = run->read_all && !run->input->failed;
    return !run->input->failed;
}

static bool unpack_block(const Run *run, Worker *worker)
{
    Buf *bytes = &worker->bytes;
    size_t size;
    const bool whole =
        input_unpack(run->input, buf_str(&worker->member), bytes->p + HEADROOM, &size);
    bytes->n += size;
    worker->member.n = 0;
    return whole;
}

static bool frame_block(Run *run, Worker *worker)
{
    Buf *bytes = &worker->bytes;
    const Str carry = buf_str(&run->carry);
    const size_t got = bytes->n - HEADROOM;
    if (carry.n > HEADROOM) {
        buf_room(bytes, carry.n - HEADROOM);
        memmove(bytes->p + carry.n, bytes->p + HEADROOM, got);
    }
    Block *block = &worker->block;
    block->text = bytes->p + (carry.n > HEADROOM ? 0 : HEADROOM - carry.n);
    block->size = block->used = carry.n + got;
    block->line = run->line;
    copy_text(block->text, carry);
    if (!run->stages->frame(run->job, block))
        return false;
    run->line = block->line;
    if (block->size - block->used > LINE_LIMIT)
        return fail_long_line(run->input->name, block->line);
    buf_set(&run->carry, (Str){block->text + block->used, block->size - block->used});
    return true;
}

/* Takes one block through the stages. False when there is no more to do. */
static bool run_block(Run *run, Worker *worker, Buf *messages)
{
    const Stages *stages = run->stages;
    const uint64_t number = run->tickets++;

    enter(&run->reading, number);
    const bool exists = !run->read_all && !run->failed;
    messages_hold(&worker->read_messages);
    bool read = !exists || read_block(run, worker);
    leave(&run->reading);
    if (worker->member.n)
        read &= unpack_block(run, worker);

    enter(&run->framing, number);
    const bool live = exists && !run->framing_over;
    messages_hold(&worker->frame_messages);
    const bool framed = !live || frame_block(run, worker);
    run->framing_over |= !framed || !read;
    leave(&run->framing);

    messages_hold(&worker->work_messages);
    const bool worked = !live || !stages->work || stages->work(run->job, &worker->block);

    enter(&run->committing, number);
    messages_hold(messages);
    if (live && !run->failed) {
        messages_release(&worker->work_messages);
        const bool committed =
            (!stages->commit || stages->commit(run->job, &worker->block)) && worked;
        if (committed)
            messages_release(&worker->frame_messages);
        if (committed && framed)
            messages_release(&worker->read_messages);
        run->failed = !(committed && framed && read);
    }
    leave(&run->committing);
    return live;
}

/* Takes at most `count` blocks through the stages on this thread. */
static void run_blocks(Run *run, size_t worker_number, size_t count, Buf *messages)
{
    Worker worker = {.block.worker = worker_number};
    while (count-- > 0 && run_block(run, &worker, messages))
        continue;
    messages_hold(NULL);
    buf_free(&worker.bytes);
    buf_free(&worker.member);
    buf_free(&worker.read_messages);
    buf_free(&worker.frame_messages);
    buf_free(&worker.work_messages);
}

bool blocks_run(Input *input, const Stages *stages, void *job)
{
    Run run = {TURNSTILE,
               TURNSTILE,
               TURNSTILE,
               .input = input,
               .stages = stages,
               .job = job,
               .line = input->line + 1};
    if (input->failed)
        return false;
    run.reading.slow = input_waits(input);
    Buf *messages = messages_hold(NULL);
    /* Starting threads takes longer than a small input does. */
    run_blocks(&run, 0, omp_in_parallel() ? SIZE_MAX : BLOCKS_ALONE, messages);
    if (!run.read_all && !run.failed) {
#pragma omp parallel num_threads((int)thread_count())
        run_blocks(&run, (size_t)omp_get_thread_num(), SIZE_MAX, messages);
    }
    messages_hold(messages);
    buf_free(&run.carry);
    return !run.failed;
}

void each_in_order(size_t count, void *(*work)(void *job, size_t index),
                   void (*commit)(void *job, void *result), void *job)
{
    if (count < 4 * thread_count()) {
        for (size_t i = 0; i < count; i++)
            commit(job, work(job, i));
        return;
    }
    Turnstile committing = TURNSTILE;
    atomic_size_t next = 0;
    Buf *messages = messages_hold(NULL);
#pragma omp parallel num_threads((int)thread_count())
    {
        Buf held = {0};
        for (size_t i; (i = next++) < count;) {
            messages_hold(&held);
            void *result = work(job, i);
            enter(&committing, i);
            messages_hold(messages);
            messages_release(&held);
            commit(job, result);
            if (progress_due())
                progress_show("%zu of %zu files", i + 1, count);
            leave(&committing);
        }
        messages_hold(NULL);
        buf_free(&held);
    }
    messages_hold(messages);
}

void in_chunks(size_t count, void (*work)(void *job, size_t first, size_t end, size_t worker),
               void (*commit)(void *job, size_t worker), void *job)
{
    enum { CHUNK = 2048, WORTH_THREADS = 4 * CHUNK };
#pragma omp parallel for ordered schedule(static, 1) \
    num_threads((int)thread_count()) if (count > WORTH_THREADS)
    for (size_t first = 0; first < count; first += CHUNK) {
        const size_t worker = (size_t)omp_get_thread_num();
        work(job, first, first + CHUNK < count ? first + CHUNK : count, worker);
#pragma omp ordered
        commit(job, worker);
    }
}
