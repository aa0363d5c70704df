/* jvmdb cds dump and jvmdb cds classlist */
#include "cli/cds-commands.h"
#include "linkage/class-list.h"
#include "system/config.h"

typedef int (*make_fn)(const struct context *ctx, const struct dump_request *request);

static int read_system_limit(const struct context *ctx, uint64_t *limit)
{
	_cleanup_(config_release) struct config config = { 0 };
	int r = config_load(ctx, &(struct root){ 0 }, &config);

	*limit = config.cache_limit;
	return r;
}

static int open_cache(const struct invocation *call, struct cache *cache)
{
	bool system = flag_set(call, "system");
	uint64_t limit = CACHE_DEFAULT_LIMIT;
	struct cause cause;
	int r = system ? read_system_limit(call->ctx, &limit) : 0;

	if (r < 0)
		return r;
	r = cache_read_limit(&limit, &cause);
	if (r < 0)
		return log_cause(call->ctx, r, "JVMDB_CDS_LIMIT", &cause);
	r = cache_open(cache, system ? CACHE_SYSTEM : CACHE_USER, CACHE_CREATE, limit, &cause);
	return r < 0 ? log_cause(call->ctx, r, "the cache", &cause) : 0;
}

static int make(const struct invocation *call, enum jsa_kind kind, make_fn function)
{
	_cleanup_command_ struct java_command command = { 0 };
	_cleanup_cache_ struct cache cache = { 0 };
	_cleanup_jdk_ struct jdk jdk = { 0 };
	const struct dump_request request = {
		.lister = &class_lister,
		.jdk = &jdk,
		.command = &command,
		.kind = kind,
		.class_list = flag_value(call, "class-list"),
		.no_run = flag_set(call, "no-run"),
		.any_status = flag_set(call, "any-status"),
		.output = flag_value(call, "output"),
		.cache = &cache,
		.cache_is_user = flag_set(call, "cache"),
		.cache_is_system = flag_set(call, "system"),
		.any_mtime = flag_set(call, "any-mtime"),
		.update = flag_set(call, "update"),
		.check = flag_set(call, "check"),
	};
	int r = read_java_command(call, 0, &command);

	if (r < 0)
		return r;
	r = jdk_open(call->ctx, flag_value(call, "jdk"), &jdk);
	if (r < 0)
		return r;
	r = request.output ? 0 : open_cache(call, &cache);
	return r < 0 ? r : function(call->ctx, &request);
}

static int run_dump(const struct invocation *call)
{
	enum jsa_kind kind = JSA_STATIC;
	int kinds = 0;

	for (enum jsa_kind each = JSA_STATIC; each <= JSA_AOT; each++) {
		if (flag_set(call, jsa_kind_name(each))) {
			kind = each;
			kinds++;
		}
	}
	if (kinds > 1)
		return usage_error(call, "--static, --dynamic and --aot exclude each other");
	if (flag_set(call, "output") + flag_set(call, "cache") + flag_set(call, "system") != 1)
		return usage_error(call, "give one of -o, --cache and --system");
	return make(call, kind, cds_dump_archive);
}

static int run_classlist(const struct invocation *call)
{
	if (!flag_set(call, "output"))
		return usage_error(call, "-o is needed");
	return make(call, JSA_STATIC, cds_dump_class_list);
}

/* clang-format off */
#define FLAG_NO_RUN { "no-run", 0, NULL, "run nothing, and take the classes reachable from main" }
/* clang-format on */

const struct command cds_dump_command = {
	.name = "cds dump",
	.synopsis =
		"[--jdk JDK] [--static|--dynamic|--aot] [--class-list F|--no-run] -o ARCHIVE -- ARG...",
	.summary = "Make an archive, and a record of its jars beside it",
	.details = "ARG... are java's own. If they name a program, it is run once for training.",
	.flags = FLAGS(FLAG_CDS_JDK,
		       { "static", 0, NULL, "an archive that needs no base (the default)" },
		       { "dynamic", 0, NULL, "a layer over the JDK's base archive" },
		       { "aot", 0, NULL, "an AOT cache, from JDK 25 on" },
		       { "class-list", 0, "F", "run nothing, and take the classes in F" },
		       FLAG_NO_RUN, FLAG_ANY_STATUS, FLAG_ANY_MTIME,
		       { "update", 0, NULL, "keep an archive that still suits, and rebind it" },
		       { "output", 'o', "ARCHIVE", "write ARCHIVE, for plain java" },
		       { "cache", 0, NULL, "put it in the user's cache, for 'jvmdb java'" },
		       { "system", 0, NULL, "put it in the system's cache" }),
	.min_operands = 1,
	.max_operands = MANY_OPERANDS,
	.run = run_dump,
};

const struct command cds_classlist_command = {
	.name = "cds classlist",
	.synopsis = "[--jdk JDK] [--no-run] [--update|--check] -o LIST -- ARG...",
	.summary = "Make a class list that a package can ship",
	.flags = FLAGS(FLAG_CDS_JDK, FLAG_NO_RUN, FLAG_ANY_STATUS,
		       { "update", 0, NULL, "keep a list that was made from the same jars" },
		       { "check", 0, NULL, "write nothing, and exit 1 if it was not" },
		       { "output", 'o', "LIST", "the file to write" }),
	.min_operands = 1,
	.max_operands = MANY_OPERANDS,
	.run = run_classlist,
};
