/* Answers one request a line: `invoice SHOP NUMBER`, `open SHOP CUSTOMER`, `shipped SHOP CUSTOMER` or
 * `customer SHOP CUSTOMER`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shop.h"

enum { REQUESTS_PER_MINUTE = 600 };

static int over_limit(redisContext *redis, int shop_id)
{
    redisReply *count = redisCommand(redis, "INCR requests:%d", shop_id);
    long long requests = count ? count->integer : 0;
    freeReplyObject(count);
    if (requests == 1)
        freeReplyObject(redisCommand(redis, "EXPIRE requests:%d 60", shop_id));
    return requests > REQUESTS_PER_MINUTE;
}

static char *answer(redisContext *redis, memcached_st *memcached, const char *request, int shop_id, int id)
{
    if (over_limit(redis, shop_id))
        return strdup("too many requests");
    if (strcmp(request, "invoice") == 0)
        return get_invoice(memcached, shop_id, id);
    if (strcmp(request, "customer") == 0) {
        struct customer customer;
        get_customer(redis, shop_id, id, &customer);
        return strdup(customer.name);
    }
    return get_orders(redis, shop_id, id, strcmp(request, "open") == 0 ? ORDER_OPEN : ORDER_SHIPPED);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: %s REDIS_PORT MEMCACHED_PORT\n", argv[0]);
        return 2;
    }
    redisContext *redis = redisConnect("127.0.0.1", atoi(argv[1]));
    memcached_st *memcached = memcached_create(NULL);
    if (!redis || redis->err ||
        memcached_failed(memcached_server_add(memcached, "127.0.0.1", atoi(argv[2])))) {
        fputs("cannot reach the caches\n", stderr);
        return 1;
    }

    char request[16];
    int shop_id, id;
    while (scanf("%15s %d %d", request, &shop_id, &id) == 3) {
        char *text = answer(redis, memcached, request, shop_id, id);
        puts(text);
        free(text);
    }
    memcached_free(memcached);
    redisFree(redis);
    return 0;
}
