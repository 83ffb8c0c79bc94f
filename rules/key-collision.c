/* Two families can spell the same key while holding different things. */
#include "rules/judges.h"

#include "link/collide.h"

void run_key_collision(Check *check)
{
    CollisionList collisions = find_collisions(check->arena, &check->links);
    EACH(collision, collisions) {
        const Operation *first = collision->writes[0];
        const Operation *second = collision->writes[1];
        const char *first_holds = write_description(check->arena, first);
        const char *second_holds = write_description(check->arena, second);
        const Witness *witness = &collision->witness;
        Finding *finding = report_operation(
            check, second, LEVEL_ERROR,
            TEXT(check, "the key `%s` can hold both %s and %s", witness->key, first_holds, second_holds));
        add_step(check, finding, first->built, "the other key is built here");
        add_step(check, finding, first->site.at,
                 TEXT(check, "stores %s at %s", first_holds, printed_key(check, first->key)));
        add_step(check, finding, second->site.at, TEXT(check, "stores %s at %s", second_holds, finding->key));
        finding->consequence =
            TEXT(check, "%s at %s and %s at %s overwrite each other", witness->requests[0],
                 place_text(check, first->site.at), witness->requests[1], place_text(check, second->site.at));
        finding->help = help_use(
            check, second, TEXT(check, "a prefix of its own, as in PURPOSE:%s", own_key_text(check, second)));
    }
}
