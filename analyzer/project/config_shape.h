/* What keylint.json may hold: one table, from which it is checked, read and described. */
#pragma once

#include "base/json.h"
#include "project/config.h"

enum { CONFIG_VERSION = 1 };

typedef enum {
    FIELD_VERSION,
    FIELD_REMARK, /* text that keylint does not use */
    FIELD_TEXT,
    FIELD_TEMPLATE, /* text with a hole */
    FIELD_TEXTS,
    FIELD_PATHS,
    FIELD_COUNT,
    FIELD_PERCENT,
    FIELD_RULES,
    FIELD_ROWS,
    FIELD_OBJECT,
    FIELD_TENANT, /* an object, or false */
    FIELD_OVERRIDES,
} FieldKind;

/* What the top level or one override is read into. */
typedef struct {
    Settings settings;
    AuditSettings audit;
    SymList paths; /* patterns for path_matches(): the top level's `exclude`, or an override's `paths` */
} Section;

typedef struct Field {
    const char *key; /* NULL ends a table */
    FieldKind kind;
    bool required;
    const char *about;
    size_t offset; /* of its value in a Section */
    const struct Field *members;
} Field;

extern const Field top_fields[], override_fields[];

const Field *field_find(const Field *fields, const char *key);
/* LEVEL_DEFAULT when the text names no level. */
Level level_named(const char *text);
bool config_check(JsonSource source, const cJSON *root, SymList rule_names, Error *error);
