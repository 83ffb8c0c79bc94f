#include <hiredis/hiredis.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>
#include <zlib.h>

void whole(redisContext *c, const char *query)
{
    unsigned char sum[32];
    char hex[65];
    SHA256((const unsigned char *)query, strlen(query), sum);
    for (int i = 0; i < 32; i++)
        sprintf(hex + 2 * i, "%02x", sum[i]);
    redisCommand(c, "GET sha:%s", hex);                               //= read sha:{sha256(query)}
    redisCommand(c, "GET xx:%llx", XXH64(query, strlen(query), 0));   //= read xx:{xxh64(query)}
    redisCommand(c, "GET crc:%lx", crc32(0, (void *)query, strlen(query))); //= read crc:{crc32(query)}
}

void in_steps(redisContext *c, const char *user, const char *query)
{
    unsigned char sum[64];
    unsigned size;
    EVP_MD_CTX *hasher = EVP_MD_CTX_new();
    EVP_DigestInit_ex(hasher, EVP_md5(), NULL);
    EVP_DigestUpdate(hasher, user, strlen(user));
    EVP_DigestUpdate(hasher, query, strlen(query));
    EVP_DigestFinal_ex(hasher, sum, &size);
    redisCommand(c, "GET evp:%b", sum, (size_t)size); //= read evp:{md5(user, query)}

    SHA_CTX old;
    SHA1_Init(&old);
    SHA1_Update(&old, query, strlen(query));
    SHA1_Final(sum, &old);
    redisCommand(c, "GET old:%b", sum, (size_t)20); //= read old:{sha1(query)}
}
