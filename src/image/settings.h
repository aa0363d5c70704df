/* Writes the file that launcher/settings.h describes. */
#pragma once

#include "cds/app.h"
#include "image/app/program.h"

/* A zeroed one is empty. */
struct settings {
	struct digest inputs;
	struct strings lines; /* about the archive and the system */
	bool has_archive;
};

enum settings_use {
	SETTINGS_FOR_RUNS,
	/* java is to insist on the archive and load the main class, and to do nothing else. */
	SETTINGS_FOR_CHECK,
};

int settings_add(struct settings *settings, const char *keyword, const char *text);
/* Notes that an archive of KIND is for APP, which is the program in a copy at TOP. */
int settings_add_archive(struct settings *settings, const struct program *program,
			 const struct app *app, const char *top, enum jsa_kind kind);
int settings_write(const struct settings *settings, const struct program *program,
		   enum settings_use use, const char *top);
/* Gives -ENOENT, and does not log, unless TOP is an image. */
int settings_read_inputs(const char *top, struct digest inputs, bool *same);
int settings_read_system(const struct context *ctx, const char *top, struct strings *paths);
void settings_release(struct settings *settings);
