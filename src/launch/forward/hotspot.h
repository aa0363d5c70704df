/* What HotSpot tells debuggers and monitors of itself. LIBRARY is the real libjvm. */
#pragma once

/* The address of a static field of one of its C++ types, or NULL. */
void *hotspot_field(void *library, const char *type, const char *field);
/* Has the process write its counts of classes to PATH when it exits, as REPLY_TALLY asks. */
void hotspot_tally_at_exit(void *library, const char *path);
