/* The table of rules, and the run of them all over a project's operations. */
#pragma once

#include "link/finding.h"
#include "link/lock.h"

typedef struct Check Check;

typedef struct {
    const char *name;
    Level level;         /* the strongest that it gives by default */
    const char *summary; /* one sentence, with no full stop */
    /* A rule judges each operation, or runs once over the project. With neither, others make its findings. */
    void (*judge)(Check *check, const Operation *operation);
    void (*run)(Check *check);
    bool judges_call; /* the fault is the call, whatever its key, so a wrapper with no caller has it too */
    bool opt_in;      /* off unless it is selected or the configuration gives it a level */
    bool live;        /* `keylint audit` makes its findings, from a server */
} Rule;

extern const Rule RULES[];
extern const size_t RULE_COUNT;

/* NULL for an unknown name. */
const Rule *rule_find(const char *name);
/* The rule's page, in Markdown. */
const char *rule_page(const Rule *rule);
/* The level that the settings give the rule, or LEVEL_DEFAULT. */
Level rule_setting(const Settings *settings, const char *name);

typedef struct {
    const Config *config;
    Program *program;
    const Lock *lock; /* NULL when the project has none */
    SymList selected; /* turns on opt-in rules; choosing what is reported is the caller's job */
} RuleOptions;

/* One finding per rule per bad key, at its configured level, sorted by place and rule. */
FindingList rules_run(Arena *arena, const Trace *trace, const RuleOptions *options);
