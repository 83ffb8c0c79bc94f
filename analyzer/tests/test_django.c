/* Runs Django against Redis, and checks that the keys in the server are those that the trace gives. */
#include <string.h>

#include "base/process.h"
#include "tests/support/scratch.h"
#include "tests/support/servers.h"
#include "tests/support/suite.h"
#include "trace/operation.h"

/* The system's, which has the packages python3-django and python3-django-redis. */
static const char python[] = "/usr/bin/python3";

static const char *const configurations[] = {
    "'KEY_PREFIX': 'shop', 'VERSION': 1",
    "",
    "'KEY_PREFIX': 'shop', 'VERSION': 7, 'KEY_FUNCTION': 'keys.dotted'",
};

static const char application[] = "from django.core.cache import cache, caches\n"
                                  "def fill():\n"
                                  "    cache.set('user:1', 1)\n"
                                  "    cache.set('user:2', 1, version=3)\n"
                                  "    cache.set_many({'a': 1, 'b': 2})\n"
                                  "    cache.get_or_set('loaded', lambda: 1)\n"
                                  "    cache.set('moved', 1)\n"
                                  "    cache.incr_version('moved')\n"
                                  "    caches['pages'].add('home', 1)\n";

static const char driver[] = "import app, django_redis\n"
                             "app.fill()\n"
                             "for key in sorted(django_redis.get_redis_connection().keys()):\n"
                             "    print(key.decode())\n";

static void write_project(const char *configuration, int port)
{
    scratch_write("settings.py",
                  sym_printf("SECRET_KEY = 'test'\n"
                             "ENGINE = 'django_redis.cache.RedisCache'\n"
                             "URL = 'redis://127.0.0.1:%d/0'\n"
                             "CACHES = {'default': {'BACKEND': ENGINE, 'LOCATION': URL, %s},\n"
                             "          'pages': {'BACKEND': ENGINE, 'LOCATION': URL, 'KEY_PREFIX': 'p'}}\n",
                             port, configuration));
    scratch_write("keys.py", "def dotted(key, prefix, version):\n    return f'{prefix}.{key}.{version}'\n");
    scratch_write("app.py", application);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const Sym *)a, *(const Sym *)b);
}

static bool is_deleted(Arena *arena, Trace trace, Sym key)
{
    EACH(operation, trace.operations)
        if ((*operation)->access == ACCESS_DELETE && sym(template_text(arena, (*operation)->key)) == key)
            return true;
    return false;
}

/* A line for each key that is written and not deleted, sorted. */
static const char *traced_keys(Arena *arena)
{
    Trace trace = trace_program(arena, scratch_open(NULL));
    SymList keys = {0};
    EACH(operation, trace.operations) {
        Sym key = sym(template_text(arena, (*operation)->key));
        if ((*operation)->access == ACCESS_WRITE && !is_deleted(arena, trace, key))
            PUSH(arena, keys, key);
    }
    SORT(keys, compare_texts);
    const char *lines = "";
    EACH(key, keys)
        lines = arena_printf(arena, "%s%s\n", lines, *key);
    return lines;
}

START_TEST(traced_keys_are_those_that_django_stores)
{
    Server redis = server_start_redis(NULL);
    write_project(configurations[_i], redis.port);
    const char *command[] = {"env", "DJANGO_SETTINGS_MODULE=settings", python, "-B", "-c", driver, NULL};
    ProcessResult django;
    Error error;
    ck_assert_msg(process_run(command, NULL, &django, &error), "%s", error.message);
    server_stop(&redis);
    ck_assert_msg(django.status == 0, "%s", django.err.data);

    Arena arena = {0};
    ck_assert_str_eq(traced_keys(&arena), django.out.data);
    arena_free(&arena);
    process_result_free(&django);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, traced_keys_are_those_that_django_stores, 0, COUNT_OF(configurations));
}
