#include "lib/intern.h"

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

static inline uint32_t hash_of(Str text)
{
    const char *p = text.p;
    const size_t n = text.n;
    uint64_t state = n, a = 0, b = 0;
    if (n >= 8) {
        for (size_t at = 0; at + 16 < n; at += 16)
            state = mix(load64(p + at), load64(p + at + 8) ^ state);
        a = load64(n >= 16 ? p + n - 16 : p);
        b = load64(p + n - 8);
    } else if (n >= 4) {
        a = load32(p);
        b = load32(p + n - 4);
    } else if (n) {
        a = (uint64_t)(uint8_t)p[0] | (uint64_t)(uint8_t)p[n / 2] << 8 |
            (uint64_t)(uint8_t)p[n - 1] << 16;
    }
    return (uint32_t)mix(mix(a, b), state);
}

uint32_t text_hash(Str text)
{
    return hash_of(text);
}

/* Most keys are short, and a call of memcmp() would cost more than the rest of a look-up. */
static inline bool same_key(Str a, Str b)
{
    const size_t n = a.n;
    if (n != b.n)
        return false;
    if (n > 16)
        return memcmp(a.p, b.p, n) == 0;
    if (n >= 8)
        return load64(a.p) == load64(b.p) && load64(a.p + n - 8) == load64(b.p + n - 8);
    if (n >= 4)
        return load32(a.p) == load32(b.p) && load32(a.p + n - 4) == load32(b.p + n - 4);
    return !n || (a.p[0] == b.p[0] && a.p[n / 2] == b.p[n / 2] && a.p[n - 1] == b.p[n - 1]);
}

static inline InternSlot *slot_for(const Interner *interner, Str key, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        InternSlot *slot = &interner->slots[at & interner->slot_mask];
        if (!slot->id_after ||
            (slot->hash == hash && same_key(interner->keys[slot->id_after - 1], key)))
            return slot;
    }
}

static void double_slots(Interner *interner)
{
    const size_t old_count = interner->slots ? interner->slot_mask + 1 : 0;
    const size_t mask = old_count ? 2 * old_count - 1 : 63;
    InternSlot *slots = allocate(mask + 1, sizeof *slots);
    for (size_t i = 0; i < old_count; i++) {
        if (!interner->slots[i].id_after)
            continue;
        size_t at = interner->slots[i].hash;
        while (slots[at & mask].id_after)
            at++;
        slots[at & mask] = interner->slots[i];
    }
    free(interner->slots);
    interner->slots = slots;
    interner->slot_mask = mask;
}

static uint32_t add_key(Interner *interner, Str key, uint32_t hash)
{
    if (2 * interner->count >= interner->slot_mask)
        double_slots(interner);
    InternSlot *slot = slot_for(interner, key, hash);
    RESERVE(interner->keys, interner->capacity, interner->count + 1);
    interner->keys[interner->count++] = arena_copy(&interner->text, key);
    *slot = (InternSlot){hash, (uint32_t)interner->count};
    return slot->id_after - 1;
}

static inline uint32_t find_or_add(Interner *interner, Str key, uint32_t hash)
{
    const uint32_t id_after = interner->slots ? slot_for(interner, key, hash)->id_after : 0;
    return id_after ? id_after - 1 : add_key(interner, key, hash);
}

uint32_t intern_hashed(Interner *interner, Str key, uint32_t hash)
{
    return find_or_add(interner, key, hash);
}

uint32_t intern(Interner *interner, Str key)
{
    return find_or_add(interner, key, hash_of(key));
}

/* A look-up reads a slot, then that key's entry, then its bytes. This loads each level for all. */
static void prefetch_keys(const Interner *interner, const uint32_t *hashes, size_t count)
{
    const InternSlot *slots = interner->slots;
    const size_t mask = interner->slot_mask;
    const Str *likely[INTERN_BATCH];
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&slots[hashes[i] & mask]);
    for (size_t i = 0; i < count; i++) {
        const size_t at = (hashes[i] + (slots[hashes[i] & mask].hash != hashes[i])) & mask;
        likely[i] = &interner->keys[slots[at].id_after - (slots[at].id_after > 0)];
        __builtin_prefetch(likely[i]);
    }
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(likely[i]->p);
        __builtin_prefetch(likely[i]->p + likely[i]->n);
    }
}

void intern_batch(Interner *interner, const Str *keys, size_t count, uint32_t *ids)
{
    enum { KEYS_IN_CACHE = 2000 };
    uint32_t hashes[INTERN_BATCH];
    for (size_t i = 0; i < count; i++)
        hashes[i] = hash_of(keys[i]);
    if (interner->count > KEYS_IN_CACHE)
        prefetch_keys(interner, hashes, count);
    for (size_t i = 0; i < count; i++)
        ids[i] = find_or_add(interner, keys[i], hashes[i]);
}

uint32_t intern_find(const Interner *interner, Str key)
{
    return interner->slots ? slot_for(interner, key, hash_of(key))->id_after - 1 : NOT_INTERNED;
}

void interner_free(Interner *interner)
{
    free(interner->keys);
    free(interner->slots);
    arena_free(&interner->text);
    *interner = (Interner){0};
}
