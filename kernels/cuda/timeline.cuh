/* Timeline: tells a tracer when queued tasks really ran, on the host's clock. With no tracer it
 * only queues them. */
#ifndef KERNELS_CUDA_TIMELINE_CUH
#define KERNELS_CUDA_TIMELINE_CUH

#include "kernels/cuda/device.cuh"

#include <deque>
#include <optional>

struct Queue {
    cudaStream_t stream;
    int number; /* of its lane */
};

class Timeline
{
  public:
    explicit Timeline(Tracer *told) : tracer(told)
    {
        if (!tracer)
            return;
        origin.emplace().record(device.queue);
        origin->wait();
        origin_s = device.host.now();
    }

    template <class Work> void on_device(Queue queue, const char *name, Work queue_work)
    {
        if (tracer)
            tasks.emplace_back(queue.number, name).start.record(queue.stream);
        queue_work();
        if (tracer)
            tasks.back().end.record(queue.stream);
    }

    template <class Work> void on_host(const char *name, Work work)
    {
        const double start_s = device.host.now();
        work();
        if (tracer)
            tracer->record(tracer, "CPU", 0, name, start_s, device.host.now());
    }

    /* Waits for the tasks. */
    void report() const
    {
        for (const Task &task : tasks)
            tracer->record(tracer, GPU_LANE, task.lane, task.name,
                           origin_s + task.start.seconds_since(*origin),
                           origin_s + task.end.seconds_since(*origin));
    }

  private:
    struct Task {
        Task(int number, const char *text) : lane(number), name(text)
        {
        }
        int lane;
        const char *name;
        Event start, end;
    };

    Tracer *const tracer;
    std::optional<Event> origin;
    double origin_s = 0;
    std::deque<Task> tasks;
};

#endif
