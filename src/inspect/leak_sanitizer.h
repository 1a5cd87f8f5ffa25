/* Keeps LeakSanitizer from reporting what fibers and queued tasks still hold when the program exits. */
#ifndef WEFT_INSPECT_LEAK_SANITIZER_H
#define WEFT_INSPECT_LEAK_SANITIZER_H

/* Before the first fiber, outside the runtime. It does nothing in a program without LeakSanitizer. */
void weft__show_roots_at_exit(void);

#endif
