/* The options of `keylint audit`. A zeroed value holds the defaults. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PASSWORD_VARIABLE "KEYLINT_PASSWORD"

enum { DEFAULT_TIMEOUT_SECONDS = 10 };

typedef struct {
    const char *verify; /* a command line */
    const char *store;  /* the configuration's name for the server */
    const char *tls_ca, *tls_cert, *tls_key;
    uint32_t rate;    /* keys a second, for each server */
    uint32_t timeout; /* seconds */
    double sample;    /* percent */
    bool show_keys;
} AuditOptions;

static inline bool is_sampling(const AuditOptions *options)
{
    return options->sample > 0 && options->sample < 100;
}

static inline uint32_t timeout_seconds(const AuditOptions *options)
{
    return options->timeout ? options->timeout : DEFAULT_TIMEOUT_SECONDS;
}
