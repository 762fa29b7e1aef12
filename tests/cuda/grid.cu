/* Runs a grid: one block at a time, its threads as coroutines.
 *
 * Each warp runs as far ahead of the others as the barriers let it, and a seeded coin decides
 * whether blocks, warps and lanes go backwards, so that a missing barrier gives a wrong result. */
#include "tests/cuda/mock.cuh"

#include <random>
#include <ucontext.h>

uint3 threadIdx, blockIdx;
dim3 blockDim, gridDim;

namespace
{

constexpr unsigned WARP = 32, MOST_THREADS = 256;
enum State { AT_WARP, AT_BLOCK, DONE };

struct Thread {
    void *resume[5];
    bool started, awaited;
    State state;
    Offer offer;
    alignas(64) char stack[64 << 10];
} threads[MOST_THREADS];

void *scheduler[5];
const std::function<void()> *body;
Offer offers[WARP];
std::mt19937 coin;

/* swapcontext() would make a system call at every shuffle. */
__attribute__((noipa, no_sanitize_address)) void jump(void **to)
{
    __builtin_longjmp(to, 1);
}

__attribute__((noipa, no_sanitize_address)) void yield(State state)
{
    Thread &thread = threads[threadIdx.x];
    REQUIRE(thread.awaited);
    thread.state = state;
    if (!__builtin_setjmp(thread.resume))
        jump(scheduler);
}

void thread_main()
{
    for (;;) {
        (*body)();
        yield(DONE);
    }
}

void start(Thread &thread)
{
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = {thread.stack, 0, sizeof thread.stack};
    makecontext(&context, thread_main, 0);
    thread.started = true;
    setcontext(&context);
}

__attribute__((noipa, no_sanitize_address)) void resume(unsigned index)
{
    threadIdx = {index, 0, 0};
    if (__builtin_setjmp(scheduler))
        return;
    if (!threads[index].started)
        start(threads[index]);
    jump(threads[index].resume);
}

unsigned in_turn(unsigned i, unsigned count, bool backwards)
{
    return backwards ? count - 1 - i : i;
}

unsigned count_in(State state, unsigned first, unsigned count)
{
    const auto is_so = [=](const Thread &thread) { return thread.state == state; };
    return unsigned(std::count_if(threads + first, threads + first + count, is_so));
}

void run_warp(unsigned first, bool backwards)
{
    for (;;) {
        for (unsigned lane = 0; lane < WARP; lane++)
            resume(first + in_turn(lane, WARP, backwards));
        REQUIRE(count_in(threads[first].state, first, WARP) == WARP);
        if (threads[first].state != AT_WARP)
            return;
        for (unsigned lane = 0; lane < WARP; lane++)
            offers[lane] = threads[first + lane].offer;
    }
}

void run_block()
{
    for (unsigned i = 0; i < blockDim.x; i++)
        threads[i].awaited = false;
    do {
        const bool backwards = coin() % 2;
        for (unsigned warp = 0; warp < blockDim.x / WARP; warp++)
            run_warp(in_turn(warp, blockDim.x / WARP, backwards) * WARP, backwards);
        REQUIRE(count_in(threads[0].state, 0, blockDim.x) == blockDim.x);
    } while (threads[0].state == AT_BLOCK);
}

} // namespace

void run_grid(dim3 blocks, dim3 block, const std::function<void()> &thread)
{
    REQUIRE(block.x % WARP == 0 && block.x <= MOST_THREADS && block.y * block.z * blocks.z == 1);
    gridDim = blocks;
    blockDim = block;
    body = &thread;
    const bool backwards = coin() % 2;
    for (unsigned y = 0; y < blocks.y; y++)
        for (unsigned x = 0; x < blocks.x; x++) {
            blockIdx = {in_turn(x, blocks.x, backwards), in_turn(y, blocks.y, backwards), 0};
            run_block();
        }
}

void await_previous_grid()
{
    threads[threadIdx.x].awaited = true;
}

void __syncthreads()
{
    yield(AT_BLOCK);
}

const Offer *emulated_exchange(Offer offer)
{
    threads[threadIdx.x].offer = offer;
    yield(AT_WARP);
    return offers;
}

/* The fragments of mma.m8n8k4.row.col.f64: lane 4 g + t has a(g, t), b(t, g), and of the sum's row
 * g the columns 2 t and 2 t + 1. */
void warp_multiply_add(double a, double b, double (&sum)[2])
{
    const Offer *lanes = emulated_exchange({a, b});
    const unsigned row = threadIdx.x % WARP / 4;
    for (unsigned e = 0; e < 2; e++) {
        const unsigned column = threadIdx.x % 4 * 2 + e;
        for (unsigned k = 0; k < 4; k++)
            sum[e] += lanes[4 * row + k].a * lanes[4 * column + k].b;
    }
}
