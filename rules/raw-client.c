/* A keyed client call is made outside the configured wrappers. */
#include "rules/judges.h"

#include <fnmatch.h>
#include <string.h>

/* `app::Cache::get` is also `Cache::get` and `get`, and a pattern may qualify it further. */
static bool names_function(const char *pattern, const char *function)
{
    for (const char *rest = function; rest; rest = strstr(rest, "::") ? strstr(rest, "::") + 2 : NULL)
        if (fnmatch(pattern, rest, FNM_NOESCAPE) == 0)
            return true;
    const char *namespace_end = strrchr(pattern, '\\');
    return namespace_end && names_function(namespace_end + 1, function);
}

static bool is_wrapper(Check *check, Site site)
{
    EACH(pattern, check->settings->wrappers)
        if (names_function(*pattern, site.function))
            return true;
    return false;
}

void judge_raw_client(Check *check, const Operation *operation)
{
    SymList wrappers = check->settings->wrappers;
    if (!wrappers.count || !operation->key.count || operation->holds == HOLDS_FLIGHT ||
        operation->holds == HOLDS_CHANNEL || is_wrapper(check, operation->site))
        return;
    EACH(frame, operation->via)
        if (is_wrapper(check, *frame))
            return;
    Finding *finding =
        report_call(check, operation, LEVEL_ERROR,
                    TEXT(check, "`%s` is called outside the project's cache wrappers", operation->command));
    add_step(check, finding, operation->site.at, TEXT(check, "key is %s", finding->key));
    finding->consequence = "the key goes without whatever the wrappers add or check";
    finding->help = TEXT(check, "call `%s`%s, or add this function to `wrappers`", wrappers.items[0],
                         wrappers.count > 1 ? " or another wrapper" : "");
}
