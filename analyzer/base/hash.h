/* Hashes that are the same on every machine and in every run. */
#pragma once

#include <stddef.h>
#include <stdint.h>

uint64_t hash_bytes(const void *data, size_t size);

static inline uint64_t hash_mix(uint64_t hash, uint64_t more)
{
    hash = (((hash << 23) | (hash >> 41)) ^ more) * 0x9e3779b97f4a7c15U;
    return (hash ^ (hash >> 29)) + 1;
}
