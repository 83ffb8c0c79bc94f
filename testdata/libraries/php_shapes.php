<?php
namespace App;

use Illuminate\Support\Facades\Cache;
use Psr\SimpleCache\CacheInterface;

const ROOT = 'app';

enum Area: string
{
    case Users = 'users';

    public function key(int $id): string
    {
        return $this->value . ':' . $id;
    }
}

final class Keys
{
    private const FORMAT = '%2$s:%1$d';

    public static function of(int $id): string
    {
        return sprintf(self::FORMAT, $id, 'of');
    }
}

trait Forgets
{
    public function forget(int $itemId): void
    {
        Cache::forget(static::AREA . ":$itemId"); //= delete books:{itemId}
    }
}

class Books
{
    use Forgets;

    const AREA = 'books';
}

class Shapes
{
    private static string $prefix = 'st';
    private string $late;

    public function __construct(private CacheInterface $store)
    {
        $this->late = ROOT . '.late';
    }

    public function builders(int $userId, int $page): void
    {
        $this->store->delete(Keys::of($userId)); //= delete of:{userId}
        $this->store->delete(Area::Users->value . ".$userId"); //= delete users.{userId}
        $this->store->delete(Area::Users->key($userId)); //= delete users:{userId}
        $this->store->delete(self::$prefix . "_{$userId}"); //= delete st_{userId}
        $this->store->delete("{$this->late}.$userId"); //= delete app.late.{userId}
        $this->store->delete(strtr('t.{u}', ['{u}' => $userId])); //= delete t.{userId}
        $this->store->delete(vsprintf('v.%d.%d', [$userId, $page])); //= delete v.{userId}.{page}
        $parts = ['p'];
        $parts[] = $userId;
        $this->store->delete(implode('.', array_merge($parts, ['z']))); //= delete p.{userId}.z
        $key = 'k';
        $key .= ".$page";
        cache()->forget($key); //= delete k.{page}
        Cache::forget(collect(['c', $userId])->implode(':')); //= delete c:{userId}
        Cache::forget(__METHOD__ . $userId); //= delete App\Shapes::builders{userId}
    }

    public function lookAlike(\ArrayObject $cache, int $userId): void
    {
        $cache->offsetGet("no:$userId");
        config()->get("no:$userId");
    }
}

class Member
{
    public function club()
    {
        return $this->belongsTo(Club::class);
    }

    public function leave(): void
    {
        Cache::forget("club:{$this->club->id}"); //= delete club:{club.id}
    }
}
