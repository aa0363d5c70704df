/* What --add names, or what a framework's layout implies. */
#pragma once

#include "base/context.h"

struct addition {
	char *path;
	char *real;
	char *place;   /* or NULL to leave the choice */
	char *link;    /* an absolute path that leads to it in an OCI image, or NULL */
	bool is_named; /* by the user, who has thus accepted what it is */
	bool is_copied;
};

/* A zeroed list is empty. */
struct additions {
	struct addition *items;
	size_t count;
	size_t capacity;
};

/* TEXT is PATH=PLACE, unless all of it is the name of a file. Only an image that HAS_ROOT takes an
 * absolute place. */
int additions_parse(const struct context *ctx, struct additions *additions, const char *text,
		    bool has_root);
/* One to which the link of another leads needs none of its own. */
void additions_drop_inner_links(struct additions *additions);
int additions_imply(const struct context *ctx, struct additions *additions, const char *path);
void additions_release(struct additions *additions);
/* Whether its link is a path that leads to it on this machine too. */
bool addition_keeps_path(const struct addition *addition);
bool addition_is_program(const struct addition *addition);
/* Whether an OCI image can have a link at the absolute PATH. */
bool addition_may_link(const char *path);
