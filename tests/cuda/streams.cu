/* Mock streams and events. A task runs only when the host waits for something that depends on it,
 * so a missing wait shows as a wrong result.
 *
 * On the events' clock a task starts as soon as it is queued and its stream is free, and lasts as
 * long as it took here. */
#include "tests/cuda/mock.cuh"

#include <chrono>
#include <cstdio>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

struct CUgraph_st {
    std::vector<std::function<void()>> nodes;
};

struct CUgraphExec_st : CUgraph_st {
};

struct CUstream_st {
    cudaGraph_t capture = nullptr;
    std::deque<std::function<void()>> tasks;
    double free_s = 0;
};

/* One recording of an event. */
struct Mark {
    cudaStream_t stream;
    bool reached = false;
    double time_s = 0;

    void reach()
    {
        while (!reached) {
            const std::function<void()> task = std::move(stream->tasks.front());
            stream->tasks.pop_front();
            task();
        }
    }
};

struct CUevent_st {
    bool timed;
    std::shared_ptr<Mark> mark;
};

static double now()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

static void push(cudaStream_t stream, std::function<void()> task)
{
    REQUIRE(stream != nullptr &&
            !stream->capture); /* the default stream is not ordered with ours */
    stream->tasks.push_back([=, queued_s = now()] {
        stream->free_s = std::max(stream->free_s, queued_s);
        task();
    });
}

static void log_task(const std::string &name)
{
    const char *path = getenv("EMULATED_LOG");
    if (FILE *log = path ? fopen(path, "a") : nullptr) {
        fprintf(log, "%s\n", name.c_str());
        fclose(log);
    }
}

static bool is_slow(const std::string &name)
{
    const char *names = getenv("EMULATED_SLOW");
    return names && ("," + std::string(names) + ",").find("," + name + ",") != std::string::npos;
}

void enqueue(cudaStream_t stream, const std::string &name, std::function<void()> work)
{
    if (stream->capture)
        return stream->capture->nodes.push_back(work);
    push(stream, [=] {
        const double start_s = now();
        with_device_memory(work);
        stream->free_s += now() - start_s + (is_slow(name) ? 1 : 0);
        log_task(name);
    });
}

static std::shared_ptr<Mark> mark_end(cudaStream_t stream)
{
    const auto mark = std::make_shared<Mark>(Mark{stream});
    push(stream, [=] {
        mark->reached = true;
        mark->time_s = stream->free_s;
    });
    return mark;
}

cudaError_t emulated_launch(const cudaLaunchConfig_t *config, std::function<void()> thread)
{
    FAILS_ON_REQUEST(cudaErrorLaunchOutOfResources);
    const dim3 blocks = config->gridDim, threads = config->blockDim;
    if (!blocks.x || !blocks.y || blocks.x > INT32_MAX || blocks.y > 65535)
        return cudaErrorInvalidConfiguration;
    enqueue(config->stream, "kernel", [=] { run_grid(blocks, threads, thread); });
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned)
{
    *stream = new CUstream_st;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    FAILS_ON_REQUEST(cudaErrorIllegalAddress);
    mark_end(stream)->reach();
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    mark_end(stream)->reach();
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned)
{
    REQUIRE(event->mark != nullptr);
    push(stream, [=, mark = event->mark] {
        mark->reach();
        stream->free_s = std::max(stream->free_s, mark->time_s);
    });
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode)
{
    stream->capture = new CUgraph_st;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    *graph = std::exchange(stream->capture, nullptr);
    return *graph ? cudaSuccess : cudaErrorIllegalState;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *ready, cudaGraph_t graph, unsigned long long)
{
    *ready = new CUgraphExec_st{*graph};
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream)
{
    enqueue(stream, "graph", [=] {
        for (const std::function<void()> &node : ready->nodes)
            node();
    });
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    delete graph;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready)
{
    delete ready;
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    *event = new CUevent_st{!(flags & cudaEventDisableTiming), nullptr};
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    delete event;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    event->mark = mark_end(stream);
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    FAILS_ON_REQUEST(cudaErrorIllegalAddress);
    REQUIRE(event->mark != nullptr);
    event->mark->reach();
    return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    if (!start->timed || !end->timed || !start->mark || !end->mark)
        return cudaErrorInvalidResourceHandle;
    if (!start->mark->reached || !end->mark->reached)
        return cudaErrorNotReady;
    *milliseconds = float((end->mark->time_s - start->mark->time_s) * 1e3);
    return cudaSuccess;
}
