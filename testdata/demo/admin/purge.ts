import Redis from 'ioredis';

const redis = new Redis({ host: 'cache' });

/** Drops a shop's cached order lists after a bulk import. */
export async function purgeOrders(shopId: number): Promise<void> {
  let cursor = '0';
  do {
    const [next, keys] = await redis.scan(cursor, 'MATCH', `orders:v1:${shopId}*`);
    for (const key of keys) {
      await redis.del(key);
    }
    cursor = next;
  } while (cursor !== '0');
}
