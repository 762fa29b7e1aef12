#include "tools/kbench/contenders.h"

#include "lib/base/message.h"
#include "tools/kbench/host.h"

static const Backend *find_backend(Str name)
{
    Buf known = {0};
    for (const Backend *const *backend = backends; *backend; backend++)
        if (str_is_fold(name, (*backend)->name))
            return *backend;
    for (const Backend *const *backend = backends; *backend; backend++)
        buf_printf(&known, "%s%s", known.n ? ", " : "", (*backend)->name);
    die("--backend takes %s, not '%.*s'", buf_text(&known), STR_ARG(str_excerpt(name)));
}

static void add(Contenders *contenders, const Settings *settings, const Backend *backend,
                const char *library)
{
    RESERVE(contenders->each, contenders->capacity, contenders->count + 1);
    Contender *contender = &contenders->each[contenders->count++];
    *contender = (Contender){backend, backend->name,         cpu_model(), settings->isa,
                             library, (int)settings->device, NULL,        NULL};
    backend->open(contender);
    /* Two builds of one library must not be taken for repeats of each other. */
    for (const Contender *other = contenders->each; library && other < contender; other++)
        if (strcmp(other->impl, contender->impl) == 0)
            contender->impl = library;
}

Contenders contenders_open(const Settings *settings)
{
    Contenders contenders = {0};
    const TextList *libraries = &settings->libraries;
    bool libraries_used = false;
    Str rest = str_of(settings->backends ? settings->backends : backends[0]->name);
    do {
        const Backend *backend = find_backend(str_trim(str_cut(&rest, ',')));
        if (!backend->takes_library || !libraries->count)
            add(&contenders, settings, backend, NULL);
        for (size_t i = 0; backend->takes_library && i < libraries->count; i++)
            add(&contenders, settings, backend, libraries->each[i]);
        libraries_used |= backend->takes_library;
    } while (rest.n);
    for (size_t i = 0; !libraries_used && i < libraries->count; i++)
        add(&contenders, settings, &blas_backend, libraries->each[i]);
    if (contenders.count > 1 && format_is(&settings->common, "hipblas"))
        die("--format hipblas has no column for the back end; name only one with --backend");
    return contenders;
}

void contenders_close(Contenders *contenders)
{
    for (size_t i = 0; i < contenders->count; i++)
        if (contenders->each[i].backend->close)
            contenders->each[i].backend->close(&contenders->each[i]);
    free(contenders->each);
    interner_free(&contenders->said);
}

const PeakSizes *contenders_peaks(const Contenders *contenders)
{
    for (size_t i = 0; i < contenders->count; i++)
        if (!contenders->each[i].peaks)
            return NULL;
    return contenders->each->peaks;
}

size_t contenders_enter(Contenders *contenders, const Case *c, Measurement *entered)
{
    size_t count = 0;
    for (size_t i = 0; i < contenders->count; i++) {
        const Contender *contender = &contenders->each[i];
        const Backend *backend = contender->backend;
        const char *refusal = backend->refusal ? backend->refusal(contender, c) : NULL;
        if (!refusal && c->benchmark->traits & PEAK && contender->peaks &&
            !contenders_peaks(contenders))
            refusal = "needs other sizes than the host; run it apart";
        if (!refusal) {
            entered[count++] = (Measurement){.contender = contender};
            continue;
        }
        Buf note = {0};
        buf_printf(&note, "skipped %s: %s %s", c->benchmark->name, contender->impl, refusal);
        const size_t known = contenders->said.count;
        if (intern(&contenders->said, buf_str(&note)) == known)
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

bool contenders_have_room(const Measurement *entered, size_t count, const Case *c,
                          const Timing *timing, double host_room, Buf *why)
{
    const double sets = (double)measure_sets(c, timing);
    double on_host = measure_bytes(c, timing), on_device = 0;
    for (size_t i = 0; i < count; i++) {
        const Contender *contender = entered[i].contender;
        const Backend *backend = contender->backend;
        on_host += backend->host_bytes ? sets * backend->host_bytes(c) : 0;
        on_device += backend->device_room ? sets * backend->device_bytes(contender, c) : 0;
        if (backend->device_room &&
            !fits(on_device, backend->device_room(contender), contender->device, why))
            return false;
    }
    return fits(on_host, host_room, "this machine or job", why);
}
