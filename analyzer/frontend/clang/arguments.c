/* The language, the arguments and the preamble with which a file is parsed. */
#include <unistd.h>

#include "base/bytes.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/words.h"
#include "frontend/clang/plan.h"
#include "project/cache.h"

/* Fewer library headers than this are quicker to read than to precompile. */
enum { WORTH_PRECOMPILING = 4 };

bool is_header(const SourceFile *file)
{
    return !byte_in(path_extension(file->path)[1], "cC");
}

static bool starts(Sym flag, const char *text)
{
    return strncmp(flag, text, strlen(text)) == 0;
}

static bool is_cxx(const Plan *plan)
{
    const char *extension = path_extension(plan->file->path);
    bool cxx = strcmp(extension, ".c") != 0;
    if (!strcmp(extension, ".h") || !strcmp(extension, ".inc") || !strcmp(extension, ".def")) {
        cxx = false;
        EACH(outline, plan->outlines)
            cxx |= (*outline)->looks_cxx;
    }
    EACH(flag, plan->given.flags)
        if (starts(*flag, "-x") && (plan->given.listed || !is_header(plan->file)))
            cxx = strstr(*flag, "++") != NULL;
    return cxx;
}

static SymList common_arguments(const Plan *plan, Sym resources)
{
    bool cxx20 = false;
    EACH(outline, plan->outlines)
        cxx20 |= (*outline)->looks_cxx20;
    const char *cxx_standard = cxx20 ? "-std=gnu++20" : "-std=gnu++17";
    const char *const common[] = {
        plan->job.is_cxx ? "-xc++" : "-xc",
        plan->job.is_cxx ? cxx_standard : "-std=gnu17",
        "--no-default-config",
        "-resource-dir",
        resources,
        "-ferror-limit=0",
        "-fno-spell-checking",
        "-Wno-everything",
    };
    SymList arguments = {0};
    for (size_t i = 0; i < COUNT_OF(common); i++)
        PUSH(plan->arena, arguments, sym(common[i]));
    if (!plan->given.listed)
        PUSH(plan->arena, arguments, SYM("-D_GNU_SOURCE"));
    EACH(flag, plan->given.flags) {
        bool other_standard = starts(*flag, "-std=") && (strstr(*flag, "++") != NULL) != plan->job.is_cxx;
        if (!other_standard && !starts(*flag, "-x"))
            PUSH(plan->arena, arguments, *flag);
    }
    return arguments;
}

static bool is_library_include(const Plan *plan, const Include *include)
{
    Token folder = {.text = include->name, .length = (uint32_t)strcspn(include->name, "/")};
    return include->angled && !include->guarded && strchr(include->name, '/') &&
           !token_in(&folder, " sys net netinet arpa linux ") &&
           !map_find(&plan->found_in_project, KEY_OF(include->name)) &&
           access(path_join(plan->arena, "/usr/include", include->name), F_OK) == 0;
}

/* A project that leans on a large library tends to include it from one header, which its files share. */
static SymList shared_library_includes(const Plan *plan)
{
    SymList most = {0};
    for (uint32_t i = !is_header(plan->file); i < plan->outlines.count; i++) {
        SymList names = {0};
        EACH(include, plan->outlines.items[i]->includes)
            if (is_library_include(plan, include))
                PUSH(plan->arena, names, include->name);
        if (names.count >= WORTH_PRECOMPILING && names.count > most.count)
            most = names;
    }
    return most;
}

/* Only these can change what a system header means. */
static SymList system_arguments(const Plan *plan, SymList arguments)
{
    SymList kept = {0};
    for (uint32_t i = 0; i < arguments.count; i++) {
        Sym flag = arguments.items[i];
        bool has_path = flag == SYM("-I") || (starts(flag, "-i") && !strchr(flag, '='));
        if (has_path && (starts(flag, "-in") || starts(flag, "-im") ||
                         path_inside(plan->job.root, arguments.items[i + 1])))
            i++;
        else if (!(starts(flag, "-D") || starts(flag, "-U")) || flag[2] == '_')
            PUSH(plan->arena, kept, flag);
    }
    return kept;
}

/* A network program has read nearly all of these by the time that it gets to its own code. */
static const char NETWORK_INCLUDES[] =
    "#include <errno.h>\n#include <netinet/in.h>\n#include <stdint.h>\n"
    "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
    "#include <sys/socket.h>\n#include <sys/types.h>\n#include <time.h>\n#include <unistd.h>\n";

