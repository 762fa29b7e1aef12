#include "tools/kbench/impls.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"
#include "tools/kbench/host.h"

static const Backend *find_backend(Str name)
{
    for (const Backend *const *backend = backends; *backend; backend++)
        if (str_is_fold(name, (*backend)->name))
            return *backend;
    Buf known = {0};
    for (const Backend *const *backend = backends; *backend; backend++)
        buf_printf(&known, "%s%s", known.n ? ", " : "", (*backend)->name);
    die("--backend takes %s, not '%.*s'", buf_text(&known), STR_ARG(str_excerpt(name)));
}

static void add(Impls *impls, const Settings *settings, const Backend *backend, const char *library)
{
    RESERVE(impls->each, impls->capacity, impls->count + 1);
    Impl *impl = &impls->each[impls->count++];
    *impl = (Impl){backend,       backend->name, cpu_model(),
                   settings->isa, library,       .device_number = (int)settings->device};
    backend->open(impl);
    /* Two builds of one library must not be taken for repeats of each other. */
    for (const Impl *other = impls->each; library && other < impl; other++)
        if (strcmp(other->name, impl->name) == 0)
            impl->name = library;
}

Impls *impls_open(const Settings *settings)
{
    Impls *impls = allocate_lasting(1, sizeof *impls);
    const TextList *libraries = &settings->libraries;
    bool libraries_used = false;
    Str rest = str_of(settings->backends ? settings->backends : backends[0]->name);
    do {
        const Backend *backend = find_backend(str_trim(str_cut(&rest, ',')));
        if (!backend->takes_library || !libraries->count)
            add(impls, settings, backend, NULL);
        for (size_t i = 0; backend->takes_library && i < libraries->count; i++)
            add(impls, settings, backend, libraries->each[i]);
        libraries_used |= backend->takes_library;
    } while (rest.n);
    for (size_t i = 0; !libraries_used && i < libraries->count; i++)
        add(impls, settings, &blas_backend, libraries->each[i]);
    if (impls->count > 1 && format_is(&settings->common, "hipblas"))
        die("--format hipblas has no column for the back end; name only one with --backend");
    impls->peaks = impls->each->peaks;
    for (size_t i = 0; i < impls->count; i++)
        impls->peaks = impls->each[i].peaks ? impls->peaks : NULL;
    impls->chosen = allocate(impls->count, sizeof *impls->chosen);
    impls->said.size = 1;
    return impls;
}

size_t impls_choose(Impls *impls, const Case *c)
{
    size_t count = 0;
    for (size_t i = 0; i < impls->count; i++) {
        const Impl *impl = &impls->each[i];
        const Backend *backend = impl->backend;
        const char *refusal = backend->refusal ? backend->refusal(impl, c) : NULL;
        if (!refusal && c->benchmark->traits & PEAK && impl->peaks && !impls->peaks)
            refusal = "needs other sizes than the host; run it apart";
        if (!refusal) {
            impls->chosen[count++] = (Measurement){.impl = impl};
            continue;
        }
        Buf note = {0};
        buf_printf(&note, "skipped %s: %s %s", c->benchmark->name, impl->name, refusal);
        bool is_new;
        groups_enter(&impls->said, buf_str(&note), &is_new);
        if (is_new)
            warn("%s", buf_text(&note));
        buf_free(&note);
    }
    return count;
}

static bool fits(double bytes, double room, const char *where, Buf *why)
{
    if (bytes > room)
        buf_printf(why, "needs %.3g GB of memory, and %s has %.3g GB available", bytes / 1e9, where,
                   room / 1e9);
    return bytes <= room;
}

bool impls_have_room(const Impls *impls, size_t count, const Case *c, const Timing *timing,
                     double host_room, Buf *why)
{
    const double sets = (double)measure_sets(c, timing);
    double on_host = measure_bytes(c, timing), on_device = 0;
    for (size_t i = 0; i < count; i++) {
        const Impl *impl = impls->chosen[i].impl;
        const Footprint each =
            impl->backend->footprint ? impl->backend->footprint(impl, c) : (Footprint){0};
        on_host += sets * each.host;
        on_device += sets * each.gpu;
        if (each.gpu > 0 && !fits(on_device, each.gpu_free, impl->device, why))
            return false;
    }
    return fits(on_host, host_room, "this machine or job", why);
}
