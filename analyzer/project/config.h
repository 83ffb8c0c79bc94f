/* keylint.json, read and checked. */
#pragma once

#include "base/error.h"
#include "base/sym.h"

typedef enum { LEVEL_DEFAULT, LEVEL_OFF, LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR } Level;

typedef struct {
    bool off;      /* "tenant": false */
    bool declared; /* names, prefix or levels is given */
    SymList names, levels, global, unique;
    Sym prefix; /* may be NULL */
} TenantSettings;

typedef struct {
    Sym rule;
    Level level;
} RuleSetting;

/* What holds for one file: the top level, with each override that matches it applied in order. */
typedef struct {
    TenantSettings tenant;
    SymList wrappers, not_inputs;
    LIST(RuleSetting) rules;
    Sym store; /* "" by default */
} Settings;

typedef struct Config Config;

/* `path` is from the root. Any thread may call this; the result lives as long as the configuration. */
const Settings *config_settings(const Config *config, const char *path);
