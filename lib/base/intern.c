#include "lib/base/intern.h"

__extension__ typedef unsigned __int128 Product;

static inline uint64_t load64(const char *p)
{
    uint64_t word;
    memcpy(&word, p, sizeof word);
    return word;
}

static inline uint64_t load32(const char *p)
{
    uint32_t word;
    memcpy(&word, p, sizeof word);
    return word;
}

/* Folds a full multiplication, so that every input bit reaches the low bits. */
static inline uint64_t mix(uint64_t a, uint64_t b)
{
    const Product product = (Product)(a ^ 0x9E3779B97F4A7C15U) * (b ^ 0xD1B54A32D192ED03U);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* What a look-up compares. A short key is all there, so finding it touches nothing but its slot. */
enum { SHORT_KEY = 8, LENGTH_BITS = 4 };
typedef struct {
    uint64_t word; /* a short key's bytes */
    uint32_t tag;  /* the hash, above the length of a short key or else SHORT_KEY + 1 */
} Print;

typedef struct InternSlot {
    union {
        uint64_t word;
        const char *text; /* a long key, with its length in the four bytes before it */
    };
    uint32_t tag, id_after; /* id + 1, so that a zeroed slot is free */
} Slot;

static inline Print print_of(Str key)
{
    const char *p = key.p;
    const size_t n = key.n;
    uint64_t word = 0, state = n;
    if (n > SHORT_KEY) {
        for (size_t at = 0; at + 16 < n; at += 16)
            state = mix(load64(p + at), load64(p + at + 8) ^ state);
        word = mix(load64(n >= 16 ? p + n - 16 : p), load64(p + n - 8));
    } else if (n >= 4) {
        word = load32(p) | load32(p + n - 4) << 32;
    } else if (n) {
        word = (uint64_t)(uint8_t)p[0] | (uint64_t)(uint8_t)p[n / 2] << 8 |
               (uint64_t)(uint8_t)p[n - 1] << 16;
    }
    const uint32_t length = n > SHORT_KEY ? SHORT_KEY + 1 : (uint32_t)n;
    return (Print){word, (uint32_t)mix(word, state) << LENGTH_BITS | length};
}

uint32_t text_hash(Str text)
{
    return print_of(text).tag >> LENGTH_BITS;
}

static inline bool slot_holds(const Slot *slot, Str key, Print print)
{
    if (slot->tag != print.tag)
        return false;
    if (key.n <= SHORT_KEY)
        return slot->word == print.word;
    if (load32(slot->text - 4) != key.n)
        return false;
    /* A call of memcmp() would cost more than the rest of the look-up. */
    uint64_t difference = load64(slot->text + key.n - 8) ^ load64(key.p + key.n - 8);
    for (size_t at = 0; at + 8 < key.n; at += 8)
        difference |= load64(slot->text + at) ^ load64(key.p + at);
    return !difference;
}

static inline Slot *slot_for(const Interner *interner, Str key, Print print)
{
    for (size_t at = print.tag >> LENGTH_BITS;; at++) {
        Slot *slot = &interner->slots[at & interner->slot_mask];
        if (!slot->id_after || slot_holds(slot, key, print))
            return slot;
    }
}

static void double_slots(Interner *interner)
{
    const size_t old_count = interner->slots ? interner->slot_mask + 1 : 0;
    const size_t mask = old_count ? 2 * old_count - 1 : 63;
    /* Not calloc(): a page that is read before it is written faults twice, and stalls all threads.
     */
    Slot *slots = memset(reallocate(NULL, mask + 1, sizeof *slots), 0, (mask + 1) * sizeof *slots);
    for (size_t i = 0; i < old_count; i++) {
        if (!interner->slots[i].id_after)
            continue;
        size_t at = interner->slots[i].tag >> LENGTH_BITS;
        while (slots[at & mask].id_after)
            at++;
        slots[at & mask] = interner->slots[i];
    }
    free(interner->slots);
    interner->slots = slots;
    interner->slot_mask = mask;
}

static uint32_t add_key(Interner *interner, Str key, Print print)
{
    /* A small table can afford to be sparse, and each collision is a mispredicted branch. */
    enum { SMALL_TABLE = 1024 };
    if ((interner->slot_mask < SMALL_TABLE ? 16 : 2) * interner->count >= interner->slot_mask)
        double_slots(interner);
    Slot *slot = slot_for(interner, key, print);
    RESERVE(interner->keys, interner->capacity, interner->count + 1);
    *slot = (Slot){{print.word}, print.tag, (uint32_t)interner->count + 1};
    if (key.n <= SHORT_KEY) {
        interner->keys[interner->count++] = arena_copy(&interner->text, key);
    } else {
        const uint32_t length = (uint32_t)key.n;
        char *copy = memcpy(arena_take(&interner->text, sizeof length + key.n + 1, 1), &length,
                            sizeof length);
        copy[sizeof length + key.n] = '\0';
        slot->text = memcpy(copy + sizeof length, key.p, key.n);
        interner->keys[interner->count++] = (Str){slot->text, key.n};
    }
    return slot->id_after - 1;
}

static inline uint32_t find_or_add(Interner *interner, Str key, Print print)
{
    const uint32_t id_after = interner->slots ? slot_for(interner, key, print)->id_after : 0;
    return id_after ? id_after - 1 : add_key(interner, key, print);
}

uint32_t intern(Interner *interner, Str key)
{
    return find_or_add(interner, key, print_of(key));
}

/* Starts to load the slots of all keys, and then the text that a long key's slot points to.
 * Unless it is inlined, gcc drops the call, as one that has no effect. */
ALWAYS_INLINE void prefetch_keys(const Interner *interner, const Str *keys, const Print *prints,
                                 size_t count)
{
    const Slot *slots = interner->slots;
    const size_t mask = interner->slot_mask;
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&slots[prints[i].tag >> LENGTH_BITS & mask]);
    for (size_t i = 0; i < count; i++) {
        if (keys[i].n <= SHORT_KEY)
            continue;
        size_t at = prints[i].tag >> LENGTH_BITS;
        at += slots[at & mask].tag != prints[i].tag;
        const Slot *slot = &slots[at & mask];
        if (slot->tag == prints[i].tag) {
            __builtin_prefetch(slot->text - 4);
            __builtin_prefetch(slot->text + keys[i].n - 1);
        }
    }
}

void intern_batch(Interner *interner, const Str *keys, size_t count, uint32_t *ids)
{
    enum { KEYS_IN_CACHE = 2000 };
    Print prints[INTERN_BATCH];
    for (size_t i = 0; i < count; i++)
        prints[i] = print_of(keys[i]);
    if (interner->count > KEYS_IN_CACHE)
        prefetch_keys(interner, keys, prints, count);
    for (size_t i = 0; i < count; i++)
        ids[i] = find_or_add(interner, keys[i], prints[i]);
}

uint32_t intern_find(const Interner *interner, Str key)
{
    return interner->slots ? slot_for(interner, key, print_of(key))->id_after - 1 : NOT_INTERNED;
}

void interner_free(Interner *interner)
{
    free(interner->keys);
    free(interner->slots);
    arena_free(&interner->text);
    *interner = (Interner){0};
}
