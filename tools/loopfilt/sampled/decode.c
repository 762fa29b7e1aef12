/* What an instruction does to the flow of control, the registers and memory: x86-64 in Intel's
 * syntax and AArch64, which both put the destination first and memory in brackets. */
#include "tools/loopfilt/sampled/sampled.h"

#define VECTOR_REGISTERS 0xFFFFFFFF00000000U

typedef struct {
    int number; /* as in Registers; negative for any other word */
    uint16_t bits;
    bool packed;
} Register;

typedef struct {
    Registers first, second, others; /* outside the brackets; `others` includes `second` */
    Register widest;
    Str memory, last;
    bool memory_first;
} Operands;

/* Whether `name` starts with one of the space-separated `prefixes`. */
static bool starts_any(Str name, const char *prefixes)
{
    for (Str rest = str_of(prefixes), prefix; (prefix = str_cut(&rest, ' ')).n;)
        if (name.n && *name.p == *prefix.p && str_equal(str_head(name, prefix.n), prefix))
            return true;
    return false;
}

/* Takes a number below 32 off the front, or gives -1. */
static int take_number(Str *text)
{
    int number = -1;
    for (; text->n && is_digit(*text->p) && number < 32; *text = str_from(*text, 1))
        number = (number < 0 ? 0 : 10 * number) + *text->p - '0';
    return number < 32 ? number : -1;
}

/* A token is a word such as "v0.2d", or else one character. */
static size_t token_length(Str text)
{
    size_t n = 0;
    while (n < text.n && (is_letter(text.p[n]) || is_digit(text.p[n]) || text.p[n] == '.'))
        n++;
    return n ? n : 1;
}

static Operands scan_operands(Str text, Register (*named)(Str word), Instruction *instruction)
{
    Operands operands = {.last = text};
    size_t index = 0, open = 0;
    bool in_list = false, in_memory = false;
    for (size_t at = 0, length; at < text.n; at += length) {
        length = token_length(str_from(text, at));
        const char c = text.p[at];
        const Register found =
            is_letter(c) ? named((Str){text.p + at, length}) : (Register){-1, 0, 0};
        const Registers bit = found.number < 0 ? 0 : (Registers)1 << found.number;
        if (bit && in_memory) {
            instruction->pointer |= bit;
        } else if (bit) {
            *(index ? &operands.others : &operands.first) |= bit;
            operands.second |= index == 1 ? bit : 0;
            /* A vector register outranks a general one of any width. */
            if (found.bits + 64 * (found.number / 32) >
                operands.widest.bits + 64 * (operands.widest.number / 32))
                operands.widest = found;
        } else if (c == '[' && (!at || strchr(" ,:", text.p[at - 1]))) { /* not the lane v0.d[1] */
            in_memory = true;
            open = at;
        } else if (c == ']' && in_memory) {
            in_memory = false;
            operands.memory = (Str){text.p + open, at - open};
            operands.memory_first = !index;
            instruction->operand = text_hash(operands.memory);
        } else if (c == '{' || c == '}') {
            in_list = c == '{';
        } else if (c == ',' && !in_list && !in_memory) {
            index++;
            operands.last = str_from(text, at + 1);
        }
    }
    return operands;
}

/* The operands without objdump's remarks: "<main+0x20>", "# 4010" or "// b.any". */
static Str without_remarks(Str text)
{
    text = str_cut(&text, '<');
    text = str_head(text, str_find(text, "# "));
    return str_trim(str_head(text, str_find(text, "//")));
}

/* What follows such a call is unrelated code, and falling into it would make up loops. */
static bool never_returns(Str call)
{
    str_cut(&call, '<');
    Str symbol = str_cut(&call, '>');
    const Str name = str_cut(&symbol, '@');
    return !str_contains(symbol, "0x") &&
           (str_among(name, "abort exit _exit longjmp __assert_fail __stack_chk_fail __cxa_throw "
                            "__cxa_rethrow _Unwind_Resume _ZSt9terminatev for_stop_core") ||
            starts_any(name, "_gfortran_runtime_error _gfortran_os_error _gfortran_stop_ "
                             "_gfortran_error_stop_") ||
            (str_starts(name, "_ZSt") && str_contains(name, "__throw_")));
}

/* ---- x86-64 ---- */

