#include "tools/svgtrace/charts/rates.h"

#include "tools/svgtrace/draw/axis.h"

const char *rate_unit(Rate rate, bool tera)
{
    static const char *const units[RATES][2] = {{"GFLOP/s", "TFLOP/s"}, {"GB/s", "TB/s"}};
    return units[rate][tera];
}

void rates_draw(Ranking *ranking, Rate rate, Svg *svg)
{
    const bool tera = ranking->bars->rank >= TERA_FROM;
    for (Bar *bar = ranking->bars; bar < ranking->bars + ranking->count; bar++) {
        bar->parts[0] = tera ? bar->rank / 1000 : bar->rank;
        buf_put(&bar->value, figure_brief(bar->parts[0]).text);
    }
    ranking_draw(ranking, rate_unit(rate, tera), false, svg);
}
