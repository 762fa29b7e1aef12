#include "tools/csvnorm/guess.h"

#include "lib/csv/csv.h"
#include "lib/csv/header.h"

enum { MOST_TITLES = 50, ROWS_TRIED = 30 };

bool is_rule(Str text)
{
    size_t dashes = 0;
    for (size_t i = 0; i < text.n; i++) {
        if (!text.p[i] || !strchr("-=+:| ", text.p[i]))
            return false;
        dashes += text.p[i] == '-' || text.p[i] == '=';
    }
    return dashes >= 2;
}

typedef struct {
    size_t cells;
    size_t width; /* up to the last cell that is filled */
    size_t filled, numbers;
} Shape;

/* Takes one record off `*rest`. Comments and rules count as empty. */
static Shape take_shape(Str *rest, char separator)
{
    uint32_t starts[CSV_STARTS];
    const Str text = *rest;
    const Record record = csv_split(text, separator, starts);
    const Str line = str_trim(str_head(text, record.size));
    *rest = str_from(text, record.size);
    Shape shape = {.cells = record.cells};
    if (str_starts(line, "#") || str_is(line, "|") || is_rule(line))
        return shape;
    for (size_t i = 0; i < record.cells; i++) {
        const Str cell = csv_unwrap(csv_raw(text.p, starts, i));
        Figure plain;
        shape.width = cell.n ? i + 1 : shape.width;
        shape.filled += cell.n > 0;
        shape.numbers +=
            number_respell(cell, (Marks){READS_DECIMAL, READS_DECIMAL}, &plain) == SPELT_NUMBER;
    }
    return shape;
}

typedef enum { NO_HEADER, WEAK_HEADER, GOOD_HEADER } Likeness;

/* Most of the rows below a header have its shape. Prose with commas has blanks after them, and no
 * figures below it. */
static Likeness likeness(Str line, Shape header, Str rest, char separator)
{
    size_t fitting = 0, others = 0, numbers = 0;
    bool first_fits = false;
    while (rest.n && fitting + others < ROWS_TRIED) {
        const Shape row = take_shape(&rest, separator);
        if (!row.filled)
            continue;
        const bool fits = row.cells >= header.width && row.width <= header.width;
        first_fits |= fits && !fitting && !others;
        ++*(fits ? &fitting : &others);
        numbers += fits ? row.numbers : 0;
    }
    const bool prose = separator == ',' && str_contains(line, ", ");
    if (prose && !numbers)
        return NO_HEADER;
    if (first_fits && fitting > others)
        return GOOD_HEADER;
    return !prose && (!others || numbers || (!header.numbers && !str_contains(line, " ")))
               ? WEAK_HEADER
               : NO_HEADER;
}

/* A weak header is one whose rows are damaged, if the next candidate is a row with figures. */
int lines_above_header(const Input *input)
{
    int weak = -1;
    Str rest = input_head(input);
    for (int above = 0, titles = 0; rest.n && titles < MOST_TITLES; above++) {
        const Str line = str_line(&rest);
        const char separator = separators_in(line).each[0];
        Str copy = line;
        const Shape shape = separator ? take_shape(&copy, separator) : (Shape){0};
        if (shape.filled < 2)
            continue;
        if (shape.numbers == shape.filled ||
            (shape.numbers && weak >= 0 && weak == above - 1 && 2 * shape.numbers >= shape.filled))
            break;
        titles++;
        const Likeness found = likeness(line, shape, rest, separator);
        if (found == GOOD_HEADER)
            return above;
        weak = found == WEAK_HEADER && (weak < 0 || !shape.numbers) ? above : weak;
    }
    return weak;
}
