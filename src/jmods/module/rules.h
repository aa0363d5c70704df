/* The table of what each file of a JDK is. share/jmods-files.list explains the keywords. */
#pragma once

#include "format/jimage.h"

#define RULES_NAME "jmods-files.list"

#define RULE_EDITABLE "editable"
#define RULE_OPTIONAL "optional"
#define RULE_DEBUG "debug"
#define RULE_GENERATED "generated"
#define RULE_REWRITTEN "rewritten"
#define RULE_UNOWNED "unowned"
#define RULE_LANDMARK "landmark"

struct rule {
	char *keyword; /* one of the above, or a module */
	struct strings patterns;
};

struct rules {
	ARRAY(struct rule) list;
};

/* PATH is NULL for the table that was installed with this program. */
int rules_load(const struct context *ctx, const char *path, struct rules *rules);
int rules_add(struct rules *rules, struct span keyword, struct span pattern);
void rules_release(struct rules *rules);

bool rules_match(const struct rules *rules, const char *keyword, const char *path);
/* The module of IMAGE that the table gives the file to, or NULL. */
const char *rules_owner(const struct rules *rules, const struct jimage *image, const char *path);
