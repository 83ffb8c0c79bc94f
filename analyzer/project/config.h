/* keylint.json, read and checked. */
#pragma once

#include <cjson/cJSON.h>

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

/* For `keylint audit`. */
typedef struct {
    double tenant_share;     /* percent of the keys or bytes that one tenant may hold */
    double min_tenants;      /* below this many, shares are not judged */
    double verify_keys;      /* how many keys are compared with their source */
    double verify_tolerance; /* percent of them that may differ */
    SymList external;        /* patterns of keys that other software owns */
    SymList persistent;      /* patterns of keys that are meant never to expire */
} AuditSettings;

typedef struct Config Config;

#define CONFIG_FILE "keylint.json"

/* `name` is the file's, for messages. With NULL text, the defaults. NULL on failure. */
Config *config_parse(const char *name, const char *text, size_t length, SymList rule_names, Error *error);
void config_free(Config *config);
/* The JSON Schema of keylint.json. The caller deletes it. */
cJSON *config_schema(SymList rule_names);

/* The document as written; an empty object with no file. */
const cJSON *config_json(const Config *config);
const AuditSettings *config_audit(const Config *config);
/* Whether `exclude` matches the path, which is from the root, or a folder above it. */
bool config_excludes(const Config *config, const char *path);

/* `path` is from the root. Any thread may call this; the result lives as long as the configuration. */
const Settings *config_settings(const Config *config, const char *path);
