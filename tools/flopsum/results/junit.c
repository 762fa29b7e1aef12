/* --format junit: one suite in the XML of Ant's JUnit task, which CI systems show. */
#include "lib/base/escape.h"
#include "tools/flopsum/results/results.h"

void junit_add(Junit *junit, Str group, Str name, Verdict verdict, double us, Str message)
{
    const bool fails = fails_gate(verdict);
    const bool skipped = !fails && (verdict == VERDICT_MISSING || verdict == VERDICT_UNKNOWN);
    Buf *out = &junit->cases;
    junit->tests++;
    junit->failures += fails;
    junit->skipped += skipped;
    buf_put(out, "<testcase classname=\"");
    escape_xml(out, group.n ? group : STR("flopsum"));
    buf_put(out, "\" name=\"");
    escape_xml(out, name);
    buf_printf(out, "\" time=\"%s\"", figure_places(us > 0 ? us / 1e6 : 0, 9).text);
    if (!fails && !skipped) {
        buf_put(out, "/>\n");
        return;
    }
    const char *element = fails ? "failure" : "skipped";
    buf_printf(out, fails ? "><%s type=\"%s\" message=\"" : "><%s message=\"%s: ", element,
               verdict_names[verdict]);
    escape_xml(out, str_head(message, str_find(message, "\n")));
    buf_put(out, "\">");
    escape_xml(out, message);
    buf_printf(out, "</%s></testcase>\n", element);
}

void junit_print(Junit *junit, const char *suite, Output *output)
{
    Buf head = {0};
    buf_printf(
        &head,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"flopsum "
        "%s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
        suite, junit->tests, junit->failures, junit->skipped);
    buf_put(&junit->cases, "</testsuite>\n</testsuites>\n");
    output_write(output, buf_str(&head));
    output_write(output, buf_str(&junit->cases));
    buf_free(&head);
    buf_free(&junit->cases);
}

void print_checks(const Cases *cases, Output *output)
{
    const Matching *matching = matching_make(cases, (MatchRule){.match = plan.match});
    Junit junit = {0};
    Repeats repeats = {0};
    Buf name = {0}, text = {0};
    for (size_t id = 0; id < matching->count; id++, name.n = text.n = 0) {
        const Samples samples = matching_samples(matching, id);
        unsigned faults = 0;
        for (size_t i = 0; i < samples.count; i++)
            faults |= sample_facts(cases, &samples.each[i]).faults;
        repeats_gather(&repeats, samples);
        matching_name(matching, id, &name);
        if (faults)
            buf_printf(&text, "%s has a row %s; --flagged says where", buf_text(&name),
                       fault_phrases[scan_lowest(faults)]);
        junit_add(&junit, STR(""), buf_str(&name), faults ? VERDICT_FAILED : VERDICT_SAME,
                  repeats_median(&repeats), buf_str(&text));
    }
    junit_print(&junit, "--strict", output);
    free(repeats.us);
    buf_free(&name);
    buf_free(&text);
}
