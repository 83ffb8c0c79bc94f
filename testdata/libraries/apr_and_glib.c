#include <apr_memcache.h>
#include <apr_redis.h>
#include <apr_strings.h>
#include <glib.h>
#include <stddef.h>

void apr(apr_memcache_t *mc, apr_redis_t *rc, apr_pool_t *pool, const char *name, int id)
{
    char *value;
    apr_size_t size;
    apr_memcache_getp(mc, pool, apr_psprintf(pool, "apr:%s", name), &value, &size, NULL); //= read apr:{name}
    char *key = apr_pstrcat(pool, "cat:", apr_itoa(pool, id), NULL);
    apr_redis_setex(rc, key, "x", 1, 90, 0); //= write cat:{id} 90
}

void glib(apr_memcache_t *mc, const char *name, int id)
{
    GString *key = g_string_new("glib:");
    g_string_append_printf(key, "%d", id);
    g_string_append_c(key, ':');
    g_string_append(key, name);
    apr_memcache_delete(mc, key->str, 0);                         //= delete glib:{id}:{name}
    apr_memcache_delete(mc, g_strjoin(":", "join", name, NULL), 0); //= delete join:{name}
    char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA1, name, -1);
    apr_memcache_delete(mc, g_strconcat("sum:", sum, NULL), 0); //= delete sum:{sha1(name)}
}
