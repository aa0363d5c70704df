/* Holding the files of cds/held.h. */
#pragma once

#include <sys/types.h>

#include "launch/forward/items.h"

/* Call it while the process has one thread. A larger table of descriptors takes 10 ms later on. */
void held_prepare(void);

/* Opens those that REPLY names, as FILES, which has HELD_COUNT places. It may block. */
bool held_open(const struct items *reply, int *files);
/* Gives copies of FILES their numbers. False if any of those is not free. */
bool held_place(const int *files);

/* In bytes, or -1 if it is not held, as when the program has closed it. */
off_t held_size(int number);
void held_close(int number);
/* Has whatever else the process writes to the file go nowhere. */
void held_cut_off(int number);
