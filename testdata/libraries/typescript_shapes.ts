import Redis from "ioredis";
import { createClient } from "redis";
import { createHash } from "node:crypto";

const redis = new Redis();
enum Area { Users = "users", Teams = "teams" }
const KEYS = Object.freeze({ cart: (id: string) => `cart:${id}`, root: "app" });

export async function builders(userId: string, page: number) {
  await redis.del(`${Area.Users}:${userId}`); //= delete users:{userId}
  await redis.del(KEYS.cart(userId)); //= delete cart:{userId}
  const { root } = KEYS;
  await redis.del([root, userId, page].filter(Boolean).join(":")); //= delete app:{userId}:{page} | delete app:{userId} | delete app:{page} | delete app
  await redis.del("c:".concat(userId, ":", String(page))); //= delete c:{userId}:{page}
  await redis.del(["r", userId].reduce((a, b) => a + ":" + b, "x")); //= delete x:r:{userId}
  await redis.del("t:{id}".replace("{id}", userId)); //= delete t:{userId}
  await redis.del("h:" + createHash("md5").update(JSON.stringify({ userId, page })).digest("hex")); //= delete h:{md5(userId, page)}
}

const scoped = (area: string) => (id: string) => `${area}:${id}`;
const teamKey = scoped("team");
export const curried = (teamId: string) => redis.del(teamKey(teamId)); //= delete team:{teamId}

abstract class Store {
  protected abstract readonly area: string;
  constructor(protected readonly client: Redis) {}
  drop(itemId: string) {
    return this.client.del(`${this.area}:${itemId}`); //= delete books:{itemId}
  }
}
export class Books extends Store {
  protected readonly area = "books";
}

export class Sessions {
  static #prefix = "sess";
  #link = createClient();
  private keyOf = (sessionId: string) => `${Sessions.#prefix}:${sessionId}`;
  end(sessionId: string) {
    return this.#link.del(this.keyOf(sessionId)); //= delete sess:{sessionId}
  }
}

let shared: Redis | undefined;
function link() {
  shared ??= new Redis({ keyPrefix: "p:" });
  return shared;
}
export const lazily = (userId: string) => link()?.del(`lazy:${userId}`); //= delete p:lazy:{userId}

export async function several(userIds: string[]) {
  await Promise.all(userIds.map((userId) => redis.del(`each:${userId}`))); //= delete each:{userIds[]}
  await redis.multi().del("first").expire("second", 5).exec(); //= delete first | write second 5
}

export function lookAlike(userId: string, headers: Headers) {
  const cache = new Map<string, string>();
  cache.set(`no:${userId}`, cache.get(`no:${userId}`) ?? "");
  headers.get(`no:${userId}`);
}

const AREAS: Record<string, string> = { draft: "drafts", live: "pages" };
export const tabled = (state: string, pageId: string) => redis.del(`${AREAS[state]}:${pageId}`); //= delete drafts:{pageId} | delete pages:{pageId}

export function memoised(cache: any, userId: string) {
  const known = cache.get(`no:${userId}`);
  cache.set(`no:${userId}`, known ?? 1);
}

export class Helper {
  static getData(name: string) {
    return redis.del(`data:${name}`); //= delete data:{name}
  }
}
export const pasted = (event: any) => event.clipboardData.getData("text/plain");
