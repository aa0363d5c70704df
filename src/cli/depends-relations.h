/* jvmdb depends --relations */
#pragma once

#include "cli/cli.h"

int run_relations(const struct invocation *call);
