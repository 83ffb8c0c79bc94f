"""A project whose key, comment and file name try to break out of each output format."""

MARKUP = "</script><!--<img/src=x/onerror=alert(1)>&amp;%REPORT%"
LINK = "[x](javascript:alert(1))"
HOSTILE_PATH = "a b,c:d/<i>'\"%0A#?é\n::error::x.py"
HOSTILE_KEY = f'{MARKUP}{LINK}"\\\r\n::error::forged\x1b[2J\u202e:'
HOSTILE_FILES = {
    HOSTILE_PATH: f"""\
import redis

cache = redis.Redis()


def find(db, tenant_id, name):
    key = {HOSTILE_KEY!a} + name
    hit = cache.get(key)  # <b>\x1b]0;title\x07\u202e
    if hit is None:
        hit = db.load(tenant_id, name)
        cache.set(key, hit, ex=60)
    return hit
"""
}