static Register x86_register(Str word)
{
    static const char *const legacy[] = {"ax al ah", "cx cl ch", "dx dl dh", "bx bl bh",
                                         "sp spl",   "bp bpl",   "si sil",   "di dil"};
    const char letter = *word.p;
    Str rest = str_from(word, letter == 'r' || letter == 'e');
    if (starts_any(word, "xmm ymm zmm")) {
        rest = str_from(word, 3);
        const int number = take_number(&rest);
        const uint16_t bits = letter == 'x' ? 128 : letter == 'y' ? 256 : 512;
        return (Register){number < 0 ? -1 : 32 + number, bits, true};
    }
    int number = letter == 'r' ? take_number(&rest) : -1;
    for (int i = 0; number < 0 && rest.n <= 3 && i < (int)COUNT_OF(legacy); i++)
        number = str_among(rest, legacy[i]) ? i : -1;
    return (Register){number, 0, false};
}

/* The size that "QWORD PTR" states, if it is that of one element. */
static uint16_t x86_element_bits(Str text)
{
    return str_contains(text, "MMWORD") || str_contains(text, "BCST")   ? 0
           : str_contains(text, "QWORD") || str_contains(text, "TBYTE") ? 64
           : str_contains(text, "DWORD")                                ? 32
           : str_contains(text, "WORD")                                 ? 16
                                                                        : 8;
}

/* `name` has no leading v. */
static void x86_data(Str name, Str text, const Operands *operands, Instruction *instruction)
{
    const bool vector = (operands->first | operands->others) & VECTOR_REGISTERS;
    const bool moves = starts_any(name, "mov pinsr pextr insert extract broadcast pbroadcast");
    /* Scalar code uses the packed forms of these too: andpd for fabs(), pxor for a zero. */
    const bool arranges = starts_any(name, "and or xor pxor blend unpck punpck shuf pshuf perm");
    const bool single = str_ends(name, "ss") || str_contains(name, "ss2");
    const uint16_t element = operands->memory.n ? x86_element_bits(text) : 0;
    if (!vector || (moves && element)) {
        instruction->computes = !vector && starts_any(name, "fadd fsub fmul fdiv fsqrt");
        instruction->bits = element ? element : 64;
    } else if (!starts_any(name, "p") &&
               (single || str_ends(name, "sd") || str_contains(name, "sd2"))) {
        instruction->computes = !moves;
        instruction->bits = single ? 32 : 64;
    } else {
        instruction->computes = !moves && !arranges;
        instruction->bits = operands->widest.bits;
        instruction->packed = true;
    }
}

void decode_x86_64(Str text, Instruction *instruction)
{
    Str rest = without_remarks(text), name;
    do {
        name = str_word(&rest);
        instruction->waits |= str_among(name, "lock pause syscall");
    } while (str_among(name, "lock rep repz repnz notrack bnd data16 addr32 cs ds {vex} {evex}"));
    rest = str_trim(rest);
    const Operands operands = scan_operands(rest, x86_register, instruction);
    instruction->pads =
        starts_any(name, "nop int3") || (str_is(name, "xchg") && str_is(rest, "ax,ax"));
    if (starts_any(name, "j loop")) {
        const bool direct = parse_hex(rest, &instruction->target);
        instruction->flow = !str_starts(name, "jmp")     ? FLOW_BRANCH
                            : direct                     ? FLOW_JUMP
                            : str_contains(rest, "[rip") ? FLOW_STOP /* a tail call */
                                                         : FLOW_SWITCH;
    } else if (starts_any(name, "ret hlt ud2 int3") ||
               (str_is(name, "call") && never_returns(text))) {
        instruction->flow = FLOW_STOP;
    } else if (str_is(name, "call")) {
        instruction->steps = 1 | (Registers)1 << 32; /* rax and xmm0 hold its result */
    } else if (str_is(name, "lea")) {
        instruction->reads = instruction->pointer;
        instruction->writes = operands.first;
    } else if (!instruction->pads && !starts_any(name, "prefetch push")) {
        const bool vex = str_skip(&name, "v");
        const bool tests = str_among(name, "cmp test bt") || starts_any(name, "comi ucomi ptest");
        const bool replaces = vex || starts_any(name, "mov cvt pop set pmov pextr pshuf");
        const bool zeroes =
            operands.first == operands.others && !operands.memory.n && starts_any(name, "xor pxor");
        instruction->writes = tests ? 0 : operands.first;
        instruction->reads = zeroes ? 0 : operands.others | (replaces ? 0 : operands.first);
        instruction->stores = operands.memory_first && !tests;
        instruction->loads = operands.memory.n && !(operands.memory_first && replaces);
        x86_data(name, rest, &operands, instruction);
    }
}

