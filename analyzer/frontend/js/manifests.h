/* What package.json and tsconfig.json say about imports. */
#pragma once

#include "base/map.h"
#include "project/program.h"

/* An import that matches `pattern` may be the file `target`, from the root. Each may hold one `*`. */
typedef struct {
    Sym pattern, target;
} Alias;

typedef LIST(Alias) AliasList;

typedef struct {
    Sym folder;
    Sym name, version; /* may be NULL */
    AliasList exports; /* "." is the package itself, and "./a" is a part of it */
    AliasList imports;
    Map dependencies; /* from a name to the version asked for */
} Package;

typedef struct {
    Sym base_url; /* from the root; may be NULL */
    AliasList paths;
} CompilerOptions;

/* These two look in `folder` and then upward. Each may give NULL. */
const Package *js_nearest_package(Program *program, const char *folder);
const CompilerOptions *js_nearest_options(Program *program, const char *folder);
/* The project's own package of that name, or NULL. */
const Package *js_package_named(Program *program, Sym name);
