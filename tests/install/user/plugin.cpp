/* For plugin_host.c. It waits through the host, so that it need not know of weft. */
#ifdef WITH_HEADER
#include <weft/base.h>
#endif

/* Returns `number`, unless another fiber's exception takes the place of its own. */
extern "C" long rethrow_after(void (*wait)(), long number)
{
    try {
        try {
            throw long{number};
        } catch (...) {
            wait();
            throw;
        }
    } catch (long caught) {
        return caught;
    }
}
