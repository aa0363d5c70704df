/* Learning from a run of the application which classes it loads. */
#pragma once

#include "cds/dump/directory.h"

/* Adapters and stubs are machine code for this CPU, and would crash an older one. */
#define AOT_CREATE_OPTIONS                                                                \
	"-XX:AOTMode=create", "-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTAdapterCaching", \
		"-XX:-AOTStubCaching"

/* These run the application in the foreground. It must succeed, unless ANY_STATUS. */
int train_list(const struct dump_directory *dir, bool any_status, struct buffer *list);
/* Leaves at PATH a layer or an AOT cache, and a class log at LOG. */
int train_archive(const struct dump_directory *dir, bool any_status, enum jsa_kind kind,
		  const char *path, const char *log);
