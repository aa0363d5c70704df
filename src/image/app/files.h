/*
 * The one way by which a file of this machine gets into an image, so that none ships by accident.
 * A place is a path from the image's top.
 */
#pragma once

#include "base/table.h"
#include "image/request.h"

#define APP_DIRECTORY "app"

/* What --add names, or what a framework's layout implies. */
struct addition {
	char *path;
	char *real;
	char *place;   /* or NULL to leave the choice */
	char *link;    /* an absolute path that leads to it in an OCI image, or NULL */
	bool is_named; /* by the user, who has thus accepted what it is */
	bool is_copied;
};

/* A zeroed one is closed. */
struct app_files {
	const struct context *ctx;
	const char *top;
	const char *scratch;
	struct strings excluded; /* with no links */
	ARRAY(struct addition) additions;
	struct strings added; /* the places of what --add and the options have brought */
	/* These have no links, and are NULL if there is no jar. */
	char *first_jar;
	char *anchor; /* the directory of that */
	char *home;   /* what `app` stands for: the anchor, or the directory above a `lib` */
	char *here;   /* the working directory */
	struct table by_source;
	struct table taken;
	size_t count;
	size_t refused;
};

/* TOP is in the directory SCRATCH, which never comes along. */
int app_files_open(struct app_files *files, const struct context *ctx,
		   const struct image_request *request, const char *scratch, const char *top);
void app_files_close(struct app_files *files);

/* Takes the first jar among PATHS, which has colons between them, unless there is one. */
int app_files_anchor(struct app_files *files, const char *paths);

/* Whether the home lies above the anchor, as that of an unpacked distribution does. */
bool app_files_has_home(const struct app_files *files);
/* Whether an OCI image can have a link at the absolute PATH. */
bool app_files_may_link(const char *path);

/* REAL has no links, here and below. */
bool app_files_is_excluded(const struct app_files *files, const char *real);
bool app_files_is_named(const struct app_files *files, const char *real);
/* Has the directory PATH come along as if --add named it, if it is there. */
int app_files_imply(struct app_files *files, const char *path);

/* Where REAL is in the image, or NULL. */
const char *app_files_place(const struct app_files *files, const char *real);
/* The same, but if an addition holds REAL, that is copied first. */
int app_files_find(struct app_files *files, const char *real, const char **place);
/* The working directory of an OCI image. */
const char *app_files_working_place(const struct app_files *files);
/* Sets *PLACE to where LOCATED keeps its way from the home, or to NULL if it lies elsewhere. */
int app_files_way(const struct app_files *files, const char *located, char **place);
/* Sets *PLACE to WANTED if that is free, and else to a free one for NAME. WANTED may be NULL. */
int app_files_choose(struct app_files *files, const char *wanted, const char *name,
		     const char **place);
/* Keeps all else from PLACE, where nothing is. */
int app_files_reserve(struct app_files *files, const char *place, const char **reserved);

/* Copies a jar or a directory of classes, with its links followed. */
int app_files_copy_classes(struct app_files *files, const char *path, const char *place);
/* The same for a part of the runtime, of which a directory's own mode counts too. */
int app_files_copy(struct app_files *files, const char *path, const char *place);
/* Copies PATH to a place of its choice, unless it is in the image already. */
int app_files_bring(struct app_files *files, const char *path, const char **place);
/* Notes that what is at PLACE was made of the file PATH. */
int app_files_stand_in(struct app_files *files, const char *path, const char *place);
/* Copies the additions that nothing has led to. */
int app_files_add_rest(struct app_files *files);

/* For a file whose content gets into the image in another way. Its mode counts if it is to be
 * PUBLIC. */
int app_files_judge(struct app_files *files, const char *path, bool public);
/* Why the file at PATH would stop the build if it came along, or NULL. */
const char *app_files_objection(const char *path);
/* The functions above only report what must not ship. This one then fails. */
int app_files_conclude(const struct app_files *files);
