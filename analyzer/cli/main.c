#include <stdio.h>

int main(void)
{
    puts("keylint " KEYLINT_VERSION);
    return 0;
}
