/* The .SF file of a signed jar, which holds digests of the manifest. */
#pragma once

#include "base/buffer.h"

/*
 * Sets *IS_STALE if the main attributes of MANIFEST are not those that were signed. It gives 0 or
 * -ENOMEM.
 */
int signature_file_check(struct span file, struct span manifest, bool *is_stale);
