#include "lib/tables/devices.h"

#include "lib/tables/kinds.h"

const TableKind devices_table = {
    .name = "devices",
    .needs = {"device", "span_s", "busy_s"},
    .figures = "device span_s busy_s idle_pct compute_s comm_s copy_s overlap_pct",
    .labels = "device"};

/* Where the first of the space-separated `words` ends in `text`, or 0. Case does not count. It must
 * not follow a letter, nor if `whole` come before one. */
static size_t word_end(Str text, const char *words, bool whole)
{
    for (size_t at = 0; at < text.n; at++) {
        for (Str rest = str_of(words); rest.n && !(at && is_letter(text.p[at - 1]));) {
            const Str word = str_word(&rest);
            const size_t end = at + word.n;
            if (str_equal_fold(str_head(str_from(text, at), word.n), word) &&
                !(whole && end < text.n && is_letter(text.p[end])))
                return end;
        }
    }
    return 0;
}

/* Past the number that follows `at`, as in "GPU 0", "gpu0" and "/device:GPU:0"; else `at`. */
static size_t number_end(Str text, size_t at)
{
    size_t end = at;
    while (end < text.n && end < at + 2 && strchr(" :_#-", text.p[end]))
        end++;
    const size_t first = end;
    while (end < text.n && is_digit(text.p[end]))
        end++;
    return end > first ? end : at;
}

LanePlace lane_place(Str lane)
{
    /* A file's name may hold any of the words, so the trace's label comes off first. */
    size_t label = str_find(lane, " stream");
    label = label < lane.n ? label : 0;
    label += str_find(str_from(lane, label), " (");
    LanePlace place = {LANE_HOST, STR(""), STR(""), str_from(lane, label)};
    lane = str_head(lane, label);
    if (str_is(lane, "COPY") || str_skip(&lane, "Copy from ")) {
        place.role = LANE_COPIES;
        place.source = str_head(lane, str_find(lane, " to "));
        place.device = str_from(lane, place.source.n + strlen(" to "));
        place.device.n = str_find(place.device, " stream ");
        return place;
    }
    if (word_end(lane, "thread async host", true))
        return place;
    const size_t stream = word_end(lane, "stream", true), queue = word_end(lane, "queue", true);
    const size_t gpu = word_end(lane, stream || queue ? "gpu cuda agent" : "gpu cuda", true);
    const size_t numbered = number_end(lane, gpu);
    if (stream && (gpu || stream == lane.n || number_end(lane, stream) == lane.n))
        place.device = str_trim(str_head(lane, stream - strlen("stream")));
    else if (gpu && (queue || numbered > gpu || gpu == lane.n))
        place.device = str_head(lane, numbered);
    else
        return place;
    while (place.device.n && strchr("/.:_-,", place.device.p[place.device.n - 1]))
        place.device.n--;
    place.device = place.device.n ? place.device : STR("GPU");
    place.role = stream || queue ? LANE_STREAM : LANE_GPU;
    return place;
}

/* By the name too, since --class may have changed the class. A kernel that only moves data within
 * the GPU, such as aten's copy kernel, is compute. nvprof's page faults lie within kernels, and
 * are no work. */
Activity gpu_activity(Str name, Str class, Str category)
{
    while (class.n && is_digit(class.p[class.n - 1])) /* MAGMA's get2 and set3 */
        class.n--;
    if (str_among(category, "cuda_sync gpu_user_annotation") || str_is(class, "idle") ||
        (str_starts(name, "[Unified Memory") && !str_contains(name, "Memcpy")))
        return ACTIVITY_NONE;
    name = str_from(name, str_starts(name, "void ") ? strlen("void ") : 0);
    const Str function = str_head(name, str_find(name, "<"));
    if (str_is(class, "comm") ||
        word_end(str_head(function, 1 + strlen("nccl")), "nccl rccl", false))
        return ACTIVITY_COMM;
    const bool copies =
        str_among(class, "set get setsync getsync FetchingInput PushingOutput") ||
        str_among(category, "gpu_memcpy gpu_memset") || str_contains(function, "CUDA mem") ||
        str_contains(function, "Memory Memcpy") ||
        word_end(str_head(function, strlen("memory_copy")), "memcpy memset memory_copy", false) ||
        str_starts(function, "CopyDeviceTo") || str_starts(function, "__amd_rocclr_");
    return copies ? ACTIVITY_COPY : ACTIVITY_COMPUTE;
}