static bool includes_anywhere(const Plan *plan, Sym name)
{
    EACH(outline, plan->outlines)
        EACH(include, (*outline)->includes)
            if (include->name == name)
                return !map_find(&plan->found_in_project, KEY_OF(name));
    return false;
}

/* Standard headers that are dear to read, and that fewer files need. */
static const char *const FURTHER_CXX_HEADERS[] = {
    "atomic",       "condition_variable",
    "deque",        "filesystem",
    "forward_list", "fstream",
    "future",       "list",
    "numeric",      "queue",
    "random",       "regex",
    "shared_mutex", "thread",
    "valarray",     "variant",
};

/* All or none, so that a project's files share a preamble. */
static Sym further_cxx_includes(const Plan *plan)
{
    enum { WORTH_ALL = 2 };
    int reached = 0;
    Sym text = SYM("");
    for (size_t i = 0; i < COUNT_OF(FURTHER_CXX_HEADERS); i++) {
        reached += includes_anywhere(plan, sym(FURTHER_CXX_HEADERS[i]));
        text = sym_printf("%s#include <%s>\n", text, FURTHER_CXX_HEADERS[i]);
    }
    return reached >= WORTH_ALL ? text : SYM("");
}

/* A macro such as `_GNU_SOURCE` must be defined before any system header is read. */
static bool chooses_features(const Plan *plan)
{
    EACH(outline, plan->outlines)
        EACH(definition, (*outline)->definitions)
            if (*definition->name == '_' && name_has_word(definition->name, "source"))
                return true;
    return false;
}

static Sym preamble_text(const Plan *plan)
{
    if (plan->given.listed && !plan->job.is_cxx && chooses_features(plan))
        return SYM("");
    SymList libraries = shared_library_includes(plan);
    Sym text = SYM("");
    if (plan->job.is_cxx)
        text = sym_printf("%s%s", STANDARD_CXX_INCLUDES, further_cxx_includes(plan));
    else if (libraries.count || includes_anywhere(plan, SYM("sys/socket.h")))
        text = sym(NETWORK_INCLUDES);
    EACH(name, libraries) {
        text = sym_printf("%s#include <%s>\n", text, *name);
        program_depend(plan->program, plan->file, path_join(plan->arena, "/usr/include", *name));
    }
    return text;
}

static void plan_preamble(Plan *plan, SymList arguments)
{
    Preamble *preamble = &plan->job.preamble;
    preamble->path = SYM("");
    preamble->text = preamble_text(plan);
    Sym folder = *preamble->text ? preamble_folder(plan->program) : NULL;
    if (!folder)
        return;
    preamble->plain_parses = program_cache_folder(plan->program) ? 1 : 3;
    preamble->arguments = system_arguments(plan, arguments);
    uint64_t key = hash_mix(sym_hash(preamble->text), sym_hash(plan->job.library));
    EACH(flag, preamble->arguments)
        key = hash_mix(key, sym_hash(*flag));
    /* With this ending, the cache prunes it among its own files. */
    preamble->path = sym_printf("%s/headers-%016llx" CACHE_FILE_SUFFIX, folder, (unsigned long long)key);
}

/* A parameter of type `auto` makes a template too. */
static bool may_have_templates(const Plan *plan)
{
    EACH(source, plan->job.sources)
        if (!source->is_dependency &&
            memmem(source->text.data, source->text.length, "template", strlen("template")))
            return true;
    EACH(argument, plan->job.arguments)
        if (starts(*argument, "-std=") && strstr(*argument, "++2"))
            return true;
    return false;
}

void plan_arguments(Plan *plan, Sym resources)
{
    plan->job.is_cxx = is_cxx(plan);
    plan->job.puts_off_bodies = plan->job.is_cxx && !program_exhaustive(plan->program);
    SymList planned = plan->job.arguments;
    plan->job.arguments = common_arguments(plan, resources);
    plan_preamble(plan, plan->job.arguments);
    /* It saves a quarter of the time on standard headers, but would hide the bodies of the project's
     * templates. */
    if (plan->job.is_cxx && !may_have_templates(plan))
        PUSH(plan->arena, plan->job.arguments, SYM("-fdelayed-template-parsing"));
    /* So that `__FILE__` is the same in every checkout. */
    PUSH(plan->arena, plan->job.arguments, sym_printf("-fmacro-prefix-map=%s/=", plan->job.root));
    EACH(flag, planned)
        PUSH(plan->arena, plan->job.arguments, *flag);
}
