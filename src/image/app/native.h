/* The programs and the shared libraries among an application's files. */
#pragma once

#include "image/app/files.h"

/* Brings along each library that one of them finds from its own directory, by the same way. */
int native_files_complete(struct app_files *files);