/* ---- AArch64 ---- */

/* The bits of a register or element by its letter, or 0. */
static uint16_t arm_bits(char letter)
{
    static const char letters[] = "bhsdq";
    const char *at = memchr(letters, letter, sizeof letters - 1);
    return at ? (uint16_t)(8 << (at - letters)) : 0;
}

/* x3, w3, d3, q3, v3.2d, the lane v3.d or z3.d. */
static Register arm_register(Str word)
{
    const char letter = *word.p;
    Str rest = str_from(word, 1);
    const int number = take_number(&rest);
    if (number < 0 || (rest.n && !str_skip(&rest, ".")))
        return (Register){str_is(word, "sp") ? 31 : -1, 64, false};
    if (letter == 'x' || letter == 'w')
        return (Register){number, letter == 'x' ? 64 : 32, false};
    if (letter == 'z')
        return (Register){32 + number, SCALABLE_BITS, true};
    const int lanes = take_number(&rest);
    const char *size = letter == 'v' && rest.n ? rest.p : word.p;
    const int bits = arm_bits(*size) * (lanes > 1 ? lanes : 1);
    return (Register){bits ? 32 + number : -1, (uint16_t)bits, lanes > 1 || letter == 'q'};
}

static void arm_data(Str name, Str text, const Operands *operands, Instruction *instruction)
{
    const Registers data = operands->first | operands->others;
    instruction->bits = operands->widest.bits;
    instruction->packed = operands->widest.packed;
    if (operands->memory.n) {
        instruction->stores = str_starts(name, "st");
        instruction->loads = !instruction->stores;
        instruction->reads = instruction->stores ? data : 0;
        if (instruction->loads)
            instruction->writes =
                operands->first | (starts_any(name, "ldp ldnp") ? operands->second : 0);
        if (str_contains(text, "]!") || str_contains(text, "],"))
            instruction->steps = instruction->pointer;
        if (!(data & VECTOR_REGISTERS) && strchr("bhw", name.p[name.n - 1])) /* ldrb, ldrsw */
            instruction->bits = str_ends(name, "w") ? 32 : arm_bits(name.p[name.n - 1]);
        return;
    }
    const bool tests = starts_any(name, "cmp cmn tst ccm fcmp fccmp");
    const bool updates = starts_any(name, "inc dec uqdec movk ml fml bfi");
    instruction->writes = tests ? 0 : operands->first;
    instruction->reads = operands->others | (updates ? operands->first : 0);
    instruction->computes = data & VECTOR_REGISTERS &&
                            !starts_any(name, "mov fmov umov smov mvn dup ins zip uzp trn ext tbl "
                                              "rev bi bsl sel fcsel");
}

void decode_aarch64(Str text, Instruction *instruction)
{
    Str rest = without_remarks(text);
    const Str name = str_word(&rest);
    const Operands operands = scan_operands(rest, arm_register, instruction);
    instruction->pads = str_among(name, "nop udf");
    instruction->waits = str_among(name, "yield wfe isb svc") || starts_any(name, "lda cas swp");
    if (str_is(name, "b") || starts_any(name, "b. bc. cbz cbnz tbz tbnz")) {
        parse_hex(str_trim(operands.last), &instruction->target);
        instruction->flow = str_is(name, "b") ? FLOW_JUMP : FLOW_BRANCH;
    } else if (str_is(name, "br")) {
        /* Tail calls and the linker's stubs go through x16 and x17. */
        instruction->flow = str_among(str_trim(rest), "x16 x17") ? FLOW_STOP : FLOW_SWITCH;
    } else if (str_among(name, "ret retaa retab brk udf") ||
               (str_is(name, "bl") && never_returns(text))) {
        instruction->flow = FLOW_STOP;
    } else if (str_among(name, "bl blr")) {
        instruction->steps = 1 | (Registers)1 << 32; /* x0 and v0 hold its result */
    } else if (name.n && !str_starts(name, "prf")) {
        arm_data(name, rest, &operands, instruction);
    }
}
