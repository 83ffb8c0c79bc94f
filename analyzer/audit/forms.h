/* The forms in which the code's keys may be found on a server: as the code spells them, and as it may once
 * have, with another version or none, and with the tenant prefix added or left off. */
#pragma once

#include "audit/url.h"
#include "project/config.h"
#include "trace/operation.h"

typedef struct Form {
    /* No two literals are neighbours. A version that is to be read from each key has PT_VERSION. */
    Template key;
    OperationList operations;   /* of the code's spelling */
    const struct Form *current; /* the code's spelling, for a form that it does not have; else NULL */
    bool other_version;
    bool has_prefix;
    bool excused;  /* the code may go without the prefix */
    long tenant;   /* the index of the tenant's part, or -1 */
    uint64_t stem; /* as a LiveFamily's */
} Form;

typedef struct {
    LIST(Form *) forms;
    LIST(Template) client_prefixes; /* that the clients put before every key; the last is empty */
    uint32_t untraced;              /* operations whose keys could be anything */
} Forms;

/* The code's spellings come first. */
Forms forms_of(Arena *arena, OperationList operations, const Config *config, const TenantSettings *tenant);
/* The two in a row, with neighbouring literals joined. */
Template template_concat(Arena *arena, Template first, Template second);
/* The operation that writes the form's keys, or else the first that uses them. */
const Operation *form_operation(const Form *form);
