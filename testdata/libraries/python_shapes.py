import enum
import functools
import hashlib
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import redis

r = redis.Redis()
PREFIX = "app"
KEYS = {"user": "u:{id}", "team": "t:{id}"}


class Kind(str, enum.Enum):
    ORDER = "order"


class Ref(NamedTuple):
    org_id: int
    item_id: int


@dataclass
class Slot:
    org_id: int
    day_id: int

    @property
    def key(self):
        return f"slot:{self.org_id}:{self.day_id}"


def formats(user_id, page):
    r.delete("%(p)s:%(u)d" % {"p": PREFIX, "u": user_id})  # //= delete app:{user_id}
    r.delete(KEYS["user"].format(id=user_id))  # //= delete u:{user_id}
    r.delete(":".join(map(str, [PREFIX, "m", user_id, page])))  # //= delete app:m:{user_id}:{page}
    r.delete(":".join(str(p) for p in ("g", user_id)))  # //= delete g:{user_id}
    r.delete("x:<id>".replace("<id>", str(user_id)))  # //= delete x:{user_id}
    r.delete(f"{Kind.ORDER.value}:{user_id}")  # //= delete order:{user_id}
    r.delete(b"b:%d" % user_id)  # //= delete b:{user_id}
    parts = ["p"]
    parts += [str(user_id)]
    parts.append("end")
    r.delete("/".join(parts))  # //= delete p/{user_id}/end


def records(org_id, item_id):
    ref = Ref(org_id, item_id)
    r.delete(f"ref:{ref.org_id}:{ref.item_id}")  # //= delete ref:{org_id}:{item_id}
    r.delete(Slot(org_id=org_id, day_id=3).key)  # //= delete slot:{org_id}:3


def typed_record(slot: Slot):
    r.delete(slot.key)  # //= delete slot:{slot.org_id}:{slot.day_id}


def build(*parts, sep=":", **named):
    return sep.join([*map(str, parts), *(f"{k}={v}" for k, v in sorted(named.items()))])


user_key = functools.partial(build, "user")


def variadic(user_id, page):
    r.delete(build("v", user_id, sep="|", page=page))  # //= delete v|{user_id}|page={page}
    r.delete(user_key(user_id))  # //= delete user:{user_id}


@contextmanager
def connection():
    yield redis.Redis()


def managed(user_id):
    with connection() as conn:
        conn.delete(f"managed:{user_id}")  # //= delete managed:{user_id}


@functools.lru_cache
def get_store():
    return redis.from_url("redis://cache")


def through_getter(user_id):
    get_store().delete(f"getter:{user_id}")  # //= delete getter:{user_id}


_late = None


def late():
    global _late
    if _late is None:
        _late = redis.Redis()
    return _late


def through_global(user_id):
    late().delete(f"late:{user_id}")  # //= delete late:{user_id}


class Base:
    namespace = None

    def __init__(self, client):
        self._redis = client

    @classmethod
    def key(cls, item_id):
        return f"{cls.namespace}:{item_id}"

    def drop(self, item_id):
        self._redis.delete(self.key(item_id))  # //= delete books:{item_id}


class Books(Base):
    namespace = "books"


def hashed(user_id, page):
    digest = hashlib.md5()
    for part in (user_id, page):
        digest.update(f"{part}|".encode())
    r.delete("h:" + digest.hexdigest())  # //= delete h:{md5(user_id, page)}


def chosen(user_id, kind_id):
    match kind_id:
        case 1:
            key = f"one:{user_id}"
        case _:
            key = f"other:{user_id}"
    r.delete(key)  # //= delete one:{user_id} | delete other:{user_id}


def look_alike(settings: dict, user_id):
    cache = {}
    cache.get(f"no:{user_id}")
    settings.get(f"no:{user_id}")


ENABLED = False


def behind_a_switch(user_id):
    if not ENABLED:
        return
    r.delete(f"switched:{user_id}")  # //= delete switched:{user_id}
