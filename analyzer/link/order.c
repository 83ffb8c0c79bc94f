#include "link/order.h"

#include <string.h>

static int compare_findings(const void *left, const void *right)
{
    const Finding *a = *(Finding *const *)left;
    const Finding *b = *(Finding *const *)right;
    Location here = a->site.at;
    Location there = b->site.at;
    if (here.file != there.file && here.file && there.file)
        return strcmp(here.file->path, there.file->path);
    if (here.file != there.file)
        return here.file ? -1 : 1;
    if (here.span.start != there.span.start)
        return here.span.start < there.span.start ? -1 : 1;
    const char *const texts[][2] = {
        {a->rule, b->rule}, {a->key, b->key}, {a->site.function, b->site.function}, {a->message, b->message}};
    int order = 0;
    for (size_t i = 0; i < COUNT_OF(texts) && !order; i++)
        order = strcmp(texts[i][0] ? texts[i][0] : "", texts[i][1] ? texts[i][1] : "");
    return order;
}

void findings_sort(FindingList *findings)
{
    SORT(*findings, compare_findings);
}
