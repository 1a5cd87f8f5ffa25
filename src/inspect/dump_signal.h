/* The signal that has the keeper write a dump. */
#ifndef WEFT_INSPECT_DUMP_SIGNAL_H
#define WEFT_INSPECT_DUMP_SIGNAL_H

/* weft_dump_on_signal(), for a runtime that is starting or running. */
int weft__set_dump_signal(int number);

#endif
