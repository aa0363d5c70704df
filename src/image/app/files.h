/*
 * The one way by which a file of this machine gets into an image, so that none ships by accident.
 * A place is a path from the image's top.
 */
#pragma once

#include "base/table.h"
#include "image/app/additions.h"
#include "image/app/home.h"
#include "image/request.h"

struct copied_file {
	char *real;
	char *place;
	bool was_link;
};

/* A zeroed one is closed. */
struct app_files {
	const struct context *ctx;
	const char *top;
	const char *scratch;
	struct strings excluded; /* with no links */
	struct additions additions;
	struct strings added;    /* the places of what --add and the options have brought */
	struct strings programs; /* those that --add leaves at their paths, as the system's */
	ARRAY(struct copied_file) copied;
	struct home home;
	char *here; /* the working directory */
	struct table by_source;
	struct table taken;
	size_t count;
	size_t refused;
};

/* TOP is in the directory SCRATCH, which never comes along. */
int app_files_open(struct app_files *files, const struct context *ctx,
		   const struct image_request *request, const char *scratch, const char *top);
void app_files_close(struct app_files *files);

/* REAL has no links, here and below. */
bool app_files_is_excluded(const struct app_files *files, const char *real);
bool app_files_is_named(const struct app_files *files, const char *real);
/* Whether an OCI image has a link on the absolute PATH, which leads to an addition. */
bool app_files_is_linked(const struct app_files *files, const char *path);
/* Has the directory PATH come along as if --add named it, if it is there. */
int app_files_imply(struct app_files *files, const char *path);

/* Where REAL is in the image, or NULL. */
const char *app_files_place(const struct app_files *files, const char *real);
/* The same, but if an addition holds REAL, that is copied first. */
int app_files_find(struct app_files *files, const char *real, const char **place);
/* The working directory of an OCI image. */
const char *app_files_working_place(const struct app_files *files);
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
/* Copies REAL to WANTED, or to a free place if that is NULL or taken. */
int app_files_bring_to(struct app_files *files, const char *real, const char *wanted,
		       const char **place);
/* Notes that what is at PLACE was made of the file PATH. */
int app_files_stand_in(struct app_files *files, const char *path, const char *place);
/* Copies the additions that nothing has led to. */
int app_files_add_rest(struct app_files *files);

/* For a file whose content gets into the image in another way. Its mode counts if it is to be
 * PUBLIC. */
int app_files_judge(struct app_files *files, const char *path, bool public);
/* Why the file at PATH would stop the build if it came along, or NULL. */
const char *app_files_objection(const struct app_files *files, const char *path);
/* Whether every user of this machine can read REAL. */
bool app_files_is_public(char *real);
/* The functions above only report what must not ship. This one then fails. */
int app_files_conclude(const struct app_files *files);
