#include <poll.h>
#include <stddef.h>

void nap_in_library(void);

void nap_in_library(void)
{
    poll(NULL, 0, 1);
}
