#include <libmemcached/memcached.h>
#include <stdio.h>
#include <string.h>

void forms(memcached_st *mc, int id, const char *group)
{
    char key[32];
    uint64_t total;
    size_t size = snprintf(key, sizeof key, "item:%d", id);
    memcached_set(mc, key, size, "x", 1, 0, 0);                               //= write item:{id} forever
    memcached_add_by_key(mc, group, strlen(group), key, size, "x", 1, 60, 0); //= write item:{id} 60
    memcached_delete(mc, key, size, 0);                                       //= delete item:{id}
    memcached_increment(mc, "hits", 4, 1, &total);                            //= write hits
}

void several(memcached_st *mc)
{
    const char *keys[] = {"first", "second"};
    size_t sizes[] = {5, 6};
    memcached_mget(mc, keys, sizes, 2); //= read first | read second
}

void prefixed(void)
{
    memcached_st *mc = memcached_create(NULL);
    memcached_callback_set(mc, MEMCACHED_CALLBACK_NAMESPACE, "app:");
    memcached_exist(mc, "flag", 4);                        //= read app:flag
    memcached_exist(memcached_clone(NULL, mc), "copy", 4); //= read app:copy
}

void configured(void)
{
    const char *options = "--SERVER=localhost --NAMESPACE=shop:v2: --BINARY-PROTOCOL";
    memcached_st *mc = memcached(options, strlen(options));
    memcached_exist(mc, "flag", 4); //= read shop:v2:flag
}

void printed(const char *region)
{
    char options[128];
    int size = snprintf(options, sizeof options, "--NAMESPACE=\"%s:\" --SERVER=localhost", region);
    memcached_exist(memcached(options, size), "flag", 4);            //= read {region}:flag
    memcached_exist(memcached("--SERVER=localhost", 18), "bare", 4); //= read bare
}
